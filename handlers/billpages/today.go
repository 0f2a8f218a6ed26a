package billpages

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/views/billview"
	"bursar/views/ui"
)

func countRequests(ctx context.Context, tx *db.Tx) (int, error) {
	backlog, err := billdb.GetBacklog(ctx, tx)
	return backlog.Requests.Count, err
}

func addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	backlog, err := billdb.GetBacklog(ctx, tx)
	if err != nil {
		return err
	}
	parked, err := billdb.CountParked(ctx, tx)
	if err != nil {
		return err
	}
	link, err := billdb.GetLink(ctx, tx)
	if refusal, ok := fault.As(err); ok {
		work.Alarms = append(work.Alarms, ui.Notice{Tone: ui.Warn, Title: refusal.Message})
	} else if err != nil {
		return err
	}
	if link.Failure != "" {
		work.Alarms = append(work.Alarms, billview.LinkNotice(link))
	}
	task := func(what phrase.Text, heap billdb.Tally, href string) ui.Task {
		return ui.Task{What: phrase.Say(what), Count: heap.Count, Amount: heap.Amount, Href: href}
	}
	work.Await(tx.Actor, access.HandleBills,
		task("Requests to sign for bills", backlog.Requests, billview.ToInbox.Href),
		task("Bill businesses to follow at the portal", backlog.AtPortal, "/bill-businesses?state=underway"),
		task("Parked messages from the bill exchange", billdb.Tally{Count: parked}, parkedMessages))
	work.Late = append(work.Late,
		task("Bills that we signed to pay, with no payout", backlog.Owing, "/bill-businesses?owing=true"),
		task("Bill businesses unconfirmed after an hour", backlog.Silent, "/bill-businesses?state=underway"))
	return addReminders(ctx, tx, work)
}

func addReminders(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	today := billdb.Today(tx)
	soon := today + bill.ReminderDays
	var coming []ui.Task
	for _, reminder := range []struct {
		list   *[]ui.Task
		what   phrase.Text
		filter billdb.PieceFilter
	}{
		{&coming, "Bills that mature within 7 days", billdb.PieceFilter{Side: bill.Receivable, MaturesFrom: today, MaturesTo: soon}},
		{&coming, "Bills that we must pay within 7 days", billdb.PieceFilter{Side: bill.Payable, MaturesFrom: today, MaturesTo: soon}},
		{&work.Late, "Matured bills not yet collected", billdb.PieceFilter{Side: bill.Receivable, MaturesTo: today - 1}},
		{&work.Late, "Matured bills held as security", billdb.PieceFilter{Side: bill.Security, MaturesTo: today - 1}},
		{&work.Late, "Matured bills that we have not paid", billdb.PieceFilter{Side: bill.Payable, MaturesTo: today - 1}},
	} {
		filter := reminder.filter
		filter.Stock = bill.InStock
		total, err := billdb.SumPieces(ctx, tx, filter)
		if err != nil {
			return err
		}
		*reminder.list = append(*reminder.list, ui.Task{
			What: phrase.Say(reminder.what), Count: total.Count, Amount: total.Amount,
			Href: ui.Href("/bills", "side", string(filter.Side), "from", filter.MaturesFrom.String(), "to", filter.MaturesTo.String()),
		})
	}
	work.Await(tx.Actor, access.HandleBills, coming...)
	return nil
}
