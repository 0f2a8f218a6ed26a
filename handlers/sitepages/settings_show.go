package sitepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

var backToSettings = ui.Action{Label: "Settings", Href: "/settings"}

func registerSettings(router *page.Router) {
	router.Get("/settings", access.ReadSettings, showSettings)
	for _, group := range site.FieldGroups {
		router.Form(ui.Path("/settings", group.Name), access.ManageSettings, editSettings(group))
	}
	linkPages{router.Links}.register(router)
}

func showSettings(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	versions, err := admindb.SettingsVersions(ctx, tx)
	if err != nil {
		return nil, err
	}
	return siteview.Settings(tx.Settings, versions), nil
}
