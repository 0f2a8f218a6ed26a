package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

var coveredByFile = phrase.Say("A statement now covers those days.")

func unreadKey(bank ledger.BankAccountID, from calendar.Day) discrepancy.Key {
	return discrepancy.Key{BankAccount: bank, Kind: discrepancy.StatementGap, Cause: "pull:unread:" + from.String()}
}

// askForFile acts on a pull of which no line could be taken. Unless the trouble may yet pass, it asks
// for a statement of the unread days, and returns how much of them the files show already.
func askForFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, window payout.Window, lasting bool, trouble phrase.Message) (payout.Filed, error) {
	if lasting && window.Order.Recovery && window.NothingUnread() {
		return payout.FiledWholly, moveAnchor(ctx, tx, bank)
	}
	failures, err := db.Value[int](ctx, tx, `update farm_pulls set failed_rounds = failed_rounds + 1 where bank_account_id = $1 returning failed_rounds`, bank)
	if err != nil || !lasting && failures < payout.MaxFailedRounds {
		return payout.NotFiled, err
	}
	days := window.Unread(lasting)
	asked, err := db.One[statement.Period](ctx, tx, `select unread_from, unread_through from farm_pulls where bank_account_id = $1`, bank)
	if err != nil {
		return payout.NotFiled, err
	}
	if asked.From != 0 {
		days = statement.Period{From: asked.From, Through: max(days.Through, asked.From)}
	}
	if filed := window.Filed(days); filed != payout.NotFiled {
		if err := closeUnread(ctx, tx, bank, coveredByFile); err != nil || filed != payout.FiledWholly || !window.Order.Recovery {
			return filed, err
		}
		return filed, moveAnchor(ctx, tx, bank) // to the newest line of the daily pull before it
	}
	if _, err := tx.Exec(ctx, `update farm_pulls set unread_from = $2, unread_through = $3 where bank_account_id = $1`, bank, days.From, days.Through); err != nil {
		return payout.NotFiled, err
	}
	return payout.NotFiled, discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key:     unreadKey(bank, days.From),
		Summary: phrase.Say("{0} Import a statement for {1} to {2}.", trouble, days.From, days.Through),
	})
}

// closeUnread withdraws the request for a file, if there is one.
func closeUnread(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, why phrase.Message) error {
	from, err := db.Value[calendar.Day](ctx, tx, `
		update farm_pulls u set unread_from = null, unread_through = null from farm_pulls was
		where u.bank_account_id = $1 and was.bank_account_id = $1 returning was.unread_from`, bank)
	if err != nil || from == 0 {
		return err
	}
	return discrepancydb.Close(ctx, tx, why, unreadKey(bank, from))
}

// closeFiledUnread withdraws the institution's requests for files that have come.
func closeFiledUnread(ctx context.Context, tx *db.Tx) error {
	requests, err := db.All[struct {
		Bank ledger.BankAccountID
		statement.Period
	}](ctx, tx, `
		select b.id, unread_from, unread_through from farm_pulls u join bank_accounts b on b.id = u.bank_account_id
		where b.institution_id = $1 and unread_from is not null for no key update of u skip locked`, tx.Institution())
	if err != nil {
		return err
	}
	for _, asked := range requests {
		bank, err := ledgerdb.BankAccount(ctx, tx, asked.Bank)
		if err != nil {
			return err
		}
		window, err := readWindow(ctx, tx, bank, payout.Order{}, payout.PullResult{})
		if err != nil {
			return err
		}
		if window.Filed(asked.Period) == payout.NotFiled {
			continue
		}
		if err := closeUnread(ctx, tx, bank.ID, coveredByFile); err != nil {
			return err
		}
	}
	return nil
}
