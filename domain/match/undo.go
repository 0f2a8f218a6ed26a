package match

import (
	"slices"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Posted is a transaction that accounts for a line, or for part of it.
type Posted struct {
	ledger.Transaction
	// Link is its part, with the bank's sign. It is zero for the assignment that took the line out of suspense.
	Link money.Amount
	// UndoneBy is the reversal or return that it has had since.
	UndoneBy ledger.Transaction
	// Repaid means that it was borne for a payout, and that the bank has sent it back.
	Repaid bool
}

// Booked is a line with all that accounts for it.
type Booked struct {
	statement.Stored
	Posted []Posted
	// Receipts are the expected ones that it brought.
	Receipts []ledger.Receipt
	// Settled are the payouts that were in transit until a line showed them.
	Settled []ref.ID
}

// ErrTakenBack refuses to give back what the bank has sent back itself.
var ErrTakenBack = fault.Conflict("taken_back", "The bank has taken this back by another line. Undo that line first.")

// Undo returns the step that takes back what was booked for the lines, which must be all those of
// their match. An assigned credit is then in suspense again, and any other line unexplained.
//
// A payout cannot go back in transit. One that only these lines said was paid awaits its debit
// again, as a discrepancy from which its money can be given back.
func Undo(lines []Booked, suspense ledger.AccountID, ids IDs, reason string) (Step, error) {
	var giving, taking Step
	for _, line := range lines {
		if !line.Status.Booked() || line.Broken {
			return Step{}, fault.Conflict("not_booked", "Line {0} is “{1}”, so there is nothing to undo here.", line.ID, line.Status)
		}
		explanation := statement.Explanation{Line: line.Stored, As: statement.Unexplained, Why: Clues{{Name: Undone}}.Why(), Again: true}
		rest, short := line.rest(suspense, ids)
		if short {
			explanation.As, taking.Suspended = statement.InSuspense, append(taking.Suspended, rest)
		}
		for _, posted := range line.Posted {
			entered := posted.To == suspense || posted.UndoneBy.To == suspense
			if (line.Status == statement.Assigned) != (posted.Link == 0) || short && entered {
				continue
			}
			explanation.Unlink = append(explanation.Unlink, posted.ID)
			into := &giving
			if posted.Link > 0 {
				into = &taking
			}
			if err := into.undo(line, posted, suspense, ids, ledger.Details{Memo: reason}); err != nil {
				return Step{}, err
			}
		}
		if line.Status != statement.Assigned {
			taking.Explanations = append(taking.Explanations, explanation)
		}
		taking.Closes = append(taking.Closes, doubtKey(line.Stored),
			discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.ShortReturn, Cause: Cause(line.ID)})
	}
	giving.Add(taking)
	// A transaction that is shared among the lines is undone once.
	seen := map[ledger.Order]bool{}
	giving.Orders = slices.DeleteFunc(giving.Orders, func(order ledger.Order) bool {
		if _, partial := order.(ledger.Unclear); partial {
			return false
		}
		twice := seen[order]
		seen[order] = true
		return twice
	})
	return giving, nil
}

// rest returns the credit that goes back to suspense, if the line was booked for less than its
// amount because its refund came back short.
func (b Booked) rest(suspense ledger.AccountID, ids IDs) (rest SuspenseCredit, short bool) {
	at := slices.IndexFunc(b.Posted, func(t Posted) bool {
		return t.Kind == ledger.KindAdjustment && t.From == suspense && t.Link < 0 && t.Amount < b.Amount
	})
	if at < 0 || b.Status == statement.Assigned {
		return rest, false
	}
	exit := b.Posted[at]
	return SuspenseCredit{Line: b.Stored, Amount: exit.Amount, Entered: UndoingID(ids, exit.ID), Reason: phrase.Say("Its refund failed or came back.")}, true
}

func (s *Step) undo(line Booked, t Posted, suspense ledger.AccountID, ids IDs, details ledger.Details) error {
	switch {
	case t.Kind == ledger.KindPayout && (t.Link > 0 || t.State == ledger.Failed || line.Status == statement.AsReturn):
		return nil // the link only says what the line was about
	case t.Kind == ledger.KindPayout, t.Kind == ledger.KindCash, t.Kind == ledger.KindSync:
		s.Orders = append(s.Orders, ledger.Unclear{Transaction: t.ID, Amount: t.Link, Why: phrase.Say("Its match with the statement was undone: {0}", details.Memo)})
		if t.State == ledger.Success && slices.Contains(line.Settled, t.ID) {
			s.Opens = append(s.Opens, discrepancy.Finding{
				Key: MissingKey(t.Transaction), Amount: -t.Amount, Account: t.From, Transaction: t.ID,
				Summary: phrase.Say("Payout {0} was marked as paid by a match that has been undone. Nothing shows that the bank paid it.", t.ID.Short()),
			})
		}
		return nil
	case t.Kind == ledger.KindReturn && t.To == suspense:
		return fault.Conflict("restored_credit", "This money came back to suspense as the credit that was refunded. Say there whose it is.")
	case t.UndoneBy.Kind == ledger.KindReturn, t.Repaid:
		return ErrTakenBack
	}
	s.Undone = append(s.Undone, t.ID)
	id := UndoingID(ids, t.ID)
	// Where a house account has stood in for the bank since, it is the one that has the money or lacks it.
	holder := t.Transaction
	if t.State == ledger.Reversed {
		holder.From, holder.To = t.UndoneBy.From, t.UndoneBy.To
	}
	switch {
	case t.CheckReversible() == nil:
		s.Orders = append(s.Orders, ledger.Reverse{ID: id, Original: t.ID, Mistaken: true, Details: details})
	case t.Link == 0:
		return t.CheckReversible()
	case t.To == 0:
		s.Orders = append(s.Orders, ledger.Credit{ID: id, Kind: ledger.KindAdjustment, Account: holder.From, Amount: t.Amount, Carried: true, Details: details})
	default:
		debit := ledger.Debit{ID: id, Kind: ledger.KindAdjustment, Account: holder.To, Amount: t.Amount, Owe: true, Details: details}
		if t.Kind == ledger.KindReturn {
			debit.TakesBack = t.ID // the payout stays as it is, and its true return repays this
		}
		s.Orders = append(s.Orders, debit)
	}
	return nil
}

// MissingKey is the key of the discrepancy about a payout that counts as paid and has no line.
func MissingKey(payout ledger.Transaction) discrepancy.Key {
	return discrepancy.Key{BankAccount: payout.BankAccount, Kind: discrepancy.NotOnStatement, Cause: "missing:" + payout.ID.String()}
}

// Release returns the step that takes a credit out of suspense and leaves its line unexplained.
func Release(credit SuspenseCredit, suspense ledger.Account, ids IDs) Step {
	w := writer{Matcher: &Matcher{Records: Records{IDs: ids, Houses: map[ledger.AccountKind]*ledger.Account{ledger.Suspense: &suspense}}}}
	explanation := statement.Explanation{Line: credit.Line, As: statement.Unexplained}
	w.release(&Line{Stored: &credit.Line, Open: credit.Amount, Credit: &credit}, &explanation)
	w.step.Explanations = append(w.step.Explanations, explanation)
	return w.step
}
