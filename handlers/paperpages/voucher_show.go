package paperpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/paper"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/paperview"
	"bursar/views/ui"
)

func showVoucher(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var digits string
	return page.Documents{
		Heading: heading("Voucher"),
		Filters: ui.Fields{ui.CodeField("transaction", "Transaction", &digits)},
		Make: func() ([]ui.Document, error) {
			if digits == "" {
				return nil, nil
			}
			t, err := ledgerdb.FindTransaction(ctx, tx, digits)
			if err != nil {
				return nil, fault.On("transaction", err)
			}
			made, err := voucher(ctx, tx, t)
			return []ui.Document{made}, err
		},
	}.Show(ctx, tx, r)
}

func voucher(ctx context.Context, tx *db.Tx, t ledger.Transaction) (ui.Document, error) {
	account, err := ledgerdb.Account(ctx, tx, t.Account)
	if err != nil {
		return ui.Document{}, err
	}
	entries, err := ledgerdb.EntriesOf(ctx, tx, t.ID)
	if err != nil {
		return ui.Document{}, err
	}
	// A later review of the same transaction, such as its reversal's, approved something else.
	reviews, err := reviewdb.Of(ctx, tx, ledgerdb.AboutTransaction(t.ID))
	var reviewer string
	for _, one := range reviews {
		if one.State == review.Approved && one.MadeAt.Equal(t.CreatedAt) {
			reviewer = one.Decider
		}
	}
	return paperview.Voucher(tx.Currency, ledger.ListedTransaction{Transaction: t, About: account}, paper.VoucherLines(entries), reviewer), err
}
