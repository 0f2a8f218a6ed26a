package reconciledb

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// runRow is a run without its items. A zero ReadAt is stored as null.
var runRow = db.Row[reconcile.Run](func(r *reconcile.Run) db.Fields {
	return db.Fields{
		db.Into("r.id", &r.ID), db.Into("r.bank_account_id", &r.BankAccount), db.Into("r.day", &r.Day), db.Into("r.at", &r.At),
		db.Into("r.actor", &r.Actor), db.Into("r.repeats", &r.Repeats), db.Into("r.checked_at", &r.CheckedAt),
		db.Into("r.general_ledger", &r.GeneralLedger), db.Into("r.net_in_transit", &r.NetInTransit), db.Into("r.difference", &r.Difference),
		db.Into("r.gross", &r.Gross), db.Into("r.open_discrepancies", &r.OpenDiscrepancies),
		db.Into("r.bank_balance", &r.Figure.Balance), db.Into("r.figure_day", &r.Figure.Day), db.Into("r.figure_opening", &r.Figure.Opening),
		db.Into("r.figure_read_at", (*zeronull.Timestamptz)(&r.Figure.ReadAt)), db.Into("r.verified_from", &r.VerifiedFrom), db.Into("r.repairs", &r.Repairs),
	}
})

var wholeRunRow = db.Row[reconcile.Run](func(r *reconcile.Run) db.Fields { return append(runRow(r), db.Into("r.items", &r.Items)) })

const fromRuns = ` from reconciliations r where r.institution_id = $1 and `

// runsWhere returns the institution's runs, aliased r, that meet a condition, without
// their items. The condition's arguments start at $2, and it may end in ORDER BY and LIMIT.
func runsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]reconcile.Run, error) {
	return db.Collect(ctx, tx, runRow.Scan, `select `+runRow.SQL()+fromRuns+condition, append([]any{tx.Institution()}, args...)...)
}

// RunFilter narrows a list of runs. A zero field does not.
type RunFilter struct {
	BankAccount string // its number
	From, To    calendar.Day
}

// ListRuns returns up to limit runs without their items, newest first, with ids below
// the given one if that is not zero.
func ListRuns(ctx context.Context, tx *db.Tx, filter RunFilter, before int64, limit int) ([]reconcile.Run, error) {
	var where db.Condition
	where.AndIf(filter.BankAccount != "", `r.bank_account_id = (select id from bank_accounts where number = ?)`, filter.BankAccount)
	where.AndIf(filter.From != 0, `r.day >= ?`, filter.From)
	where.AndIf(filter.To != 0, `r.day <= ?`, filter.To)
	where.AndIf(before != 0, `r.id < ?`, before)
	return runsWhere(ctx, tx, where.Page(`r.id desc`, limit), where.Args...)
}

// GetRun returns a run with its items, or db.ErrNotFound.
func GetRun(ctx context.Context, tx *db.Tx, id int64) (reconcile.Run, error) {
	return db.CollectOne(ctx, tx, wholeRunRow.Scan, `select `+wholeRunRow.SQL()+fromRuns+`r.id = $2`, tx.Institution(), id)
}

// LatestRuns returns the latest run of each bank account that has one, without its items.
func LatestRuns(ctx context.Context, tx *db.Tx) (map[ledger.BankAccountID]reconcile.Run, error) {
	runs, err := runsWhere(ctx, tx, `r.id = any(array(
		select (select max(id) from reconciliations where bank_account_id = b.id) from bank_accounts b where b.institution_id = $1))`)
	if err != nil {
		return nil, err
	}
	latest := map[ledger.BankAccountID]reconcile.Run{}
	for _, run := range runs {
		latest[run.BankAccount] = run
	}
	return latest, nil
}

// LatestRun returns a bank account's latest run without its items, or the zero run if it has none.
func LatestRun(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (reconcile.Run, error) {
	runs, err := runsWhere(ctx, tx, `r.bank_account_id = $2 order by r.id desc limit 1`, bank)
	if err != nil {
		return reconcile.Run{}, err
	}
	if len(runs) == 0 {
		return reconcile.Run{}, nil
	}
	return runs[0], nil
}

// saveRun stores a run. One that Bursar made by itself and that only repeats the last
// is counted with that, so that a quiet day is one row and not hundreds.
func (w *work) saveRun(ctx context.Context, run reconcile.Run) (reconcile.Run, error) {
	last, err := LatestRun(ctx, w.tx, w.bank.ID)
	if err != nil {
		return run, err
	}
	if run.VerifiedFrom == 0 {
		run.VerifiedFrom = last.VerifiedFrom
	}
	items, err := json.Marshal(run.Items)
	if err != nil {
		return run, err
	}
	if run.Actor == access.System(w.tx.Institution()).Ref && run.SameAs(last) {
		counted, err := w.tx.Exec(ctx, `
			update reconciliations set repeats = repeats + 1, checked_at = $2, verified_from = $3 where id = $1 and items = $4::text::jsonb`,
			last.ID, run.At, run.VerifiedFrom, string(items))
		if err != nil || counted.RowsAffected() == 1 {
			run.ID = last.ID
			return run, err
		}
	}
	run.ID, err = db.Value[int64](ctx, w.tx, `
		insert into reconciliations (institution_id, bank_account_id, day, at, actor, checked_at, general_ledger, bank_balance, net_in_transit,
			difference, gross, open_discrepancies, figure_day, figure_opening, figure_read_at, verified_from, items, repairs)
		values ($1, $2, $3, $4, $5, $4, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16::text::jsonb, coalesce($17::jsonb, '[]')) returning id`,
		w.tx.Institution(), run.BankAccount, run.Day, run.At, run.Actor, run.GeneralLedger, run.Figure.Balance, run.NetInTransit,
		run.Difference, run.Gross, run.OpenDiscrepancies, run.Figure.Day, run.Figure.Opening, zeronull.Timestamptz(run.Figure.ReadAt), run.VerifiedFrom, string(items), run.Repairs)
	if err != nil {
		return reconcile.Run{}, err
	}
	w.tx.Audit(ledgerdb.AboutBankAccount(w.bank.ID), "reconciliation.run", phrase.Say(
		"Reconciled: books {0}, bank {1}, in transit {2}, difference {3}.", run.GeneralLedger, run.Figure.Balance, run.NetInTransit, run.Difference))
	return run, nil
}
