package depositdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/deposit"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// linesPerPosting bounds the memory that a long statement takes. Each posting locks
// and rewrites its accounts, so fewer are quicker.
const linesPerPosting = 50_000

// Book explains lines as fees, interest or deposits, and puts any other credit in
// suspense. It returns the lines that it leaves: debits that no rule books, and what
// the books refused. The lines come in the bank's order, under the bank account's lock.
func Book(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, lines []statement.Stored) (left []statement.Stored, err error) {
	if len(lines) == 0 {
		return nil, nil
	}
	b := booker{tx: tx, desk: deposit.Desk{Bank: bank}}
	if b.desk.Rules, err = Rules(ctx, tx); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(lines, func(line statement.Stored) bool { return line.Amount > 0 }); at >= 0 {
		if err := equip(ctx, tx, &b.desk, lines[at].BookedOn); err != nil {
			return nil, err
		}
	}
	if b.fees, err = ledgerdb.House(ctx, tx, bank.ID, ledger.Fees); err != nil {
		return nil, err
	}
	if b.suspense, err = ledgerdb.House(ctx, tx, bank.ID, ledger.Suspense); err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(lines, linesPerPosting) {
		if err := b.post(ctx, b.decide(chunk)); err != nil {
			return nil, err
		}
	}
	return b.left, nil
}

// Suspend is Book for a credit that must go to suspense, whatever number it carries.
func Suspend(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, line statement.Stored, reason phrase.Message) (left []statement.Stored, err error) {
	b := booker{tx: tx}
	if b.suspense, err = ledgerdb.House(ctx, tx, bank.ID, ledger.Suspense); err != nil {
		return nil, err
	}
	err = b.post(ctx, []booking{{&line, deposit.Decision{As: statement.InSuspense, Reason: reason}}})
	return b.left, err
}

type booker struct {
	tx             *db.Tx
	desk           deposit.Desk
	fees, suspense ledger.AccountID
	left           []statement.Stored
}

type booking struct {
	line *statement.Stored
	deposit.Decision
}

func (b *booker) decide(lines []statement.Stored) []booking {
	bookings := make([]booking, 0, len(lines))
	for i, line := range lines {
		decision := deposit.Decision{As: statement.Unexplained}
		if !line.Broken {
			decision = b.desk.Decide(line)
		}
		if decision.As == statement.Unexplained {
			b.left = append(b.left, line)
			continue
		}
		bookings = append(bookings, booking{&lines[i], decision})
	}
	return bookings
}

func (b *booker) post(ctx context.Context, bookings []booking) error {
	if len(bookings) == 0 {
		return nil
	}
	outcomes, err := ledgerdb.PostEach(ctx, b.tx, db.Map(bookings, b.order)...)
	if err != nil {
		return err
	}
	var (
		explanations = make([]statement.Explanation, 0, len(bookings))
		credits      []deposit.Credit
		stopped      []booking
	)
	for i, one := range bookings {
		switch refusal := outcomes[i].Refusal; {
		case refusal != nil && one.Prisoner != nil && one.As != statement.InSuspense:
			// An account that is stopped must not keep the money out of the books.
			one.As, one.Reason = statement.InSuspense, refusal.Message
			stopped = append(stopped, one)
		case refusal != nil:
			b.left = append(b.left, *one.line)
		default:
			link := statement.Link{Transaction: outcomes[i].Transaction.ID, Amount: one.line.Amount}
			explanations = append(explanations, statement.Explanation{Line: *one.line, As: one.As, Links: []statement.Link{link}})
			if one.As == statement.InSuspense {
				credits = append(credits, deposit.NewCredit(*one.line, one.Decision, link.Transaction))
			}
		}
	}
	if err := statementdb.Record(ctx, b.tx, explanations...); err != nil {
		return err
	}
	if err := suspend(ctx, b.tx, credits); err != nil {
		return err
	}
	return b.post(ctx, stopped)
}

func (b *booker) order(one booking) ledger.Order {
	// Whichever way a line is booked it has this one id, so it cannot be booked two ways.
	id, line := b.tx.DerivedID("statement line", one.line.Key.String()), one.line
	credit := ledger.Credit{ID: id, Kind: ledger.KindDeposit, Account: b.fees, Amount: line.Amount, Details: line.Details()}
	if one.As == statement.AsFee {
		return ledger.Debit{ID: id, Kind: ledger.KindFee, Account: b.fees, Amount: -line.Amount, Details: line.Details()}
	}
	if one.As == statement.AsInterest {
		credit.Kind = ledger.KindInterest
	}
	if one.As == statement.InSuspense {
		credit.Account = b.suspense
	} else if one.Prisoner != nil {
		credit.Account = one.Prisoner.ID
	}
	return credit
}
