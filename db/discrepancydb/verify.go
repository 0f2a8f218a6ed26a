package discrepancydb

import (
	"context"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
)

var selectSealed = `select ` + row.SQL() + `, d.seal` + from

var seals = db.Seals[discrepancy.Discrepancy]{
	Content: discrepancy.Discrepancy.Content,
	Scan:    row.Scan,
	Name:    func(d discrepancy.Discrepancy) phrase.Message { return phrase.Say("Discrepancy {0}", d.ID) },
}

// Verify is the db.Check of the discrepancies' seals. The audit trail shows one that
// was removed, or put back from a time when it was closed.
func Verify(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	faults, err := seals.Verify(ctx, tx, selectSealed+`true order by d.id`, tx.Institution())
	if err != nil {
		return nil, err
	}
	hidden, err := db.Values[string](ctx, tx, `
		select split_part(subject, ':', 2) from (
			select distinct on (subject) subject, action from audit_records
			where subject > 'discrepancy:' and subject < 'discrepancy;' and institution_id = $1
				and action in ('discrepancy.opened', 'discrepancy.closed')
			order by subject, id desc) last
		where action = 'discrepancy.opened'
			and subject not in (select 'discrepancy:' || id from discrepancies where institution_id = $1 and closed_at is null)
		limit $2`, tx.Institution(), db.MaxFaults)
	if err != nil {
		return nil, err
	}
	for _, id := range hidden {
		faults = append(faults, phrase.Say("Discrepancy {0} was closed or removed outside Bursar.", id))
	}
	return faults, nil
}
