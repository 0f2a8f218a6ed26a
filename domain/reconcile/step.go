package reconcile

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// IDs derives the id of a transaction from its cause, so that it is posted once.
type IDs func(purpose string, parts ...string) ref.ID

// Step is one decision. It is carried out whole or not at all, in the order of its fields.
type Step struct {
	// Settle and Fail end payouts that are in transit.
	Settle, Fail []Ending
	Orders       []ledger.Order
	Received     []Received
	Explanations []statement.Explanation
	// Borne records debits that were booked on account of a payout, for its return.
	Borne []Borne
	// Opens are discrepancies that the decision brings to light, and Closes those
	// whose cause it removes.
	Opens  []discrepancy.Finding
	Closes []discrepancy.Key
}

// Ending says why a payout ends.
type Ending struct {
	Payout ref.ID
	Why    phrase.Message
}

// Received is an expected receipt with its credit.
type Received struct {
	Receipt  receipt.Receipt
	Credit   ref.ID
	BookedOn calendar.Day
	// FromSuspense is the line, if its money came before the receipt was expected.
	FromSuspense int64
}

// Borne ties a debit to the payout that caused it.
type Borne struct{ Debit, Payout ref.ID }

// Join returns the steps as one.
func Join(steps ...Step) (all Step) {
	for _, step := range steps {
		all.Settle, all.Fail = append(all.Settle, step.Settle...), append(all.Fail, step.Fail...)
		all.Orders, all.Received = append(all.Orders, step.Orders...), append(all.Received, step.Received...)
		all.Explanations, all.Borne = append(all.Explanations, step.Explanations...), append(all.Borne, step.Borne...)
		all.Opens, all.Closes = append(all.Opens, step.Opens...), append(all.Closes, step.Closes...)
	}
	return all
}

// MovesMoney reports whether the step changes a balance or the outcome of a payout.
func (s Step) MovesMoney() bool {
	return len(s.Settle)+len(s.Fail) > 0 || slices.ContainsFunc(s.Orders, func(order ledger.Order) bool {
		_, clears := order.(ledger.Clear)
		return !clears
	})
}

// explain starts the step's account of a line, to which link adds.
func (s *Step) explain(line *Line, as statement.Status) {
	s.Explanations = append(s.Explanations, statement.Explanation{Line: line.Stored, As: as})
}

func (s *Step) link(transaction ref.ID, amount money.Amount) {
	last := &s.Explanations[len(s.Explanations)-1]
	last.Links = append(last.Links, statement.Link{Transaction: transaction, Amount: amount})
}

// clear takes the line for as much of a transaction as amount says.
func (s *Step) clear(line *Line, transaction ref.ID, amount money.Amount) {
	s.Orders = append(s.Orders, ledger.Clear{Transaction: transaction, Amount: amount, Why: line.shown()})
	s.link(transaction, amount)
}

// pay takes the line for a payout's debit.
func (s *Step) pay(line *Line, p *Payout) {
	if p.State.InTransit() {
		s.Settle = append(s.Settle, Ending{Payout: p.ID, Why: line.shown()})
	}
	s.clear(line, p.ID, p.Uncleared)
}

// receive takes the line for an expected receipt.
func (s *Step) receive(line *Line, expected receipt.Receipt, ids IDs) {
	id := ids("receipt", expected.ID.String())
	s.Orders = append(s.Orders, expected.Credit(id, line.BookedOn))
	s.Received = append(s.Received, Received{Receipt: expected, Credit: id, BookedOn: line.BookedOn})
	s.link(id, expected.Amount)
}

// lineID is the id of the transaction that books a line. It is the same however the
// line is booked, so it cannot be booked in two ways.
func lineID(ids IDs, line *Line) ref.ID { return ids("statement line", line.Key.String()) }

// RepaymentID returns the id of the credit that gives a debit back. It is the same
// whoever gets the money, so a debit comes back once.
func RepaymentID(ids IDs, debit ref.ID) ref.ID { return ids("return", debit.String()) }

// giveBack takes a credit as the return of a payout, which must be able to take it.
// Whoever has borne a loss for the payout is repaid first.
func (s *Step) giveBack(line *Line, p *Payout, ids IDs) {
	s.explain(line, statement.AsReturn)
	id, account, owed := RepaymentID(ids, p.ID), p.From, p.Amount
	if at := p.lossOf(line.Amount); at >= 0 {
		id, account, owed = p.Losses[at].Repayment, p.Losses[at].Account, p.Losses[at].Amount
		p.Losses = slices.Delete(slices.Clone(p.Losses), at, at+1)
		s.Orders = append(s.Orders, ledger.Credit{ID: id, Kind: ledger.KindReturn, Account: account, Amount: line.Amount, Details: line.Details()})
	} else {
		p.State = ledger.Reversed
		s.Orders = append(s.Orders, ledger.Reverse{ID: id, Original: p.ID, Returned: line.Amount, Details: line.Details()})
	}
	s.link(id, line.Amount)
	if line.Amount < owed {
		s.Opens = append(s.Opens, discrepancy.Finding{
			Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.ShortReturn, Cause: Cause(line.ID)},
			Amount: line.Amount - owed, Account: account, Transaction: p.ID, Line: line.ID, Evidence: line.Facts(),
			Summary: phrase.Say("The bank took {0} for payout {1} and returned only {2}, which has been credited.", owed, p.ID.Short(), line.Amount),
		})
	}
}
