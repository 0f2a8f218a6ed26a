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
	return db.Faults(ctx, tx,
		verifyReviews, discrepancydb.Verify, statementdb.VerifyFigures, depositdb.Verify, gradedb.Verify, billbusinessdb.Verify,
		batchdb.Verify, courtdb.Verify, receiptdb.Verify, filedb.Verify, settlementdb.Verify)
}

func guardControls(ctx context.Context, d *db.DB, actor access.Actor) error {
	return errors.Join(watch(ctx, d, actor, VerifyControls), d.Write(ctx, actor, func(tx *db.Tx) error { return settingsdb.Guard(ctx, tx) }))
}

func verifyLogins(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	staff, err := staffdb.List(ctx, tx)
	for _, member := range staff {
		if member.Broken {
			faults = append(faults, phrase.Say("The seal on the login {0} is broken.", member.Login))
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

// watch opens one discrepancy for whatever verify finds.
func watch(ctx context.Context, d *db.DB, actor access.Actor, verify db.Check) error {
	found, err := db.Read(ctx, d, actor, func(tx *db.Tx) ([]phrase.Message, error) { return verify(ctx, tx) })
	faults := db.Map(found, func(message phrase.Message) ledgerdb.Fault { return ledgerdb.Fault{Message: message} })
	return errors.Join(err, Quarantine(ctx, d, actor, faults))
}
