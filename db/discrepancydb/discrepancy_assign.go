package discrepancydb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Owners returns the members of staff who can work on a discrepancy.
func Owners(ctx context.Context, tx *db.Tx) ([]access.Actor, error) {
	type member struct {
		Login string
		Role  access.Role
	}
	members, err := db.All[member](ctx, tx, `select login, role from staff where institution_id = $1 and active order by login`, tx.Institution())
	if err != nil {
		return nil, err
	}
	actors := db.Map(members, func(m member) access.Actor { return access.Staff(tx.Institution(), m.Login, m.Role) })
	return slices.DeleteFunc(actors, func(actor access.Actor) bool { return !actor.May(access.Reconcile) }), nil
}

// Take makes the actor the owner, unless someone else is. So of two people who
// reach for one discrepancy, the second is told who has it.
func Take(ctx context.Context, tx *db.Tx, id discrepancy.ID) error {
	d, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := d.CheckOpen(); err != nil || d.Owner == tx.Actor.Ref {
		return err
	}
	if d.Owner != "" {
		return fault.Conflict("taken", "{0} is working on discrepancy {1}, so nothing was done. To take over, assign it to yourself.", access.Actor{Ref: d.Owner}.Name(), id)
	}
	return setOwner(ctx, tx, id, tx.Actor.Ref, phrase.Say("Taken."))
}

// TakeUnowned makes the actor the owner of every open discrepancy that has none.
func TakeUnowned(ctx context.Context, tx *db.Tx) error {
	taken, err := db.Values[discrepancy.ID](ctx, tx, `
		update discrepancies set owner = $2 where institution_id = $1 and closed_at is null and owner = '' returning id`, tx.Institution(), tx.Actor.Ref)
	if err != nil {
		return err
	}
	for _, id := range taken {
		tx.Audit(About(id), "discrepancy.assigned", phrase.Say("Taken."))
	}
	return nil
}

// Assign gives a discrepancy to a member of staff, by their Ref, or to Nobody.
func Assign(ctx context.Context, tx *db.Tx, id discrepancy.ID, to string) error {
	d, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := d.CheckOpen(); err != nil {
		return err
	}
	if to == Nobody {
		return setOwner(ctx, tx, id, "", phrase.Say("Put back in the queue."))
	}
	owners, err := Owners(ctx, tx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(owners, func(owner access.Actor) bool { return owner.Ref == to })
	if at < 0 {
		return fault.Invalid("invalid_owner", "This person cannot work on discrepancies.").On("owner")
	}
	return setOwner(ctx, tx, id, to, phrase.Say("Assigned to {0}.", owners[at].Name()))
}

func setOwner(ctx context.Context, tx *db.Tx, id discrepancy.ID, owner string, what phrase.Message) error {
	tx.Audit(About(id), "discrepancy.assigned", what)
	_, err := tx.Exec(ctx, `update discrepancies set owner = $2 where id = $1`, id, owner)
	return err
}
