package demo

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/site"
)

const neighbourFile = `
institutions:
  - { code: DEMO2, name: 示例女子监狱 }
bank_accounts:
  - { number: "9000000200", institution: DEMO2, bank: ABC, opening_date: %s, opening_balance: "1260.50" }
accounts:
  - { number: "3303000001", name: 何示例, wing: 一监区, bank_account: "9000000200", personal: "420.50", labour: "130.00" }
  - { number: "3303000002", name: 吕示例, wing: 一监区, bank_account: "9000000200", personal: "310.00" }
  - { number: "3303000003", name: 施示例, wing: 一监区, bank_account: "9000000200", personal: "250.00", labour: "150.00" }
`

// neighbour gives the bureau a second prison, which has just opened its books and has yet to close a day.
func neighbour(p *Prison) {
	const daysAgo = 1
	p.Scene(p.Ago(daysAgo, 15, 0), func(ctx context.Context, books *db.DB) error {
		file, err := site.Parse(fmt.Appendf(nil, neighbourFile, p.Today-daysAgo-1))
		if err != nil {
			return err
		}
		return books.Write(ctx, access.Operator(0), func(tx *db.Tx) error {
			_, err := sitedb.Load(ctx, tx, file, nil)
			return err
		})
	})
}
