package torture_test

// truth is what a movement really is, which staff can learn by ringing the bank or the payer. Only a movement that
// Bursar may rightly leave to people has one: staff do nothing about any other, so it must be booked unaided.
type truth struct {
	// owner is the account whose money it is, or that bears it.
	owner string
	// payout is set in its place on the debit of a payment that the old system made.
	payout string
	// plain means that a file shows all that is needed to book it.
	plain bool
	// traceless means that it gives a wrong number and nothing else, so that only a complaint can put it right.
	traceless bool
}

// happen has the bank book a movement, and gives its money to the owner however the books take it.
func (w *world) happen(m movement, is truth) {
	w.model.locked(func() { w.model.truths[m] = is })
	w.bank.book(m)
	w.model.credit(is.owner, m.fen)
}

// storedLine is a statement line as the lists show it.
type storedLine struct {
	ID, Serial, Fingerprint string
	// Round and Open are those of a credit in suspense. Untouched means that no request was made for it.
	Round     string
	Open      int64
	Untouched bool
}

type knownLine struct {
	storedLine
	truth
}

// linesThatAre returns the lines with one of the statuses that have a truth, oldest first.
func (w *world) linesThatAre(statuses ...string) (known []knownLine) {
	stored := rows[storedLine](w, `
		select l.id::text, serial, fingerprint, coalesce(c.round, 0)::text, coalesce(c.amount, 0), coalesce(c.review_id is null and c.round = 0, false)
		from statement_lines l left join suspense_credits c on c.line_id = l.id where status = any($1) order by l.id`, statuses)
	moved := w.bank.movements()
	w.model.locked(func() {
		for _, l := range stored {
			m, filed := moved[l.Serial]
			if !filed {
				m = moved[l.Fingerprint]
			}
			if is, found := w.model.truths[m]; found {
				known = append(known, knownLine{l, is})
			}
		}
	})
	return known
}
