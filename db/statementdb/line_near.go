package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// Nearest returns up to limit lines of a bank account that have one of the statuses, those nearest to
// the amount first. A search, if given, is either their amount or part of their text.
func Nearest(
	ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, statuses []statement.Status, search string, amount money.Amount, limit int,
) ([]reconcile.LineOutcome, error) {
	sought, _ := money.Parse(search) // zero for text
	return outcomesWhere(ctx, tx, `l.bank_account_id = $2 and l.status = any($3)
		and (abs(l.amount) = $4 or strpos(lower(concat_ws(' ', l.name, l.account, l.memo, l.serial, l.reference)), lower($5)) > 0)
		order by abs(l.amount - $6), l.id desc limit $7`, bank, statuses, sought.Abs(), search, amount, limit)
}
