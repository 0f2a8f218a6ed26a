package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Coverage says for which days statements show every line, and where their chain breaks.
func Coverage(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) (statement.Coverage, error) {
	extents, err := db.All[statement.Extent](ctx, tx, `
		select s.from_day, s.to_day, s.whole_through, s.dated, case when s.opening is not null then s.drift end
		from statements s left join statement_lines first on first.id = s.first_line_id and first.booked_on = s.from_day
		where s.bank_account_id = $1 order by s.from_day, first.position nulls first, s.id`, bank.ID)
	return statement.Chain(bank.OpeningDate, extents), err
}
