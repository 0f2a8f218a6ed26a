package movingpages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/movingdb"
	"bursar/db/paralleldb"
	"bursar/domain/moving"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/movingview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// recentComparisons is how many the page of the run shows.
const recentComparisons = 10

func banner(ctx context.Context, tx *db.Tx) ([]ui.Notice, error) {
	plan, err := paralleldb.Plan(ctx, tx)
	switch {
	case plan.Broken:
		return []ui.Notice{{Tone: ui.Bad, Title: paralleldb.ErrBroken.Message, Link: movingview.Back}}, err
	case plan.Running():
		return []ui.Notice{movingview.Banner(plan)}, err
	}
	return nil, err
}

func survey(ctx context.Context, tx *db.Tx) (moving.Plan, []moving.Wing, error) {
	plan, err := paralleldb.Plan(ctx, tx)
	if err != nil {
		return plan, nil, err
	}
	latest, err := movingdb.Latest(ctx, tx)
	if err != nil {
		return plan, nil, err
	}
	wings, err := movingdb.Wings(ctx, tx, plan, latest)
	return plan, wings, err
}

func showRun(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	plan, wings, err := survey(ctx, tx)
	if err != nil {
		return nil, err
	}
	recent, err := movingdb.Comparisons(ctx, tx, 0, recentComparisons)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, movingdb.Subject)
	return movingview.Run(plan, wings, recent, events), err
}

func switchWings(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	request := movingdb.SwitchRequest{Switch: moving.Switch{To: moving.OldSystem}}
	title := phrase.Text("Leave to the old system")
	if r.Query("to") == string(moving.Bursar) {
		request.To, title = moving.Bursar, "Switch to Bursar"
	}
	_, wings, err := survey(ctx, tx)
	wings = slices.DeleteFunc(wings, func(w moving.Wing) bool { return w.Name == "" || w.System == request.To })
	fields := ui.Fields{
		ui.ChecksField("wings", "Wings to switch", &request.Wings, ui.OptionsOf(wings, func(w moving.Wing) (string, phrase.Message) { return w.Name, w.Title() })).Optional(),
		ui.CheckField("whole", "The whole institution, with its house accounts", &request.Whole),
		ui.TextField("reason", "Reason", &request.Reason),
	}
	if request.To == moving.Bursar {
		fields = append(fields, ui.NumberField("accepted", "Differences accepted", &request.Accepted).Optional().
			Hint("Leave it empty, unless the wings are to be switched although some differences remain."))
	}
	return page.Form{
		Heading: ui.Heading{Title: title, Back: movingview.Back},
		Fields:  fields,
		Confirm: true,
		Summary: func(summary *ui.Summary) (err error) {
			summary.Facts = []ui.Fact{ui.Message("Switch of system", request.Title()).Strong(), ui.Text("Reason", request.Reason)}
			summary.Warnings, err = movingdb.CheckSwitch(ctx, tx, request)
			return err
		},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := movingdb.RequestSwitch(ctx, tx, key, request)
			return page.Success(reviewview.Path(asked), "A supervisor has been asked to decide."), err
		},
	}, err
}
