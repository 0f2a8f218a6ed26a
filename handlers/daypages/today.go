package daypages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/views/dayview"
)

func registerToday(router *page.Router) {
	router.Get("/", access.UseOwnLogin, func(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
		work, err := router.Work(ctx, tx)
		if err != nil {
			return nil, err
		}
		return dayview.Today(tx.Day, work), nil
	})
}
