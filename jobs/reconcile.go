package jobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/ledger"
)

// planReconciliation adds the job that follows an import or a pull, and the sweep that keeps
// the schedule and makes up for any job that was lost.
func planReconciliation(plan *Plan) {
	Handle(plan, func(ctx context.Context, job jobargs.Reconcile) error {
		actor := access.System(job.Institution)
		due, err := db.Read(ctx, plan.DB, actor, func(tx *db.Tx) (bool, error) { return reconciledb.IsDue(ctx, tx, job.BankAccount, job.EvidenceAt) })
		if err != nil {
			return err
		}
		if due {
			_, err = reconciledb.Run(ctx, plan.DB, actor, job.BankAccount)
		}
		return err
	})
	plan.SweepEach("reconcile", time.Minute, func(ctx context.Context, actor access.Actor) error {
		banks, err := db.Read(ctx, plan.DB, actor, func(tx *db.Tx) ([]ledger.BankAccountID, error) { return reconciledb.Overdue(ctx, tx) })
		if err != nil {
			return err
		}
		for _, bank := range banks {
			_, failed := reconciledb.Run(ctx, plan.DB, actor, bank)
			err = errors.Join(err, failed)
			if ctx.Err() != nil {
				break
			}
		}
		return err
	})
}
