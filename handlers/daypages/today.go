package daypages

import (
	"context"
	"net/http"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/ui"
)

func registerToday(router *page.Router) {
	router.Handle("/", access.UseOwnLogin, func(r *page.Request) error { return showToday(router, r) }, http.MethodGet)
	router.Get(dayview.BureauPath, access.ReadInstitutions, showBureau(router))
}

func showToday(router *page.Router, r *page.Request) error {
	if r.Actor.May(access.ReadInstitutions) {
		return r.Redirect(dayview.BureauPath)
	}
	ctx := r.Context()
	r.StartFrame()
	waitForCourse := page.Beside(r, func(tx *db.Tx) (ui.Work, error) { return course(ctx, tx) })
	var (
		today calendar.Day
		work  ui.Work
	)
	err := router.DB.Read(ctx, r.Actor, func(tx *db.Tx) (err error) {
		today = tx.Day
		work, err = router.Work(ctx, tx)
		return err
	})
	if err != nil {
		return err
	}
	more, err := waitForCourse()
	if err != nil {
		return err
	}
	work.Figures, work.Panels = append(work.Figures, more.Figures...), append(work.Panels, more.Panels...)
	return r.Render(http.StatusOK, dayview.Today(today, work))
}

// course is the day's money in and out, and the month's charts.
func course(ctx context.Context, tx *db.Tx) (ui.Work, error) {
	if !tx.Actor.May(access.ReadBooks) {
		return ui.Work{}, nil
	}
	moved, err := daydb.Movement(ctx, tx)
	if err != nil {
		return ui.Work{}, err
	}
	trends, err := daydb.Trends(ctx, tx)
	if err != nil {
		return ui.Work{}, err
	}
	return ui.Work{Figures: dayview.Movement(tx.Day, moved), Panels: dayview.Trends(trends)}, nil
}
