package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/handlers/prisonerpages"
	"bursar/views/payoutview"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func extendAccount(_ context.Context, _ *db.Tx, account ledger.Account, extras *ui.Extras) error {
	start := payoutview.New(account.Number)
	start.Hidden = account.Status != ledger.Active || !account.Usable()
	extras.Actions = append(extras.Actions, start)
	extras.Tabs = append(extras.Tabs, ui.Tab{Label: "Saved payees", Href: prisonerview.AccountPath(account, "payees")})
	return nil
}

func listPayees(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	frame, err := prisonerpages.AccountFrame(ctx, tx, r)
	if err != nil {
		return nil, err
	}
	return page.List[payout.SavedPayee]{
		Heading: frame.Heading(),
		Above:   frame.Top(),
		Table:   payoutview.Payees(frame.Account, true),
		Fetch:   func(page.Cursor, int) ([]payout.SavedPayee, error) { return payoutdb.Payees(ctx, tx, frame.Account.ID) },
	}.Show(ctx, tx, r)
}

func removePayee(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	account, err := ledgerdb.AccountByNumber(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(prisonerview.AccountPath(account, "payees"), "The payee is removed."), payoutdb.RemovePayee(ctx, tx, account.ID, r.Int("id"))
}
