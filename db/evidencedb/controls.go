package evidencedb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/billbusinessdb"
	"bursar/db/clientdb"
	"bursar/db/courtdb"
	"bursar/db/depositdb"
	"bursar/db/discrepancydb"
	"bursar/db/filedb"
	"bursar/db/gradedb"
	"bursar/db/ledgerdb"
	"bursar/db/paralleldb"
	"bursar/db/payoutdb"
	"bursar/db/receiptdb"
	"bursar/db/reviewdb"
	"bursar/db/settingsdb"
	"bursar/db/settlementdb"
	"bursar/db/staffdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

const reviewsPerPage = 1000

// VerifyControls names what was changed among the records that say who may do what, and
// where money goes. They are few, so each checkpoint looks at them.
func VerifyControls(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return db.Faults(ctx, tx,
		settingsdb.Verify, verifyLogins, verifySwitches, clientdb.Verify, payoutdb.VerifyChannels, ledgerdb.VerifyBankAccounts)
}

// VerifyRecords names what was changed among the records that grow with history, but for
// the ledger, payouts and statement lines, whose faults have their own consequences.
func VerifyRecords(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return db.Faults(ctx, tx, db.Map(recordChecks(), func(kind recordCheck) db.Check { return kind.check })...)
}

type recordCheck struct {
	name  string
	check db.Check
}

func recordChecks() []recordCheck {
	return []recordCheck{
		{"reviews", verifyReviews}, {"discrepancies", discrepancydb.Verify}, {"figures", statementdb.VerifyFigures},
		{"deposits", depositdb.Verify}, {"grades", gradedb.Verify}, {"bills", billbusinessdb.Verify},
		{"batches", batchdb.Verify}, {"orders", courtdb.Verify}, {"receipts", receiptdb.Verify},
		{"files", filedb.Verify}, {"settlements", settlementdb.Verify},
	}
}

func guardControls(ctx context.Context, d *db.DB, actor access.Actor) error {
	found, err := db.Read(ctx, d, actor, func(tx *db.Tx) ([]phrase.Message, error) { return VerifyControls(ctx, tx) })
	err = errors.Join(err, discrepancydb.Quarantine(ctx, d, actor, ofNoAccount(found)))
	return errors.Join(err, d.Write(ctx, actor, func(tx *db.Tx) error {
		for _, guard := range []func(context.Context, *db.Tx) error{
			settingsdb.Guard, staffdb.NoteFirstVersions, clientdb.NoteFirstVersions, payoutdb.NoteFirstChannelVersions,
		} {
			if err := guard(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}))
}

func verifyLogins(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	staff, err := staffdb.List(ctx, tx)
	for _, member := range staff {
		if member.Broken {
			faults = append(faults, phrase.Say("The seal on the login {0} is broken, or an older row was put back.", member.Login))
		}
	}
	return faults, err
}

func verifySwitches(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	plan, err := paralleldb.Plan(ctx, tx)
	if plan.Broken {
		faults = append(faults, paralleldb.ErrBroken.Message)
	}
	return faults, err
}

func verifyReviews(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	for after := int64(0); len(faults) < db.MaxFaults; {
		reviews, err := reviewdb.Where(ctx, tx, `no > $2 order by no limit $3`, after, reviewsPerPage)
		if err != nil || len(reviews) == 0 {
			return faults, err
		}
		for _, r := range reviews {
			if after = r.No; r.Broken {
				faults = append(faults, phrase.Say("The seal on review {0} is broken.", r.ID))
			}
		}
	}
	return faults, nil
}
