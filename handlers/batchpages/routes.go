// Package batchpages serves batches of wages, allowances, charges and adjustments.
package batchpages

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/domain/access"
	"bursar/domain/batch"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/batchview"
	"bursar/views/ui"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Get("/batches", access.ReadBooks, list)
	router.Form("/batches/new", access.PostBatches, upload).Limit(batch.MaxBytes)
	lists.Register(router)
	router.Get("/batches/template", access.PostBatches, template)
	router.Get("/batches/:id", access.ReadBooks, show)
	router.Get("/batches/:id/rejects", access.ReadBooks, rejects)
	router.Post("/batches/:id/check", access.PostBatches, recheck)
	router.Post("/batches/:id/put-back", access.PostBatches, putBack)
	router.Form("/batches/:id/leave-out", access.PostBatches, leaveOut)
	router.Form("/batches/:id/confirm", access.PostBatches, confirmRepeats)
	router.Form("/batches/:id/control", access.PostBatches, correctControl)
	router.Form("/batches/:id/fund", access.PostBatches, expectFunding)
	router.Form("/batches/:id/discard", access.PostBatches, discard)
	router.Form("/batches/:id/submit", access.PostBatches, submit)
	router.Form("/batches/:id/reverse", access.Reverse, reverse)

	router.Today(access.PostBatches, addToToday)
	page.Extend(router, access.ReadBooks, addToTransaction)
}

func addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	const most = 1000
	drafts, err := batchdb.List(ctx, tx, batchdb.Filter{State: batch.Draft}, 0, most)
	task := ui.Task{What: phrase.Say("Batches not yet sent for review"), Count: len(drafts), Href: ui.Href("/batches", "state", string(batch.Draft))}
	for _, draft := range drafts {
		task.Amount += draft.Good.Total.Abs()
	}
	work.Awaiting = append(work.Awaiting, task)
	work.Shortcuts = append(work.Shortcuts, ui.Action{Label: "New batch", Href: "/batches/new"})
	return err
}

func addToTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	if t.Batch.IsZero() {
		return nil
	}
	b, err := batchdb.Get(ctx, tx, t.Batch)
	if errors.Is(err, db.ErrNotFound) { // another area's grouping, such as cash that was banked together
		return nil
	} else if err != nil {
		return err
	}
	extras.Facts = append(extras.Facts, ui.Text("Batch", b.Title).Link(batchview.Path(b.ID)))
	items, err := batchdb.ItemsOf(ctx, tx, b, t)
	if len(items) > 0 {
		extras.Panels = append(extras.Panels, ui.CardOf(batchview.Items.Title, batchview.Items.Of(items)))
	}
	return err
}
