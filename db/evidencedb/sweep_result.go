package evidencedb

import (
	"context"

	"bursar/db"
	"bursar/domain/phrase"
)

// AboutSweeps is the subject of the audit records that sweeps leave.
const AboutSweeps db.Subject = "seals"

const (
	roundSound  = "seals.verified"
	roundFaulty = "seals.failed"
	shareSound  = "seals.share_verified"
	shareFaulty = "seals.share_failed"
)

// Swept is the result of a Sweep or a round. It is Sound if that found no fault and its own record is unchanged.
type Swept struct {
	AuditRecord
	Sound bool
}

func noteRound(tx *db.Tx, checked tally, sweeps int) {
	action := roundSound
	if checked.Faults > 0 {
		action = roundFaulty
	}
	message := phrase.Say("Verified {0|account|accounts}, {1|transaction|transactions} and {2|entry|entries}: {3|fault|faults}.",
		checked.Accounts, checked.Transactions, checked.Entries, checked.Faults)
	if sweeps > 1 {
		message = phrase.Say("{0} The round took {1} daily checks.", message, sweeps)
	}
	tx.Audit(AboutSweeps, action, message)
}

func noteShare(tx *db.Tx, news tally, sweeps int) {
	action := shareSound
	if news.Faults > 0 {
		action = shareFaulty
	}
	tx.Audit(AboutSweeps, action, phrase.Say("Verified {0|account|accounts}, {1|new entry|new entries} and share {2} of a round of history: {3|fault|faults}.",
		news.Accounts, news.Entries, sweeps, news.Faults))
}

// LastSweep returns the latest Sweep that ran to its end, or the zero value.
func LastSweep(ctx context.Context, tx *db.Tx) (Swept, error) {
	return lastOf(ctx, tx, roundSound, roundFaulty, shareSound, shareFaulty)
}

// LastRound returns the latest round through all of history, or the zero value.
func LastRound(ctx context.Context, tx *db.Tx) (Swept, error) {
	return lastOf(ctx, tx, roundSound, roundFaulty)
}

func lastOf(ctx context.Context, tx *db.Tx, actions ...string) (Swept, error) {
	records, err := SearchAudit(ctx, tx, AuditFilter{Record: string(AboutSweeps), Actions: actions}, 0, 1)
	if err != nil || len(records) == 0 {
		return Swept{}, err
	}
	last := records[0]
	return Swept{last, (last.Action == roundSound || last.Action == shareSound) && !last.Broken}, nil
}
