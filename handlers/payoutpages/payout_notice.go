package payoutpages

import (
	"context"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func addNoticesToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	notices, err := payoutdb.Notices(ctx, tx)
	if err != nil {
		return err
	}
	if len(notices) > 0 {
		work.Alarms = append(work.Alarms, payoutview.Notices(notices))
	}
	return nil
}

func dismissNotice(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Success("/", "The notice is dismissed."), payoutdb.DismissNotice(ctx, tx, r.ID("id"))
}
