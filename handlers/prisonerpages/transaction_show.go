package prisonerpages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
)

func showTransaction(ctx context.Context, tx *db.Tx, r *page.Request) (_ templ.Component, err error) {
	var d prisonerview.TransactionDetail
	if d.Transaction, err = ledgerdb.Transaction(ctx, tx, r.ID("id")); err != nil {
		return nil, err
	}
	signed, err := ledgerdb.Signed(ctx, tx, d.Transaction)
	if err != nil {
		return nil, err
	}
	d.Transaction = signed[0]
	if d.Accounts, err = ledgerdb.AccountsByID(ctx, tx, d.Account, d.From, d.To); err != nil {
		return nil, err
	}
	if d.Entries, err = ledgerdb.EntriesOf(ctx, tx, d.ID); err != nil {
		return nil, err
	}
	if d.Followers, err = ledgerdb.Followers(ctx, tx, d.ID); err != nil {
		return nil, err
	}
	if d.Events, err = page.Timeline(ctx, tx, ledgerdb.AboutTransaction(d.ID)); err != nil {
		return nil, err
	}
	reviews, err := reviewdb.Of(ctx, tx, ledgerdb.AboutTransaction(d.ID))
	if err != nil {
		return nil, err
	}
	d.Pending = slices.DeleteFunc(reviews, func(r review.Review) bool { return r.State != review.Pending })
	d.Extras, err = page.Extras(ctx, tx, r, d.Transaction)
	if err != nil {
		return nil, err
	}
	return prisonerview.TransactionPage(d), nil
}
