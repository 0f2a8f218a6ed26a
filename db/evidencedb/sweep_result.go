package evidencedb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

// AboutSweeps is the subject of the audit records that sweeps leave.
const AboutSweeps db.Subject = "seals"

const (
	sweptSound  = "seals.verified"
	sweptFaulty = "seals.failed"
)

// Swept is the result of a Sweep. It is Sound if that found no fault and its own record is unchanged.
type Swept struct {
	AuditRecord
	Sound bool
}

func noteSweep(ctx context.Context, d *db.DB, actor access.Actor, checked tally) error {
	action := sweptSound
	if checked.Faults > 0 {
		action = sweptFaulty
	}
	return d.Write(ctx, actor, func(tx *db.Tx) error {
		tx.Audit(AboutSweeps, action, phrase.Say("Verified {0|account|accounts}, {1|transaction|transactions} and {2|entry|entries}: {3|fault|faults}.",
			checked.Accounts, checked.Transactions, checked.Entries, checked.Faults))
		return nil
	})
}

// LastSweep returns the latest Sweep that ran to its end, or the zero value.
func LastSweep(ctx context.Context, tx *db.Tx) (Swept, error) {
	records, err := SearchAudit(ctx, tx, AuditFilter{Record: string(AboutSweeps), Actions: []string{sweptSound, sweptFaulty}}, 0, 1)
	if err != nil || len(records) == 0 {
		return Swept{}, err
	}
	return Swept{records[0], records[0].Action == sweptSound && !records[0].Broken}, nil
}
