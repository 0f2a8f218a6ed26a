package payoutdb

import (
	"context"
	"crypto/rand"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

// TaskID names our row about a task, which exists before Farm's id does.
type TaskID int64

type task struct {
	ID          TaskID
	Institution access.InstitutionID
	Channel     string
	Purpose     payout.Purpose
	BankAccount ledger.BankAccountID
	Payout      ref.ID
	Attempt     int
	Number      int
	Order       payout.Order
	CreatedAt   time.Time

	FarmID     string
	Unanswered bool // a send may have arrived
	LookUp     bool // the next call only looks
	Conflict   bool // Farm's task under this key is not the one that we asked for
	// Outcome is what was last made of the ended task, so that it is acted on once.
	Outcome string
	Tries   int // calls in a row that brought no news
	DueAt   *time.Time
}

var taskRow = db.Row[task](func(t *task) db.Fields {
	return db.Fields{
		db.Into(`id`, &t.ID), db.Into(`institution_id`, &t.Institution), db.Into(`channel`, &t.Channel), db.Into(`purpose`, &t.Purpose),
		db.Into(`coalesce(bank_account_id, 0)`, &t.BankAccount), db.Into(`payout_id`, &t.Payout), db.Into(`attempt`, &t.Attempt),
		db.Into(`number`, &t.Number), db.Into(`request`, &t.Order), db.Into(`created_at`, &t.CreatedAt), db.Into(`task_id`, &t.FarmID),
		db.Into(`unanswered`, &t.Unanswered), db.Into(`look_up`, &t.LookUp), db.Into(`conflict`, &t.Conflict),
		db.Into(`outcome`, &t.Outcome), db.Into(`tries`, &t.Tries), db.Into(`due_at`, &t.DueAt),
	}
})

var selectTask = `select ` + taskRow.SQL() + ` from farm_tasks `

func lockTask(ctx context.Context, tx *db.Tx, id TaskID) (task, error) {
	return db.CollectOne(ctx, tx, taskRow.Scan, selectTask+`where id = $1 for no key update`, id)
}

func (t *task) dueIn(tx *db.Tx, wait time.Duration) { t.DueAt = new(tx.Now.Add(wait)) }

func (t *task) unschedule() { t.DueAt = nil }

// addTask stores a task whose first call is due after the wait. A task that moves no
// money and has no key gets a random one, which a restored database cannot repeat.
func addTask(ctx context.Context, tx *db.Tx, t task, wait time.Duration) error {
	if t.Order.Key == "" && t.Purpose != payout.Foreign {
		t.Order.Key = string(t.Purpose) + "-" + rand.Text()
	}
	_, err := startJobs(ctx, tx, `
		insert into farm_tasks (institution_id, channel, device, purpose, bank_account_id, payout_id, attempt, number,
			request, created_at, task_id, due_at)
		values ($1, $2, $3, $4, nullif($5::bigint, 0), $6, $7, $8, $9, $10, $11, $12) on conflict do nothing`,
		t.Institution, t.Channel, t.Order.Device, t.Purpose, t.BankAccount, t.Payout, t.Attempt, t.Number,
		t.Order, tx.Now, t.FarmID, tx.Now.Add(wait))
	return err
}

// releaseTask stores the task and ends its call. A hint that came meanwhile keeps it due.
// It also leaves the line, where a second run of its job may have put it: others would wait behind it for good.
func releaseTask(ctx context.Context, tx *db.Tx, t task) error {
	_, err := tx.Exec(ctx, `
		update farm_tasks set task_id = $2, unanswered = $3, look_up = $4 or hinted, conflict = $5, outcome = $6, tries = $7,
			due_at = case when hinted then least($8, $9::timestamptz) else $8 end, calling = false, waiting_since = null
		where id = $1`, t.ID, t.FarmID, t.Unanswered, t.LookUp, t.Conflict, t.Outcome, t.Tries, t.DueAt, tx.Now)
	return err
}

const keepTasksFor = 30 * 24 * time.Hour

// PruneTasks deletes finished pulls, probes and tasks that we did not order, after
// thirty days. Evidence about a payout is kept for good.
func PruneTasks(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `delete from farm_tasks where payout_id is null and due_at is null and created_at < $1`, tx.Now.Add(-keepTasksFor))
	return err
}
