package evidencedb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/paralleldb"
	"bursar/db/reviewdb"
	"bursar/db/settingsdb"
	"bursar/db/staffdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

const reviewsPerPage = 1000

// VerifyControls names the settings, logins and switches of wings that were changed
// outside Bursar. They are few, so each checkpoint looks at them.
func VerifyControls(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	faults, err := settingsdb.Verify(ctx, tx)
	if err != nil {
		return nil, err
	}
	staff, err := staffdb.List(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, member := range staff {
		if member.Broken {
			faults = append(faults, phrase.Say("The seal on the login {0} is broken.", member.Login))
		}
	}
	plan, err := paralleldb.Plan(ctx, tx)
	if plan.Broken {
		faults = append(faults, paralleldb.ErrBroken.Message)
	}
	return faults, err
}

// VerifyReviews names the reviews that were changed outside Bursar, decided ones too.
func VerifyReviews(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	for after := int64(0); len(faults) < ledgerdb.MaxFaults; {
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
func watch(ctx context.Context, d *db.DB, actor access.Actor, verify func(context.Context, *db.Tx) ([]phrase.Message, error)) error {
	found, err := db.Read(ctx, d, actor, func(tx *db.Tx) ([]phrase.Message, error) { return verify(ctx, tx) })
	faults := db.Map(found, func(message phrase.Message) ledgerdb.Fault { return ledgerdb.Fault{Message: message} })
	return errors.Join(err, Quarantine(ctx, d, actor, faults))
}
