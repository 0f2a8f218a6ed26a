package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// PullResult is what came of a pull.
type PullResult struct{ Lines, New, Known int }

// ImportPull takes the lines of a Farm pull, which are newest first, and explains them.
func ImportPull(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, pull []payout.Line) (PullResult, error) {
	lines, err := reconcile.PulledLines(pull, tx.Zone)
	if err != nil || len(lines) == 0 {
		return PullResult{}, err
	}
	if err := reconcile.CheckDates(lines, today(tx)); err != nil {
		return PullResult{}, err
	}
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return PullResult{}, err
	}
	stored, err := statementdb.Store(ctx, tx, bank, 0, statement.Batch{Source: statement.FromFarm, Lines: lines})
	if err != nil {
		return PullResult{}, err
	}
	if _, err := reportConflicts(ctx, tx, 0, phrase.Say(statement.FromFarm.Label()), stored.Conflicts); err != nil {
		return PullResult{}, err
	}
	result := PullResult{Lines: len(lines), New: len(stored.New), Known: len(lines) - len(stored.New)}
	if result.New > 0 {
		tx.Audit(ledgerdb.AboutBankAccount(bank.ID), "statement.pulled", phrase.Say("Farm showed {0|line|lines}, {1} new.", result.Lines, result.New))
	}
	_, err = processLines(ctx, tx, bank, stored, lines[0].BookedOn)
	return result, err
}
