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
	"bursar/domain/statement/intake"
)

// Result is what came of a pull.
type Result struct {
	Lines, New, Known int
	// Joined means that the pull reaches back to a line or a day that we have.
	// Otherwise there may be a gap before it. An empty pull shows none.
	Joined bool
}

// Pull takes the lines of a Farm pull, which are newest first, and explains them.
func Pull(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, pull []payout.Line) (Result, error) {
	lines, err := intake.Pulled(pull, tx.Zone)
	if err != nil || len(lines) == 0 {
		return Result{Joined: true}, err
	}
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return Result{}, err
	}
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return Result{}, err
	}
	stored, err := statementdb.Store(ctx, tx, bank, 0, statement.FromFarm, lines)
	if err != nil {
		return Result{}, err
	}
	oldest := lines[0].BookedOn
	result := Result{Lines: len(lines), New: len(stored.New), Known: len(lines) - len(stored.New)}
	// A deeper pull repeats the shallow one before it, so only its oldest line can tell.
	result.Joined = result.New == 0 || stored.Of[0] != stored.New[0] || oldest <= bank.OpeningDate || coverage.Covers(oldest, oldest)
	if result.New > 0 {
		tx.Audit(ledgerdb.AboutBankAccount(bank.ID), "statement.pulled", phrase.Say("Farm showed {0|line|lines}, {1} new.", result.Lines, result.New))
	}
	_, err = settle(ctx, tx, bank, stored.Held, oldest)
	return result, err
}
