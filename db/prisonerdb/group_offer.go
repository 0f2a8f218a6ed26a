package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// OfferedHandovers returns the lists that other institutions of the installation have sent to one of this one's
// bank accounts, and that it has yet to load.
func OfferedHandovers(ctx context.Context, tx *db.Tx) ([]prisoner.Handover, error) {
	sent, err := db.All[struct {
		Sender access.InstitutionID
		ID     ref.ID
	}](ctx, tx, `
		select g.institution_id, g.id from group_transfers g join reviews r on r.id = g.id and r.state = 'approved'
		where g.institution_id <> $1 and not g.incoming
		and g.content::json #>> '{payee,account}' in (select number from bank_accounts where institution_id = $1 and kind = 'pooled')
		and g.content::json #>> '{list,revision}' is distinct from (
			select own.content::json #>> '{list,revision}' from group_transfers own join reviews loaded on loaded.id = own.id and loaded.state in ('pending', 'approved')
			where own.institution_id = $1 and own.list_id = g.list_id order by own.no desc limit 1)
		order by g.no`, tx.Institution())
	if err != nil {
		return nil, err
	}
	var lists []prisoner.Handover
	for _, one := range sent {
		there, err := tx.As(ctx, access.System(one.Sender))
		if err != nil {
			return nil, err
		}
		// One whose seal is broken is left to its sender's VerifyGroups.
		rows, err := groupSeals.Intact(ctx, there, selectGroups+`g.id = $2`, one.Sender, one.ID)
		if err != nil {
			return nil, err
		}
		groups, err := decodeGroups(rows)
		if err != nil {
			return nil, err
		}
		for _, g := range groups {
			lists = append(lists, g.List)
		}
	}
	return lists, nil
}
