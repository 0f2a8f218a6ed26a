package reconciledb

import (
	"context"
	"strconv"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// Withdrawal says that the bank has taken a line off its statements.
type Withdrawal struct {
	Line   int64  `json:"line"`
	Reason string `json:"reason"`
}

// withdrawalReview is the second signature on a Withdrawal.
var withdrawalReview = reviewdb.Kind[Withdrawal]{
	Name: "line_withdrawal", Label: "Line withdrawn by the bank", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, w Withdrawal) error {
		prepared, err := prepareWithdrawal(ctx, tx, w)
		if err != nil {
			return err
		}
		return prepared.carryOut(ctx, tx, w.Reason)
	},
}

// Omission returns the open discrepancy about a line that a later statement leaves out, if there is one.
func Omission(ctx context.Context, tx *db.Tx, line statement.Stored) ([]discrepancy.Discrepancy, error) {
	key := statement.OmissionKey(line)
	return discrepancydb.Where(ctx, tx, `d.closed_at is null and (d.bank_account_id, d.kind, d.cause) = ($2, $3, $4)`, key.BankAccount, key.Kind, key.Cause)
}

// RequestWithdrawal sends a withdrawal to review.
func RequestWithdrawal(ctx context.Context, tx *db.Tx, key string, w Withdrawal) (review.Review, error) {
	prepared, err := prepareWithdrawal(ctx, tx, w)
	if err != nil {
		return review.Review{}, err
	}
	line := prepared.line
	facts := append(line.Facts(), phrase.Is("What was found", prepared.omission.Summary), phrase.Is("Reason", w.Reason))
	var postings []phrase.Fact
	err = tx.Rehearse(ctx, func(tx *db.Tx) (err error) {
		postings, err = unbook(ctx, tx, prepared.bank, line, w.Reason)
		return err
	})
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("The bank has withdrawn the line of {0} on {1}", line.Amount, line.BookedOn), Facts: append(facts, postings...),
		Link: "/statement-lines/" + strconv.FormatInt(line.ID, 10),
	}
	proposal := reviewdb.Proposal{Subject: discrepancydb.About(prepared.omission.ID), Amount: line.Amount.Abs(), Content: content}
	return withdrawalReview.Request(ctx, tx, tx.DerivedID("withdrawal review", tx.Actor.Ref, key, content.Link), proposal, w)
}

// withdrawal is a Withdrawal that has been checked under its locks.
type withdrawal struct {
	bank     ledger.BankAccount
	line     statement.Stored
	omission discrepancy.Discrepancy
}

func prepareWithdrawal(ctx context.Context, tx *db.Tx, w Withdrawal) (p withdrawal, err error) {
	if err := fault.RequireText("reason", w.Reason, ledger.MaxTextLength); err != nil {
		return p, err
	}
	if p.line, err = statementdb.Line(ctx, tx, w.Line); err != nil {
		return p, err
	}
	if p.bank, err = ledgerdb.LockBankAccount(ctx, tx, p.line.BankAccount); err != nil {
		return p, err
	}
	if p.line, err = statementdb.Line(ctx, tx, w.Line); err != nil {
		return p, err
	}
	open, err := Omission(ctx, tx, p.line)
	if err != nil {
		return p, err
	}
	if len(open) == 0 {
		return p, fault.Conflict("line_not_omitted", "Only a line that a later statement leaves out can be withdrawn.")
	}
	p.omission, err = discrepancydb.Lock(ctx, tx, open[0].ID)
	return p, err
}

func (p withdrawal) carryOut(ctx context.Context, tx *db.Tx, reason string) error {
	if _, err := unbook(ctx, tx, p.bank, p.line, reason); err != nil {
		return err
	}
	line, err := statementdb.Line(ctx, tx, p.line.ID) // its status has followed the reversal
	if err != nil {
		return err
	}
	if err := statementdb.Record(ctx, tx, statement.Explanation{Line: line, As: statement.Withdrawn}); err != nil {
		return err
	}
	why := phrase.Say("The bank has withdrawn the line: {0}", reason)
	tx.Audit(statementdb.AboutLine(p.line.ID), "statement_line.withdrawn", why)
	open, err := discrepancydb.Where(ctx, tx, `d.closed_at is null and d.line_id = $2`, p.line.ID)
	if err != nil {
		return err
	}
	if err := discrepancydb.Rule(ctx, tx, why, db.Map(open, func(d discrepancy.Discrepancy) discrepancy.ID { return d.ID })...); err != nil {
		return err
	}
	_, err = processLines(ctx, tx, p.bank, statementdb.Intake{}, p.bank.OpeningDate)
	return err
}
