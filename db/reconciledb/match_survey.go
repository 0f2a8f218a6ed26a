package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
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
	matcher, err := w.matcher(ctx, lines, scope{others: true, everyPayout: true})
	if err != nil {
		return Survey{}, err
	}
	suggested, err := w.suggest(ctx, matcher, lines)
	return Survey{Bank: bank, Lines: lines, Total: matcher.Total(), Records: matcher.Open(), Suggested: suggested}, err
}

// linesOfOneBank returns the lines in the bank's order, or refuses unless each can be matched or undone with the others.
func linesOfOneBank(ctx context.Context, tx *db.Tx, ids []int64) ([]statement.Stored, error) {
	if len(ids) > match.MaxLines {
		return nil, fault.TooLarge("match_too_large", "One match has at most {0} lines, {1} records and {2} accounts.", match.MaxLines, match.MaxRecords, match.MaxShares)
	}
	lines, err := statementdb.LinesWhere(ctx, tx, `l.id = any($2)`, ids)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 || len(lines) != len(slices.Compact(slices.Sorted(slices.Values(ids)))) {
		return nil, db.ErrNotFound
	}
	for _, line := range lines {
		switch {
		case line.BankAccount != lines[0].BankAccount:
			return nil, fault.Invalid("other_bank_account", "Lines of different bank accounts cannot be matched together.")
		case line.Broken:
			return nil, fault.Conflict("broken_seal", "The seal of statement line {0} is broken, so nothing can be done with it.", line.ID)
		case !line.Status.Waits() && !line.Status.Booked():
			return nil, fault.Conflict("not_matchable", "Line {0} is “{1}”, so it cannot be matched.", line.ID, line.Status)
		}
	}
	inBanksOrder(lines)
	return lines, nil
}
