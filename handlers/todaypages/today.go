// Package todaypages serves the home page. Each area adds its part with page.Router.Today.
package todaypages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/views/todayview"
)

// Register adds the route.
func Register(router *page.Router) {
	router.Get("/", access.UseOwnLogin, func(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
		work, err := router.Work(ctx, tx)
		return todayview.Page(tx.Day, work), err
	})
}
