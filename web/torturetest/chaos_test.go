package torturetest_test

import (
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/importdb"
	"bursar/db/reviewdb"
	"bursar/db/reviewdesk"
	"bursar/db/settingsdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ref"
	"bursar/web/webtest"
)

var (
	clerk      = access.Staff(1, "clerk", access.Clerk)
	supervisor = access.Staff(1, "supervisor", access.Supervisor)
)

// crashDatabase kills one process of the site's private PostgreSQL, which then
// drops every connection and recovers from its log.
func (w *world) crashDatabase() {
	const checkpointer = `select pid from pg_stat_activity where backend_type = 'checkpointer'`
	running := func(pid *int) bool { return w.DB.Pool.QueryRow(w.t.Context(), checkpointer).Scan(pid) == nil }
	var before, after int
	w.Await("the database answers", func() bool { return running(&before) })
	require.NoError(w.t, syscall.Kill(before, syscall.SIGKILL))
	w.Await("the database has recovered", func() bool { return running(&after) && after != before })
}

// write repeats staff's work until it is committed or refused, so the work must be safe to repeat.
func (w *world) write(actor access.Actor, work func(*db.Tx) error) (refusal string) {
	var err error
	if !patiently(func() bool {
		err = w.DB.Write(w.t.Context(), actor, work)
		refused, ok := fault.As(err)
		return err == nil || ok && refused.Kind != fault.KindUnavailable
	}) {
		w.t.Errorf("staff's work was never done: %v", err)
	}
	return fault.Code(err)
}

// review decides the oldest request, and reports whether there was one.
func (w *world) review(reject bool) (found bool) {
	w.write(supervisor, func(tx *db.Tx) error {
		pending, err := reviewdb.Where(w.t.Context(), tx, `state = 'pending' and kind not like '%day%' order by no limit 1`)
		if found = len(pending) > 0; !found {
			return err
		}
		decide := reviewdesk.Desk.Approve
		if reject {
			decide = reviewdesk.Desk.Reject
		}
		_, err = decide(w.t.Context(), tx, pending[0].ID, "torture")
		return err
	})
	return found
}

// closeDay moves the cut-off so that today has ended, and closes it while work goes on.
func (w *world) closeDay() {
	var asked ref.ID
	w.write(clerk, func(tx *db.Tx) error {
		next := tx.Settings
		next.CutOffMinute = 1
		return settingsdb.Save(w.t.Context(), tx, next)
	})
	refusal := w.write(clerk, func(tx *db.Tx) error {
		review, err := daydb.RequestClose(w.t.Context(), tx, "close", tx.Day-1, "torture")
		asked = review.ID
		return err
	})
	if refusal == "" {
		refusal = w.write(supervisor, func(tx *db.Tx) error {
			_, err := reviewdesk.Desk.Approve(w.t.Context(), tx, asked, "")
			return err
		})
	}
	// Work that began before the cut-off moved may change the day under the reviewer.
	w.t.Logf("closing the day: refusal %q", refusal)
}

// calm stops the faults, and waits until nothing is left that Bursar can settle by itself.
func (w *world) calm() {
	w.Farm.SetLocked(device, false)
	w.Await("every review is decided", func() bool { return !w.review(false) })
	w.Await("every payout has ended or has a discrepancy, and every bill business has ended", func() bool {
		w.Farm.Release()
		w.Farm.SetLocked(device, false)
		return webtest.Value[bool](w.Site, `
			select not exists (select from bill_businesses where state = 'underway')
			and not exists (select from transactions t where state in ('pending', 'bank_submitted', 'timeout')
				and not exists (select from discrepancies where transaction_id = t.id and closed_at is null))`)
	})
	require.True(w.t, w.importStatement(0), "the last statement")
	w.answerHeldLines()
}

// answerHeldLines plays the clerk who looks in the bank's own ledger: a held line is
// new while the bank has more movements like it than the books do.
func (w *world) answerHeldLines() {
	type look struct {
		fen           int64
		account, memo string
	}
	missing := map[look]int{}
	for _, movement := range w.Farm.Ledger() {
		missing[look{int64(movement.Amount), movement.PartyAccount, movement.Memo}]++
	}
	rows, err := w.DB.Pool.Query(w.t.Context(),
		`select id, status = 'held', amount, account, memo from statement_lines where status <> 'duplicate' order by 2, id`)
	require.NoError(w.t, err)
	var (
		id          int64
		held        bool
		line        look
		byDuplicate = map[bool][]int64{}
	)
	_, err = pgx.ForEachRow(rows, []any{&id, &held, &line.fen, &line.account, &line.memo}, func() error {
		if missing[line]--; held {
			byDuplicate[missing[line] < 0] = append(byDuplicate[missing[line] < 0], id)
		}
		return nil
	})
	require.NoError(w.t, err)
	w.t.Logf("held lines: %d new, %d duplicates", len(byDuplicate[false]), len(byDuplicate[true]))
	for duplicate, ids := range byDuplicate {
		require.Empty(w.t, w.write(clerk, func(tx *db.Tx) error { return importdb.DecideHeld(w.t.Context(), tx, ids, duplicate, "torture") }))
	}
}
