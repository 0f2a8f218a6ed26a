package importdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/statement"
	"bursar/domain/statement/identity"
	"bursar/domain/statement/intake"
)

// Result is what came of a pull.
type Result struct{ Lines, New, Known int }

// Pull takes the lines of a Farm pull, which are newest first, and explains them.
func Pull(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, pull []payout.Line) (Result, error) {
	lines, err := intake.Pulled(pull, tx.Zone)
	if err != nil || len(lines) == 0 {
		return Result{}, err
	}
	if err := intake.CheckDates(lines, today(tx)); err != nil {
		return Result{}, err
	}
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return Result{}, err
	}
	stored, err := statementdb.Store(ctx, tx, bank, 0, identity.Batch{Source: statement.FromFarm, Lines: lines})
	if err != nil {
		return Result{}, err
	}
	if _, err := reportConflicts(ctx, tx, 0, phrase.Say(statement.FromFarm.Label()), stored.Conflicts); err != nil {
		return Result{}, err
	}
	result := Result{Lines: len(lines), New: len(stored.New), Known: len(lines) - len(stored.New)}
	if result.New > 0 {
		tx.Audit(ledgerdb.AboutBankAccount(bank.ID), "statement.pulled", phrase.Say("Farm showed {0|line|lines}, {1} new.", result.Lines, result.New))
	}
	_, err = settle(ctx, tx, bank, stored, lines[0].BookedOn)
	return result, err
}
