package sitepages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func pullStatement(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success("/channels", payoutview.Asking(r.InPlace())), payoutdb.RequestPull(ctx, tx, bank.ID)
}

func extendBankAccount(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, extras *ui.Extras) error {
	channels, err := payoutdb.Channels(ctx, tx, payout.ByFarm)
	if err != nil {
		return err
	}
	for _, channel := range channels {
		if channel.Code == bank.Channel {
			extras.Actions = append(extras.Actions, payoutview.PullAction(bank.Number))
		}
	}
	return nil
}
