package reconciledb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// maxRepairs bounds what waits for the next run while no server is working.
const maxRepairs = 100

// queueRun asks for a run, and leaves this pass's repairs for it to report.
func (w *work) queueRun(ctx context.Context) error {
	queued, err := IsDue(ctx, w.tx, w.bank.ID, time.Time{})
	if err != nil {
		return err
	}
	_, err = w.tx.Exec(ctx, `
		insert into reconciliation_states as s (bank_account_id, due, repairs) values ($1, true, $2)
		on conflict (bank_account_id) do update
		set due = true, repairs = case when jsonb_array_length(s.repairs) < $3 then s.repairs || excluded.repairs else s.repairs end`,
		w.bank.ID, append([]phrase.Message{}, w.repairs...), maxRepairs)
	if err != nil || queued {
		return err
	}
	return w.tx.Enqueue(ctx, jobargs.Reconcile{Institution: w.tx.Institution(), BankAccount: w.bank.ID})
}

// takeRepairs starts a run: it is no longer due, and reports what was left for it.
func (w *work) takeRepairs(ctx context.Context) error {
	left, err := db.Values[[]phrase.Message](ctx, w.tx, `
		update reconciliation_states s set due = false, repairs = '[]' from reconciliation_states was
		where s.bank_account_id = $1 and was.bank_account_id = $1 and s.due returning was.repairs`, w.bank.ID)
	if err != nil {
		return err
	}
	if len(left) > 0 {
		w.repairs = append(left[0], w.repairs...)
	}
	return nil
}

// IsDue reports whether a bank account's lines or balance have changed since its last run, or that
// run may have missed evidence that was added at the given instant.
func IsDue(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, evidenceAt time.Time) (bool, error) {
	// The evidence was committed some time after its instant.
	const commitRoom = 2 * time.Second
	return db.Value[bool](ctx, tx, `
		select exists (select from reconciliation_states where bank_account_id = $1 and due)
			or coalesce((select checked_at < $2 from reconciliations where bank_account_id = $1 order by id desc limit 1), $3)`,
		bank, evidenceAt.Add(commitRoom), !evidenceAt.IsZero())
}

// Overdue returns the bank accounts that are due for a run, those that have waited
// longest first. It goes by the tables alone, so it catches up after any downtime.
func Overdue(ctx context.Context, tx *db.Tx) ([]ledger.BankAccountID, error) {
	return db.Values[ledger.BankAccountID](ctx, tx, `
		select b.id from bank_accounts b
		left join reconciliation_states s on s.bank_account_id = b.id
		left join lateral (select * from reconciliations where bank_account_id = b.id order by id desc limit 1) r on true
		where b.institution_id = $1 and (s.due or r.id is null or r.day < $2 or r.checked_at < $3 or r.checked_at < $4 and exists (
			select from discrepancies where bank_account_id = b.id and closed_at is null))
		order by r.checked_at nulls first`, tx.Institution(), tx.Day, tx.Now.Add(-reconcile.RunEvery), tx.Now.Add(-reconcile.RunTroubledEvery))
}

// Queue asks for a run of a bank account in the background.
func Queue(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) error {
	return (&work{tx: tx, bank: bank}).queueRun(ctx)
}
