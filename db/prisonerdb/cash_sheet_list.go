package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// A reversal with no receiving account is one whose cash was handed back.
const selectSheets = `
	select s.id, s.no, s.bank_account_id, s.clerk, s.day, s.banked_on, s.banked, s.slip, sums.*, s.lost
	from cash_sheets s, lateral (
		select min(r.no), max(r.no), count(*), sum(t.amount - coalesce(back.amount, 0))::bigint, sum(t.uncleared)::bigint
		from cash_receipts r join transactions t on t.id = r.transaction_id
		left join transactions back on back.original_id = t.id and back.kind = 'reversal' and back.to_id is null
		where r.sheet_id = s.id) sums
	where s.institution_id = $1 and `

// CashSheet returns a sheet, or db.ErrNotFound.
func CashSheet(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.CashSheet, error) {
	return db.One[prisoner.CashSheet](ctx, tx, selectSheets+`s.id = $2`, tx.Institution(), id)
}

// CashSheetFilter chooses among sheets. A zero field chooses all.
type CashSheetFilter struct {
	From, To calendar.Day
	Own      bool
	Unbanked bool
	Receipt  string // a receipt's number
}

// CashSheets returns up to limit sheets numbered below before, newest first.
func CashSheets(ctx context.Context, tx *db.Tx, filter CashSheetFilter, before int64, limit int) ([]prisoner.CashSheet, error) {
	var where db.Condition
	where.AndIf(before != 0, `s.no < ?`, before)
	where.AndIf(filter.From != 0, `s.day >= ?`, filter.From)
	where.AndIf(filter.To != 0, `s.day <= ?`, filter.To)
	where.AndIf(filter.Own, `s.clerk = ?`, tx.Actor.Ref)
	where.AndIf(filter.Unbanked, `s.banked_on is null and s.id in (
		select batch_id from transactions where kind = ? and uncleared <> 0)`, "cash")
	where.AndIf(filter.Receipt != "", `s.id in (
		select sheet_id from cash_receipts where institution_id = $1 and no::text = ltrim(?, 'Cc0'))`, filter.Receipt)
	return db.All[prisoner.CashSheet](ctx, tx, selectSheets+where.Page("s.no desc", limit), append([]any{tx.Institution()}, where.Args...)...)
}

// aboutSheet is the subject of a sheet's timeline.
func aboutSheet(id ref.ID) db.Subject { return db.About("cash_sheet", id) }
