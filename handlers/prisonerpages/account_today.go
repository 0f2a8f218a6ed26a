package prisonerpages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// unknownShown is how many payouts the warning of unknown outcomes names.
const unknownShown = 3

func addAccountsToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	prisoners, err := ledgerdb.TotalAccounts(ctx, tx, ledgerdb.AccountFilter{})
	if err != nil {
		return err
	}
	debt, err := ledgerdb.DebtToPool(ctx, tx)
	if err != nil {
		return err
	}
	backlogs, err := ledgerdb.Backlogs(ctx, tx)
	if err != nil {
		return err
	}
	var (
		inTransit  money.Amount
		allUnknown int
	)
	for _, backlog := range backlogs {
		if backlog.State.InTransit() {
			inTransit += backlog.Amount
		}
		if backlog.State == ledger.Timeout {
			allUnknown += backlog.Count
		}
		if what, late := lateStates[backlog.State]; late {
			work.Late = append(work.Late, ui.Task{
				What: phrase.Say(what), Count: backlog.Count, Amount: backlog.Amount, Href: ui.Href("/transactions", "state", string(backlog.State)),
			})
		}
	}
	work.Shortcuts = append(work.Shortcuts, ui.Action{Label: "New purchase", Href: "/purchases/new", Needs: access.Purchase})
	work.Figures = append(work.Figures,
		ui.Money("Prisoners’ money", prisoners.Book).Link("/accounts"),
		ui.Money("Frozen", prisoners.Frozen).Link("/accounts?frozen=true"),
		ui.Money("In transit", inTransit),
		ui.Money("The institution’s debt to the pool", debt).Flag(debt > 0, ui.Warn).Link("/bank-accounts"))

	if allUnknown == 0 {
		return nil
	}
	unknown, err := ledgerdb.ListTransactions(ctx, tx, ledgerdb.TransactionFilter{State: ledger.Timeout}, db.Page{Limit: unknownShown})
	if err != nil {
		return err
	}
	work.Alarms = append(work.Alarms, prisonerview.UnknownOutcomes(unknown, allUnknown, ui.Href("/transactions", "state", string(ledger.Timeout))))
	return nil
}

var lateStates = map[ledger.State]phrase.Text{
	ledger.Timeout: "Payouts whose outcome is unknown",
	ledger.Created: "Transactions waiting for funds",
}
