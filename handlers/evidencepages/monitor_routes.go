package evidencepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/evidenceview"
	"bursar/views/ui"
)

func registerMonitor(router *page.Router) {
	router.Get(evidenceview.MeasuresPath, access.ReadHealth, showMeasures)
	router.Get(evidenceview.AlertsPath, access.ReadHealth, listAlerts(false))
	router.Get(evidenceview.ClearedPath, access.ReadHealth, listAlerts(true))
	router.Get(evidenceview.ThresholdsPath, access.ReadHealth, showThresholds)
	router.Form(evidenceview.ThresholdsPath+"/edit", access.ManageSettings, changeThresholds)
	router.Count(evidenceview.AlertsPath, access.ReadHealth, monitordb.CountOpen)
	router.Today(access.ReadHealth, func(ctx context.Context, tx *db.Tx, work *ui.Work) error {
		count, err := monitordb.CountOpen(ctx, tx)
		if err != nil {
			return err
		}
		work.Late = append(work.Late, ui.Task{What: phrase.Say("Open alerts"), Count: count, Href: evidenceview.AlertsPath})
		return nil
	})
}

func showMeasures(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	measured, err := monitordb.Measure(ctx, tx, monitor.Month)
	if err != nil {
		return nil, err
	}
	backups, err := monitordb.BackupState(ctx, tx)
	if err != nil {
		return nil, err
	}
	open, err := monitordb.CountOpen(ctx, tx)
	if err != nil {
		return nil, err
	}
	return evidenceview.Measures(measured, tx.Zone, open, backups), nil
}

func listAlerts(cleared bool) page.View {
	return func(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
		filter := monitordb.AlertFilter{Cleared: cleared}
		return page.List[monitor.Alert]{
			Heading: ui.Heading{Title: "Alerts"},
			Above:   evidenceview.MonitorTabs(),
			Filters: ui.Fields{ui.SelectField("kind", "Alert", &filter.Kind, ui.Options(monitor.Kinds...))},
			Table:   evidenceview.Alerts(tx.Actor, cleared),
			Fetch: func(after page.Cursor, limit int) ([]monitor.Alert, error) {
				return monitordb.Alerts(ctx, tx, filter, after.Int(), limit)
			},
			Cursor: func(a monitor.Alert) page.Cursor { return page.IntCursor(a.ID) },
		}.Show(ctx, tx, r)
	}
}
