package reconcile

import (
	"slices"
	"strings"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// RecallDays is how long after a deposit a debit is still weighed as the bank taking it back.
const RecallDays = 30

// Credited is a deposit with the line that brought it.
type Credited struct {
	ledger.Transaction
	Line statement.Stored
}

var undoWords = []string{"冲正", "冲账", "抹账", "REVERSAL"}

// undoes reports whether the bank calls the line the correction of an entry of its own.
func (l *Line) undoes() bool { return l.Reversal || l.says(undoWords) }

// MayRecall reports whether the line shows enough to be tied to a deposit.
func (l *Line) MayRecall() bool { return l.Amount < 0 && (l.MarkedReturn() || l.showsParty()) }

// recalls returns the deposits that the debit could take back, on the strongest evidence that there is.
func (l *Line) recalls(deposits []Credited) []Credited {
	evidence := func(d Credited) agreement { return l.party().compare(newParty(d.Line.Name, d.Line.Account)) }
	names := func(d Credited) bool { return l.carries(d.Line.Serial) }
	could := slices.DeleteFunc(slices.Clone(deposits), func(d Credited) bool {
		timely := d.Line.BookedOn+RecallDays >= l.BookedOn && d.Line.BookedOn <= l.BookedOn
		shown := evidence(d) == agrees || l.MarkedReturn() && (evidence(d) == silent || names(d))
		return d.Amount != -l.Amount || !timely || !shown || d.Line.Broken || d.CheckReversible() != nil
	})
	if named := keep(could, names); len(named) > 0 {
		return named
	}
	if paid := keep(could, func(d Credited) bool { return evidence(d) == agrees }); len(paid) > 0 {
		return paid
	}
	return could[:min(len(could), MaxCandidates)]
}

// Recalled ties the finding of an unexplained debit to the deposits that it may take back.
// It stays for two people to decide, since the money is a prisoner's by now.
func Recalled(finding discrepancy.Finding, line statement.Stored, deposits []Credited) discrepancy.Finding {
	fits := (&Line{Stored: line}).recalls(deposits)
	for _, d := range fits {
		finding.Candidates = append(finding.Candidates, d.ID.String())
	}
	switch len(fits) {
	case 0:
	case 1:
		d := fits[0]
		finding.Account, finding.Transaction = d.To, d.ID
		finding.Summary = phrase.Say("The bank took {0} on {1}. It looks like the reversal of deposit {2} of {3}.", -line.Amount, line.BookedOn, d.ID.Short(), d.Line.BookedOn)
	default:
		finding.Summary = phrase.Say("The bank took {0} on {1}. It looks like the reversal of one of several equal deposits.", -line.Amount, line.BookedOn)
	}
	return finding
}

func (c Case) recallCandidates() (all []Candidate) {
	for _, d := range c.Held.recalls(c.Deposits) {
		all = append(all, Candidate{
			Key: d.ID.String(), What: phrase.Say("Reversal of deposit {0}", d.ID.Short()), Day: d.Line.BookedOn, Amount: -d.Amount,
			Party: strings.TrimSpace(d.Line.Name + " " + d.Line.Memo), Transaction: d.ID, recalled: &d,
		})
	}
	return all
}

// takeBack takes a debit as the bank's reversal of a deposit. What has been spent becomes a debt.
func (s *Step) takeBack(line *Line, d Credited, ids IDs) error {
	if d.Line.Status == statement.Assigned {
		return fault.Invalid("invalid_match", "This deposit was assigned from suspense. Have the assignment reversed first.").On("picks")
	}
	id := lineID(ids, line)
	s.explain(line, statement.AsReturn)
	s.Orders = append(s.Orders, ledger.Reverse{ID: id, Original: d.ID, Returned: d.Amount, Details: line.Details()})
	s.link(id, line.Amount)
	return nil
}
