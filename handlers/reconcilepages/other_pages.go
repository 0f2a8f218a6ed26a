package reconcilepages

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func addDiscrepanciesToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	open, err := discrepancydb.OpenGroups(ctx, tx)
	if err != nil {
		return err
	}
	task := func(what phrase.Text, filter, value string, chosen func(discrepancy.Group) bool) ui.Task {
		count, gross := open.Sum(func(g discrepancy.Group) bool { return g.Kind != discrepancy.UnidentifiedCredit && chosen(g) }) // addSuspense has those
		return ui.Task{What: phrase.Say(what), Count: count, Amount: gross, Href: ui.Href(reconcileview.QueuePath, filter, value)}
	}
	for _, kind := range discrepancy.Kinds {
		all := task(kind.Label(), "kind", string(kind), func(g discrepancy.Group) bool { return g.Kind == kind })
		if all.Count == 0 {
			continue
		}
		work.Unreconciled = append(work.Unreconciled, all)
		if kind == discrepancy.PaidAfterRefund || kind == discrepancy.PaidTwice {
			work.Alarms = append(work.Alarms, ui.Notice{
				Tone: ui.Bad, Title: phrase.Say("{0}: {1}", kind, all.Amount), Link: ui.Action{Label: "See the discrepancies", Href: all.Href},
			})
		}
	}
	work.Await(tx.Actor, access.Reconcile,
		task("Discrepancies that you own", "owner", tx.Actor.Ref, func(g discrepancy.Group) bool { return g.Owner == tx.Actor.Ref }),
		task("Discrepancies that nobody has taken", "owner", discrepancydb.Nobody, func(g discrepancy.Group) bool { return g.Owner == "" }))
	work.Late = append(work.Late, task("Discrepancies open for over a week", "order", string(discrepancy.Oldest), func(g discrepancy.Group) bool { return g.Late }))
	if err := addSuspense(ctx, tx, work, open); err != nil {
		return err
	}
	return addStandings(ctx, tx, work)
}

// addSuspense gives the credits in suspense one row: as work for one who can do it, and else as what does not reconcile.
func addSuspense(ctx context.Context, tx *db.Tx, work *ui.Work, open discrepancy.Groups) error {
	waiting, err := statementdb.Waiting(ctx, tx, statement.InSuspense)
	if err != nil {
		return err
	}
	task := ui.Task{What: phrase.Say("Credits in suspense"), Count: waiting.Lines, Amount: waiting.Amount, Href: reconcileview.SuspensePath}
	if late, _ := open.Sum(func(g discrepancy.Group) bool { return g.Kind == discrepancy.UnidentifiedCredit && g.Late }); late > 0 {
		task.What = phrase.Say("Credits in suspense, {0} of them for over a week", late)
	}
	if tx.Actor.May(access.Reconcile) {
		work.Awaiting = append(work.Awaiting, task)
	} else {
		work.Unreconciled = append(work.Unreconciled, task)
	}
	return nil
}

func addSureToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	pending, err := reconciledb.SureRequests(ctx, tx)
	if err != nil {
		return err
	}
	task := ui.Task{What: phrase.Say("Sure credits that you can approve together"), Count: len(pending), Href: reconcileview.SureApprovePath}
	for _, asked := range pending {
		task.Amount += asked.Amount
	}
	work.Awaiting = append(work.Awaiting, task)
	return nil
}

func addStandings(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	all, err := standings(ctx, tx)
	if err != nil {
		return err
	}
	var net, gross money.Amount
	overdue := ui.Task{What: phrase.Say("Bank accounts whose statement is overdue"), Href: reconcileview.OverviewPath}
	for _, s := range all {
		net, gross = net+s.Run.Difference, gross+s.Run.Gross
		if s.Overdue {
			overdue.Count++
		}
	}
	difference := ui.Money("Difference from the bank", net).Link(reconcileview.OverviewPath).Flag(gross != 0, ui.Bad)
	if gross != net.Abs() {
		difference = difference.Note(phrase.Say("{0} gross", gross))
	}
	count, amount, err := statementdb.OverdueReceipts(ctx, tx)
	if err != nil {
		return err
	}
	work.Figures = append(work.Figures, difference)
	work.Late = append(work.Late, overdue, ui.Task{
		What: phrase.Say("Expected receipts that have not come"), Count: count, Amount: amount, Href: ui.Href(reconcileview.ReceiptsPath, "state", string(ledger.ReceiptExpected)),
	})
	return nil
}

// maxNamed is how many discrepancies another record's page names.
const maxNamed = 3

func addToTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	open, err := discrepancydb.OpenOnTransaction(ctx, tx, t.ID, maxNamed)
	if err != nil {
		return err
	}
	reconcileview.AddNotices(extras, open)
	return nil
}

func addToAccount(ctx context.Context, tx *db.Tx, account ledger.Account, extras *ui.Extras) error {
	open, err := discrepancydb.OpenOnAccount(ctx, tx, account.ID, maxNamed)
	if err != nil {
		return err
	}
	reconcileview.AddNotices(extras, open)
	return nil
}

func addToLine(ctx context.Context, tx *db.Tx, line statement.Stored, extras *ui.Extras) error {
	open, err := discrepancydb.OpenOnLine(ctx, tx, line.ID, maxNamed)
	if err != nil {
		return err
	}
	reconcileview.AddNotices(extras, open)
	return nil
}

func addToBankAccount(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, extras *ui.Extras) error {
	latest, err := reconciledb.LatestRun(ctx, tx, bank.ID)
	if err != nil {
		return err
	}
	if latest.ID != 0 {
		extras.Panels = append(extras.Panels, reconcileview.LatestRun(latest))
	}
	if s := standing(tx, bank, latest); s.Overdue {
		extras.Notices = append(extras.Notices, s.OverdueNotice())
	}
	return nil
}
