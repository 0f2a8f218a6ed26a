package demo

import (
	"context"

	"bursar/db"
	"bursar/db/staffdb"
	"bursar/domain/access"
)

// Password is that of every login in the demo, which is why the demo stays on loopback.
const Password = "sample-prison"

// staff makes one login for each role, named after it.
func staff(p *Prison) {
	p.Scene(p.Opened(), func(ctx context.Context, books *db.DB) error {
		return books.Write(ctx, access.Operator(p.Institution), func(tx *db.Tx) error {
			for _, role := range access.Roles {
				if _, err := staffdb.Add(ctx, tx, string(role), role, Password); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
