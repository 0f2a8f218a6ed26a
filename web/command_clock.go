package web

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/calendar"
)

type clockConfirmCommand struct {
	Today calendar.Day `arg:"" help:"Today's date, from a calendar and not from this machine: YYYY-MM-DD."`
}

func (clockConfirmCommand) Help() string {
	return `Nothing is written once the clock is over three days ahead of when Bursar last ran, or over a day behind it.
If the clock is wrong, correct it, and work goes on. If the site really was off, confirm the date.`
}

func (c clockConfirmCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		ctx := db.OnAnyDate(ctx)
		if err := books.Write(ctx, access.Operator(0), func(tx *db.Tx) error { return admindb.ConfirmDate(ctx, tx, c.Today) }); err != nil {
			return err
		}
		return a.report(map[string]calendar.Day{"today": c.Today}, fmt.Sprintf("Today is %s.", c.Today))
	})
}
