package torture_test

// purse is the buckets of an account that only one caller touches, so that the order of its postings is known.
type purse struct {
	number                   string
	personal, labour, frozen int64
}

// take follows the one rule that a debit uses personal money first, and returns the way to undo that. Wages reach labour
// by a job, so the judge adds them at the end, and until then labour may be below zero.
func (p *purse) take(fen int64) (giveBack func()) {
	personal := min(fen, p.personal)
	p.personal, p.labour = p.personal-personal, p.labour-(fen-personal)
	return func() { p.personal, p.labour = p.personal+personal, p.labour+fen-personal }
}

// spend makes an order, which must be accepted if the money is there.
func (c *caller) spend(from *purse, fen int64, order func() bool) (giveBack func(), accepted bool) {
	if order() {
		return from.take(fen), true
	}
	if from.personal+from.labour >= fen && !c.stalled.Load() {
		c.verdict.add(buckets, "%s was refused to %+v", yuan(fen), *from)
	}
	return nil, false
}

func (w *world) judgePurses() {
	wages := map[string]int64{}
	for _, b := range w.model.batches {
		for account, fen := range b.gives {
			if b.funded && b.approved {
				wages[account] += fen
			}
		}
	}
	for _, want := range w.model.purses {
		want.labour += wages[want.number]
		for _, has := range rows[struct{ Personal, Labour, Frozen int64 }](w, `select personal, labour, frozen from accounts where number = $1`, want.number) {
			if got := (purse{want.number, has.Personal, has.Labour, has.Frozen}); got != *want {
				w.verdict.add(buckets, "the books have %+v, and the model %+v", got, *want)
			}
		}
	}
}
