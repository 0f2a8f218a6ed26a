package reviewpages

import (
	"context"

	"bursar/db"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func (p pages) countAwaiting(ctx context.Context, tx *db.Tx) (int, error) {
	groups, err := p.desk.PendingGroups(ctx, tx)
	if err != nil {
		return 0, err
	}
	return groups.Awaiting(p.desk.Decidable(tx.Actor)...).Count, nil
}

func (p pages) addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	groups, stranded, err := p.desk.Survey(ctx, tx)
	if err != nil {
		return err
	}
	work.Alarms = append(work.Alarms, reviewview.Stranded(stranded)...)
	for _, name := range p.desk.Decidable(tx.Actor) {
		work.Awaiting = append(work.Awaiting, reviewview.ToReview(name, p.desk.Kind(name).Label, groups.Awaiting(name)))
	}
	if own := groups.Own(); own.Count > 0 {
		work.Requested = append(work.Requested, reviewview.OwnRequests(own))
	}
	work.Late = append(work.Late, reviewview.LateReviews(groups.Late()))
	return nil
}
