package reviewpages

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/phrase"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

const lateAfter = 24 * time.Hour

func (p pages) awaits(tx *db.Tx, heap reviewdb.Heap) bool {
	return !heap.Own && !heap.Shaped && tx.Actor.May(p.desk.Kind(heap.Kind).Permission)
}

func (p pages) countAwaiting(ctx context.Context, tx *db.Tx) (count int, err error) {
	heaps, err := p.desk.Heaps(ctx, tx, tx.Now)
	for _, heap := range heaps {
		if p.awaits(tx, heap) {
			count += heap.Count
		}
	}
	return count, err
}

func (p pages) addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	stranded, err := p.desk.Stranded(ctx, tx)
	if err != nil {
		return err
	}
	if stranded > 0 {
		work.Alarms = append(work.Alarms, reviewview.NoReviewer(phrase.Say("Nobody can review {0|request|requests}.", stranded)))
	}
	heaps, err := p.desk.Heaps(ctx, tx, tx.Now.Add(-lateAfter))
	task := func(what phrase.Message, href string, counts func(reviewdb.Heap) bool) ui.Task {
		sum := ui.Task{What: what, Href: href}
		for _, heap := range heaps {
			if counts(heap) {
				sum.Count, sum.Amount = sum.Count+heap.Count, sum.Amount+heap.Amount
			}
		}
		return sum
	}
	for _, kind := range p.desk {
		work.Awaiting = append(work.Awaiting, task(phrase.Say("To review: {0}", kind.Label), ui.Href("/reviews", "kind", kind.Name),
			func(heap reviewdb.Heap) bool { return heap.Kind == kind.Name && p.awaits(tx, heap) }))
	}
	own := task(phrase.Say("Your requests, still with a reviewer"), "/reviews?own=true", func(heap reviewdb.Heap) bool { return heap.Own })
	if own.Count > 0 {
		work.Requested = append(work.Requested, own)
	}
	work.Late = append(work.Late,
		task(phrase.Say("Reviews waiting for over a day"), "/reviews", func(heap reviewdb.Heap) bool { return heap.Late }))
	return err
}
