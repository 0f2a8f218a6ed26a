package match

import (
	"slices"
	"strconv"
	"strings"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Doubt is why a booked line may be something else.
type Doubt struct {
	Why phrase.Message `json:"why"`
	// Instead is what it seems to be, if anything does.
	Instead phrase.Message `json:"instead,omitzero"`
}

func doubtKey(line statement.Stored) discrepancy.Key {
	return discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.DoubtfulBooking, Cause: Cause(line.ID) + ":" + strconv.Itoa(line.Round)}
}

// Finding is the discrepancy that asks a person to look. The money is booked, so it is no part of the difference.
func (d Doubt) Finding(line statement.Stored) discrepancy.Finding {
	finding := discrepancy.Finding{
		Key: doubtKey(line), Amount: line.Amount, Line: line.ID, Evidence: line.Facts(),
		Summary: phrase.Say("The line of {0} on {1} was booked as “{2}”, and new evidence speaks against that. {3}", line.Amount, line.BookedOn, line.Status, d.Why),
	}
	if !d.Instead.IsZero() {
		finding.Summary = phrase.Say("{0} It seems to be: {1}.", finding.Summary, d.Instead)
	}
	return finding
}

// Contradicted returns the doubt that a later sighting casts on the matcher's nth line, if any.
// People may have known better than the clues that they saw, so only an identified rival doubts their decision.
func (m *Matcher) Contradicted(nth int, booked Booked) (Doubt, bool) {
	was, rivals := m.reweigh(&m.lines[nth], booked)
	known := ParseWhy(booked.Why)
	if was != nil && was.contends() {
		return Doubt{}, false
	}
	doubt := instead(rivals)
	byStaff := known.Has(Decided) || len(known) == 0 && booked.Status == statement.Assigned
	if was != nil && !byStaff {
		for _, clue := range was.Clues {
			// A payout that its debit settled in a recovery has no send on record, which is no news.
			if clue.Weight() == Against && !known.Has(clue.Name) && !slices.Contains([]Name{OtherAmount, TooLate, SentLater, NotSent}, clue.Name) {
				doubt.Why = clue.Say()
				return doubt, true
			}
		}
	}
	found, _ := contenders(rivals)
	if len(found) == 0 {
		return Doubt{}, false
	}
	identifying, _ := found[0].Clues.first(Identifies)
	if known.Has(OtherNumber, OtherRecord, MayBeOurs) || identifying.Name == "" {
		return Doubt{}, false
	}
	return Doubt{Why: identifying.Say(), Instead: found[0].What}, true
}

// Unproven returns why the matcher's nth line, which was booked before clues were kept, would not be booked so now.
func (m *Matcher) Unproven(nth int, booked Booked) (Doubt, bool) {
	was, rivals := m.reweigh(&m.lines[nth], booked)
	if was == nil || was.contends() {
		return Doubt{}, false
	}
	doubt := instead(rivals)
	doubt.Why = phrase.Say("Nothing on the line identifies what it was booked as.")
	if against, found := was.Clues.first(Against); found {
		doubt.Why = against.Say()
	}
	return doubt, true
}

func instead(rivals []Candidate) Doubt {
	if best := Favourite(rivals); best != nil && best.Clues.points() > 0 {
		return Doubt{Instead: best.What}
	}
	return Doubt{}
}

// reweigh returns what a line was booked as, with the clues that it has now, and its rivals, ranked.
func (m *Matcher) reweigh(line *Line, booked Booked) (was *Candidate, rivals []Candidate) {
	r := m.read(line)
	rivals = m.candidates(r, m.records(r))
	was = m.asBooked(r, booked, rivals)
	rivals = slices.DeleteFunc(rivals, func(c Candidate) bool { return was != nil && c.Key == was.Key || booked.Is(c) })
	rank(rivals)
	return was, rivals
}

// Is reports whether the line is booked to the candidate's account or payout already.
func (b Booked) Is(c Candidate) bool {
	return slices.ContainsFunc(b.Posted, func(t Posted) bool {
		return c.IsAccount() && c.Account == t.Account && t.State != ledger.Reversed || c.Kind == KindRepeat && c.Transaction == t.ID
	})
}

// asBooked returns the candidate for what the line is booked as, weighed as if that were still open.
// It is nil where the booking is not that of one candidate, or no longer stands.
func (m *Matcher) asBooked(r reading, booked Booked, now []Candidate) *Candidate {
	posted := slices.DeleteFunc(slices.Clone(booked.Posted), func(t Posted) bool {
		return (booked.Status == statement.Assigned) != (t.Link == 0) || t.Kind == ledger.KindAdjustment
	})
	if len(posted) == 0 || posted[0].State == ledger.Reversed && posted[0].Kind != ledger.KindPayout {
		return nil
	}
	first := posted[0]
	switch {
	case len(booked.Receipts) == 1:
		return new(m.asReceipt(r, expect(&booked.Receipts[0])))
	case first.Kind == ledger.KindPayout && booked.Status == statement.AsPayout:
		return m.asPaid(r, booked, posted)
	case first.Kind == ledger.KindReturn && m.payout(first.Original) != nil:
		p := m.payout(first.Original)
		defer func(state ledger.State) { p.State = state }(p.State)
		p.State = ledger.Success
		return new(m.asReturn(r, p))
	case first.Kind == ledger.KindCash:
		var cash []*ledger.Transaction
		for _, t := range posted {
			t.Uncleared, cash = t.Link, append(cash, &t.Transaction)
		}
		group := daysOf(cash)
		group.sheet = !first.Batch.IsZero() && !slices.ContainsFunc(cash, func(t *ledger.Transaction) bool { return t.Batch != first.Batch })
		return new(m.asCash(r, group))
	case first.Kind == ledger.KindInterest, first.Kind == ledger.KindFee:
		if at := slices.IndexFunc(now, func(c Candidate) bool { return c.Kind == KindRule }); at >= 0 {
			return new(now[at])
		}
	case len(posted) == 1 && r.Amount > 0 && m.Prisoners.Account(first.To) != nil:
		return new(m.asDeposit(r, m.Prisoners.Account(first.To), m.Payers.Of(&r.Stored.Line), now))
	}
	return nil
}

// asPaid weighs a line against the payouts that it was the debit of, as they stood before.
func (m *Matcher) asPaid(r reading, booked Booked, posted []Posted) *Candidate {
	var paid []*Payout
	for _, t := range posted {
		p := m.payout(t.ID)
		if p == nil {
			return nil
		}
		defer func(now Payout) { *p = now }(*p)
		p.Uncleared, p.DebitedOn, paid = t.Link, 0, append(paid, p)
		if slices.Contains(booked.Settled, p.ID) {
			p.State = ledger.BankSubmitted
		}
	}
	// Its own serial names the payout only because it was booked so.
	r.named = slices.DeleteFunc(slices.Clone(r.named), func(p *Payout) bool {
		return r.Serial != "" && p.DebitSerial == r.Serial && r.ownName(p) == ""
	})
	if len(paid) == 1 && (paid[0].File == "" || r.showsParty() || !hasAny(r.Memo, batchWords)) {
		return new(m.asPayout(r, paid[0]))
	}
	return new(m.asFile(r, paid[0].File, paid, nil))
}

func (m *Matcher) payout(id ref.ID) *Payout {
	for _, p := range m.payoutsByName[strings.ToUpper(id.Short())] {
		if p.ID == id {
			return p
		}
	}
	return nil
}
