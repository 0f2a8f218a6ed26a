package match

import (
	"cmp"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// file is the payouts of one exported file. A bank takes either the sum of what it paid, or the
// sum of the file and then returns what it could not pay.
type file struct {
	number  string
	payouts []*Payout
}

// LostFile is the number of the file in which, for all that restored books know, their open payouts went.
const LostFile = "?"

func filesOf(payouts []Payout) (files []*file) {
	byNumber := map[string]*file{}
	for i := range payouts {
		p := &payouts[i]
		if p.File == "" {
			continue
		}
		if byNumber[p.File] == nil {
			byNumber[p.File] = &file{number: p.File}
			files = append(files, byNumber[p.File])
		}
		byNumber[p.File].payouts = append(byNumber[p.File].payouts, p)
	}
	for _, f := range files {
		for _, p := range f.payouts {
			p.shared = len(f.payouts) > 1
		}
	}
	return files
}

// open returns the payouts that no line has shown: those that stand, and those that failed or are reported to have.
func (f *file) open() (standing, failed []*Payout) {
	debited := false
	for _, p := range f.payouts {
		switch {
		case p.DebitedOn != 0:
			debited = true
		case p.State == ledger.Failed, p.Reported && p.State.InTransit():
			failed = append(failed, p)
		case p.awaitsDebit():
			standing = append(standing, p)
		}
	}
	if debited { // the bank has not taken the file whole
		return standing, nil
	}
	return standing, failed
}

func total(payouts []*Payout) (sum money.Amount) {
	for _, p := range payouts {
		sum += p.Amount
	}
	return sum
}

// offerFiles offers a debit the files that it names or has the total of.
func (m *Matcher) offerFiles(r reading) (offered []Candidate) {
	for _, f := range m.files {
		standing, failed := f.open()
		named := r.carries(f.number)
		switch owed := total(standing); {
		case len(standing)+len(failed) == 0:
		case len(standing) == 0 && !named && r.daysAfter(failed[0], m.Zone) > repeatDays:
		// The total of one payout is only its amount, unless the bank speaks of a file.
		case (len(standing)+len(failed) == 1 || len(standing) == 1 && -r.Amount == owed) && (r.showsParty() || len(r.named) > 0 || !named && !hasAny(r.Memo, batchWords)):
		case named && len(standing) > 0, -r.Amount == owed, -r.Amount == owed+total(failed):
			offered = append(offered, m.asFile(r, f.number, standing, failed))
		}
	}
	// A file that failed whole is often sent again, with the same total.
	if slices.ContainsFunc(offered, func(c Candidate) bool { return len(c.paid) > 0 && c.contends() }) {
		return slices.DeleteFunc(offered, func(c Candidate) bool { return len(c.paid)+len(c.bounced) == 0 })
	}
	return offered
}

func (m *Matcher) asFile(r reading, number string, standing, failed []*Payout) Candidate {
	first := slices.Concat(standing, failed)[0]
	c := Candidate{
		Kind: KindFile, Key: key(KindFile, number), What: phrase.Say("Batch {0}, of {1|payout|payouts}", number, len(standing)),
		Day: first.Day, Amount: -total(standing), paid: standing, class: "file",
	}
	named, refused := r.carries(number), total(failed)
	if named {
		c.quote(OurReference, number)
	}
	switch {
	case r.Amount == c.Amount:
		c.note(FileTotal)
	case r.Amount == c.Amount-refused:
		c.note(FileTotal)
		if c.with = m.refundsOf(r.Line, failed); c.with == nil {
			c.quote(RefundUnseen, refused.Grouped())
		} else {
			c.bounced = failed
		}
	default:
		c.quote(OtherAmount, c.Amount.Abs().Grouped())
	}
	c.noteIf(r.precedes(first, m.Zone), SentLater)
	if named {
		return c
	}
	if len(r.named) > 0 {
		c.quote(OtherPayout, r.named[0].ID.Short())
	}
	ofFile := hasAny(r.Memo+r.Name, batchWords)
	c.noteIf(r.Account != "" && !ofFile, OtherParty)
	c.noteIf(r.rule != nil || r.speaksOfFee(), LooksLikeFee)
	c.noteIf(r.undoes(), BankUndoes)
	return c
}

// refunds reports whether the credit is the bank's return of the failed payouts.
func (m *Matcher) refunds(credit *Line, failed []*Payout) bool {
	if credit.Open != total(failed) {
		return false
	}
	r := m.read(credit)
	if len(r.named) > 0 {
		return slices.Contains(failed, r.named[0])
	}
	// A sum of several payouts has nothing of any of them, so the bank must speak of a file.
	ofBank := hasAny(r.Name, batchWords) || !r.showsParty() && (len(failed) == 1 || hasAny(r.Memo, batchWords))
	return r.marked && !r.speaksOfFee() && (ofBank || len(failed) == 1 && r.party.compare(failed[0].payee) == agrees)
}

// refundsOf finds the waiting credits that give back the failed payouts of a file:
// one for all of them, or one for each. It returns none unless all are there.
func (m *Matcher) refundsOf(debit *Line, failed []*Payout) (back []*Line) {
	find := func(failed ...*Payout) *Line {
		var blank *Line
		for i := range m.lines {
			credit := &m.lines[i]
			timely := credit.BookedOn >= debit.BookedOn && credit.BookedOn <= debit.BookedOn+repeatDays
			if !timely || !credit.free() || slices.Contains(back, credit) || !m.refunds(credit, failed) || credit.wasUndone() {
				continue
			}
			if r := m.read(credit); len(r.named) > 0 || r.party.compare(failed[0].payee) == agrees {
				return credit
			}
			blank = cmp.Or(blank, credit)
		}
		return blank
	}
	if all := find(failed...); all != nil {
		return []*Line{all}
	}
	for _, p := range failed {
		credit := find(p)
		if credit == nil {
			return nil
		}
		back = append(back, credit)
	}
	return back
}

// owesRefund reports whether the payout has failed in a file that the bank may have taken whole.
func (m *Matcher) owesRefund(p *Payout) bool {
	return p.shared && p.State == ledger.Failed && slices.ContainsFunc(m.files, func(f *file) bool {
		if f.number != p.File {
			return false
		}
		_, failed := f.open()
		return len(failed) > 0
	})
}

// offerRefunds shows a credit the files whose failed payouts it may give back in one sum. Those were
// repaid when they failed, so the credit is nobody's: it waits for the file's debit.
func (m *Matcher) offerRefunds(r reading) (offered []Candidate) {
	if !r.marked {
		return nil
	}
	for _, f := range m.files {
		if standing, failed := f.open(); len(failed) > 1 && r.daysAfter(failed[0], m.Zone) <= repeatDays && m.refunds(r.Line, failed) {
			offered = append(offered, Candidate{
				Kind: KindFile, Key: key(KindFile, f.number), What: phrase.Say("Failed payouts of batch {0}", f.number),
				Day: failed[0].Day, Amount: -total(standing), paid: standing,
				Clues: Clues{{Name: MarkedReturn}, {Name: SameAmount}, {Name: DebitUnseen}},
			})
		}
	}
	return offered
}
