package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Survey is some lines with all that they could be matched to.
type Survey struct {
	Bank  ledger.BankAccount
	Lines []statement.Stored
	// Total is what they leave to be explained.
	Total money.Amount
	// Records are all that they could be, the likeliest first, and Suggested the few likeliest for each, accounts too.
	Records   []match.Candidate
	Suggested map[int64][]match.Candidate
	// Repeats are the keys of the records of which they are booked as a further payment.
	Repeats []string
}

// SurveyLines returns what a person needs to say what the lines are.
func SurveyLines(ctx context.Context, tx *db.Tx, ids []int64) (Survey, error) {
	lines, err := linesOfOneBank(ctx, tx, ids)
	if err != nil {
		return Survey{}, err
	}
	bank, err := ledgerdb.BankAccountAsFound(ctx, tx, lines[0].BankAccount)
	if err != nil {
		return Survey{}, err
	}
	w := &work{tx: tx, bank: bank}
	// People may take a credit for the return of any payout.
	credited := slices.ContainsFunc(lines, func(line statement.Stored) bool { return line.Amount > 0 })
	matcher, err := w.matcher(ctx, lines, scope{others: true, byHand: true, everyPayout: credited})
	if err != nil {
		return Survey{}, err
	}
	suggested, err := w.suggest(ctx, matcher, lines)
	if err != nil {
		return Survey{}, err
	}
	repeated, err := db.Values[ref.ID](ctx, tx, `select distinct payout_id from payout_losses join line_links using (transaction_id) where line_id = any($1)`, ids)
	return Survey{
		Bank: bank, Lines: lines, Total: matcher.Total(), Records: matcher.Open(), Suggested: suggested,
		Repeats: db.Map(repeated, func(id ref.ID) string { return match.RecordKey(match.KindRepeat, id) }),
	}, err
}

// linesOfOneBank returns the lines in the bank's order, or refuses unless each can be matched or undone with the others.
func linesOfOneBank(ctx context.Context, tx *db.Tx, ids []int64) ([]statement.Stored, error) {
	if len(ids) > match.MaxLines {
		return nil, match.ErrTooLarge
	}
	lines, err := statementdb.LinesWhere(ctx, tx, `l.id = any($2)`, ids)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 || len(lines) != len(slices.Compact(slices.Sorted(slices.Values(ids)))) {
		return nil, db.ErrNotFound
	}
	if err := match.CheckTogether(lines); err != nil {
		return nil, err
	}
	inBanksOrder(lines)
	return lines, nil
}
