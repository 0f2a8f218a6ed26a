package reconciledb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/access"
	"bursar/domain/reconcile"
)

// ProcessFile previews or imports a file that is waiting for it, and otherwise does nothing.
func ProcessFile(ctx context.Context, books *db.DB, actor access.Actor, id int64) error {
	begin := func(step reconcile.ImportStep) { showProgress(ctx, books, id, step) }
	return books.Write(ctx, actor, func(tx *db.Tx) error {
		bank, file, err := lockFile(ctx, tx, id)
		if err != nil || !file.State.Busy() {
			return err
		}
		data, err := FileContent(ctx, tx, id)
		if err != nil {
			return err
		}
		_, err = advanceFile(ctx, tx, bank, file, data, begin)
		return err
	})
}

const progressTimeout = 200 * time.Millisecond

// showProgress goes round the import's transaction, since nobody could see it there. It is
// only for show, so its failure does not matter. It must wait for no lock and hardly for a
// connection: all may be with writers who queue behind a close, which waits for the import.
func showProgress(ctx context.Context, books *db.DB, id int64, step reconcile.ImportStep) {
	brief, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	conn, err := books.Pool.Acquire(brief)
	if err != nil {
		return
	}
	defer conn.Release()
	_, _ = conn.Exec(ctx, `
		update statement_files set step = $2 where id = (select id from statement_files where id = $1 for no key update skip locked)`, id, step)
}

// Repair adds the jobs that uploaded statements of any institution are owed, and lack.
func Repair(ctx context.Context, tx *db.Tx) error {
	owed, err := db.All[jobargs.StatementFile](ctx, tx, `select institution_id, id from statement_files where state in ('checking', 'importing') order by id`)
	if err != nil {
		return err
	}
	return db.EnqueueMissing(ctx, tx, owed...)
}
