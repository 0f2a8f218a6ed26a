package sitedb

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/site"
)

// OldBalances is the old system's list of balances at the end of a day.
type OldBalances struct {
	Day     calendar.Day
	Name    string
	Data    []byte
	Options table.Options
}

// Compare holds an export against the books, and keeps the result. It posts nothing.
func Compare(ctx context.Context, tx *db.Tx, id ref.ID, file OldBalances) (site.Comparison, error) {
	if first, err := Comparison(ctx, tx, id); !errors.Is(err, db.ErrNotFound) {
		return first, err
	}
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return site.Comparison{}, err
	}
	if !plan.Running() {
		return site.Comparison{}, fault.Conflict("no_parallel_run", "The old system runs no wing, so there is nothing to compare.")
	}
	list, err := readExport(tx, file)
	if err != nil {
		return site.Comparison{}, err
	}
	accounts, err := heldAt(ctx, tx, file.Day)
	if err != nil {
		return site.Comparison{}, err
	}
	c, differences := site.Compare(list, accounts, plan)
	c.ID, c.Day, c.FileName, c.Maker, c.MadeAt = id, file.Day, file.Name, tx.Actor.Ref, tx.Now
	tx.Audit(MovingSubject, "comparison.made", phrase.Say("Balances of {0} compared: {1|difference|differences}.", c.Day, c.Differing))
	return c, saveComparison(ctx, tx, c, differences)
}

func readExport(tx *db.Tx, file OldBalances) (site.BalanceList, error) {
	if file.Day > tx.Day {
		return site.BalanceList{}, fault.Invalid("invalid_day", "{0} has not come yet.", file.Day).On("day")
	}
	list, err := site.ReadBalances(file.Data, file.Options)
	if err != nil {
		return site.BalanceList{}, fault.On("file", err)
	}
	if err := cmp.Or(list.CheckComparable(), fault.CheckText("file", file.Name, ledger.MaxTextLength)); err != nil {
		return site.BalanceList{}, fault.On("file", err)
	}
	return list, nil
}

func heldAt(ctx context.Context, tx *db.Tx, day calendar.Day) ([]site.HeldBalance, error) {
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.kind = 'prisoner'`)
	if err != nil {
		return nil, err
	}
	balances, err := daydb.BalancesAt(ctx, tx, day, db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID })...)
	if err != nil {
		return nil, err
	}
	sums, err := db.All[struct {
		Account ledger.AccountID
		ledger.Balances
	}](ctx, tx, `
		select account_id, sum(personal)::bigint, sum(labour)::bigint, sum(frozen)::bigint, sum(book)::bigint, sum(in_transit)::bigint
		from entries where bank_account_id in (select id from bank_accounts where institution_id = $1) and day > $2 and value_day <= $2
		group by 1`, tx.Institution(), day)
	if err != nil {
		return nil, err
	}
	late := map[ledger.AccountID]ledger.Balances{}
	for _, sum := range sums {
		late[sum.Account] = sum.Balances
	}
	return db.Map(accounts, func(account ledger.Account) site.HeldBalance {
		account.Balances = balances[account.ID]
		return site.HeldBalance{Account: account, Late: late[account.ID]}
	}), nil
}

func saveComparison(ctx context.Context, tx *db.Tx, c site.Comparison, differences []site.Difference) error {
	_, err := tx.Exec(ctx, `
		insert into comparisons (id, institution_id, day, file_name, maker, made_at, wings, compared, skipped, differing, theirs, ours)
		values ($1, $2, $3, $4, $5, $6, coalesce($7::text[], '{}'), $8, $9, $10, $11, $12)`,
		c.ID, tx.Institution(), c.Day, c.FileName, c.Maker, c.MadeAt, c.Wings, c.Compared, c.Skipped, c.Differing, c.Theirs, c.Ours)
	if err != nil || len(differences) == 0 {
		return err
	}
	columns := []string{"comparison_id", "position", "kind", "number", "name", "wing", "theirs", "ours", "in_transit", "remark"}
	_, err = tx.CopyFrom(ctx, pgx.Identifier{"comparison_differences"}, columns, pgx.CopyFromRows(db.Map(differences, func(d site.Difference) []any {
		return []any{[16]byte(c.ID), d.Position, string(d.Kind), d.Number, d.Name, d.Wing, int64(d.Theirs), int64(d.Ours), int64(d.InTransit), d.Remark}
	})))
	return err
}
