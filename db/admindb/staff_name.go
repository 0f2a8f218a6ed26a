package admindb

import (
	"cmp"
	"context"
	"strings"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// MaxNameLength is the longest real name, in characters.
const MaxNameLength = 64

// RenameStaff sets the real name by which pages and papers, past ones too, show a login.
func RenameStaff(ctx context.Context, tx *db.Tx, login, name string) error {
	name = strings.TrimSpace(name)
	if err := fault.RequireText("name", name, MaxNameLength); err != nil {
		return err
	}
	member, err := lockStaff(ctx, tx, login)
	if err != nil || member.Name == name {
		return err
	}
	tx.Audit(member.Subject(), "staff.renamed", phrase.Say("Real name changed from {0} to {1}.", cmp.Or(member.Name, "–"), name))
	member.Name = name
	return saveStaff(ctx, tx, member)
}

// StaffNames returns the real names of an institution's staff, by access.Actor's Ref.
// A name that could be taken for someone else's has its login beside it.
func StaffNames(ctx context.Context, tx *db.Tx, institution access.InstitutionID) (map[string]string, error) {
	members, err := where(ctx, tx, `institution_id = $1`, institution)
	bearers := map[string]int{}
	for _, member := range members {
		bearers[cmp.Or(member.Name, member.Login)]++
	}
	names := map[string]string{}
	for _, member := range members {
		switch {
		case member.Name == "" || member.Broken:
		case bearers[member.Name] > 1:
			names[member.Actor().Ref] = member.Name + " (" + member.Login + ")"
		default:
			names[member.Actor().Ref] = member.Name
		}
	}
	return names, err
}
