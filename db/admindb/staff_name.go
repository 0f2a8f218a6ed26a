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

// RenameStaff sets the real name by which pages and papers, past ones too, show a login.
func RenameStaff(ctx context.Context, tx *db.Tx, login, name string) error {
	name = strings.TrimSpace(name)
	if err := fault.RequireText("name", name, access.MaxNameLength); err != nil {
		return err
	}
	member, err := lockStaff(ctx, tx, login)
	if err != nil || member.Name == name {
		return err
	}
	tx.Audit(AboutStaff(member.Login), "staff.renamed", phrase.Say("Real name changed from {0} to {1}.", cmp.Or(member.Name, "–"), name))
	member.Name = name
	return saveStaff(ctx, tx, member)
}

// StaffNames returns the real names of an institution's staff, by access.Actor's Ref.
func StaffNames(ctx context.Context, tx *db.Tx, institution access.InstitutionID) (map[string]string, error) {
	rows, err := staffWhere(ctx, tx, `institution_id = $1`, institution)
	if err != nil {
		return nil, err
	}
	return access.RealNames(db.Map(rows, func(r staffRow) access.Member { return r.Member })), nil
}
