package prisonerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// recentMonths is where the list starts unless asked, so that a filter which
// matches little does not read all of history.
const recentMonths = 3

func listTransactions(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter ledgerdb.TransactionFilter
	if state := ledger.State(r.Query("state")); state == "" || state.Ended() {
		filter.From = tx.Day.AddMonths(-recentMonths)
	}
	list := transactionList(ctx, tx, r, filter)
	list.Heading = ui.Heading{Title: "Transactions"}
	return list.Show(ctx, tx, r)
}

func transactionList(ctx context.Context, tx *db.Tx, r *page.Request, filter ledgerdb.TransactionFilter) page.List[ledger.ListedTransaction] {
	return page.List[ledger.ListedTransaction]{
		Filters: ui.Fields{
			ui.DayField("from", "From", &filter.From),
			ui.DayField("to", "To", &filter.To),
			ui.SelectField("kind", "Kind", &filter.Kind, ui.Options(ledger.Kinds...)),
			ui.SelectField("state", "State", &filter.State, ui.Options(ledger.States...)),
			ui.MoneyField("amount", "Amount", &filter.Amount),
			ui.TextField("words", "Particulars", &filter.Words),
		},
		Table: prisonerview.Transactions(prisonerview.TransactionColumns{Account: filter.Account == 0, Total: r.Query("kind") != ""}),
		Fetch: func(after page.Cursor, limit int) ([]ledger.ListedTransaction, error) {
			last, _ := ref.Parse(string(after)) // zero on the first page
			return ledgerdb.ListTransactions(ctx, tx, filter, last, limit)
		},
		Cursor: func(t ledger.ListedTransaction) page.Cursor { return page.Cursor(t.ID.String()) },
	}
}
