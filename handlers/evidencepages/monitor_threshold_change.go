package evidencepages

import (
	"context"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/monitordb"
	"bursar/domain/monitor"
	"bursar/handlers/page"
	"bursar/views/evidenceview"
	"bursar/views/ui"
)

func showThresholds(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	chosen, err := monitordb.Thresholds(ctx, tx)
	if err != nil {
		return nil, err
	}
	return evidenceview.Thresholds(chosen), nil
}

func changeThresholds(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	chosen, err := monitordb.Thresholds(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	values := make([]int, len(monitor.AllThresholds))
	var fields ui.Fields
	for i, threshold := range monitor.AllThresholds {
		values[i] = chosen.Of(threshold)
		fields = append(fields, ui.NumberField(threshold.Name, threshold.Label, &values[i]).Hint("By default {0}", threshold.Default))
	}
	return page.Form{
		Heading: ui.Heading{Title: "Change the thresholds", Back: ui.Action{Label: "Thresholds", Href: evidenceview.ThresholdsPath}},
		Fields:  fields,
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			wanted := monitor.Thresholds{}
			for i, threshold := range monitor.AllThresholds {
				wanted[threshold.Name] = values[i]
			}
			return page.SentForReview(monitordb.RequestThresholds(ctx, tx, key, wanted))
		},
	}.From(tx, db.Map(values, strconv.Itoa)...), nil
}
