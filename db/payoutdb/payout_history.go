package payoutdb

import (
	"context"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// A review shows at most so many renames, of so many days back.
const (
	maxRenames = 10
	renameDays = 90
)

// AddHistory adds to a request to pay out of an account what went before it. Whoever
// saved one of its payees has shaped it, and a new name can make a stranger look like family.
func AddHistory(ctx context.Context, tx *db.Tx, proposal *reviewdb.Proposal, account ledger.AccountID, payees ...payout.Payee) error {
	saved, err := Payees(ctx, tx, account)
	if err != nil {
		return err
	}
	for _, known := range saved {
		if slices.Contains(payees, known.Payee) {
			proposal.Shapers = append(proposal.Shapers, known.SavedBy)
		}
	}
	renames, err := renamesOf(ctx, tx, []ledger.AccountID{account})
	proposal.Warnings = append(proposal.Warnings, renames[ledgerdb.AboutAccount(account)]...)
	return err
}

// renamesOf warns of the latest changes of each prisoner's name.
func renamesOf(ctx context.Context, tx *db.Tx, accounts []ledger.AccountID) (map[db.Subject][]phrase.Message, error) {
	renames, err := db.All[struct {
		Subject db.Subject
		At      time.Time
		Message phrase.Message
	}](ctx, tx, `
		select subject, at, message::json from audit_records
		where institution_id = $1 and subject = any($2) and action = 'account.renamed' and at > $3 order by id desc`,
		tx.Institution(), db.Map(accounts, ledgerdb.AboutAccount), tx.Now.AddDate(0, 0, -renameDays))
	if err != nil {
		return nil, err
	}
	warnings := map[db.Subject][]phrase.Message{}
	for _, rename := range renames {
		if len(warnings[rename.Subject]) < maxRenames {
			warnings[rename.Subject] = append(warnings[rename.Subject],
				phrase.Say("The prisoner’s name changed on {0}. {1}", rename.At.In(tx.Zone).Format(time.DateOnly), rename.Message))
		}
	}
	return warnings, nil
}

// Histories returns the latest payouts of each account.
func Histories(ctx context.Context, tx *db.Tx, accounts ...ledger.AccountID) (map[ledger.AccountID]payout.History, error) {
	rows, err := db.Collect(ctx, tx, pastRows.Scan, selectHistories, tx.Institution(), accounts, payout.MaxHistory)
	if err != nil {
		return nil, err
	}
	histories := map[ledger.AccountID]payout.History{}
	for _, row := range rows {
		histories[row.account] = append(histories[row.account], row.Past)
	}
	return histories, nil
}

type pastRow struct {
	payout.Past
	account ledger.AccountID
}

var pastRows = db.Row[pastRow](func(r *pastRow) db.Fields {
	return db.Fields{
		db.Into(`t.account_id`, &r.account), db.Into(`t.id`, &r.ID), db.Into(`t.day`, &r.Day), db.Into(`t.amount`, &r.Amount),
		db.Into(ledgerdb.OutcomeSQL, &r.State), db.Into(`p.approved`, &r.Approved),
		db.Into(`p.to_bank`, &r.Payee.Bank), db.Into(`p.to_account`, &r.Payee.Account), db.Into(`p.to_name`, &r.Payee.Name),
	}
})

var selectHistories = `select ` + pastRows.SQL() + ` from (select distinct unnest($2::bigint[])) payer (id), lateral (
		select * from transactions where account_id = payer.id and kind = 'payout' order by no desc limit $3) t, lateral (
		select * from payouts where id = t.id and institution_id = $1 limit 1) p
	order by t.no desc`

// troubledPayouts returns the payouts awaiting review whose payer has payout.PayerWarnings.
func troubledPayouts(ctx context.Context, tx *db.Tx) ([]db.Subject, error) {
	ids, err := db.Values[ref.ID](ctx, tx, `
		select t.id from transactions t join payouts p using (id)
		where t.institution_id = $1 and t.kind = 'payout' and not p.approved and t.state <> 'failed' and t.account_id = any(array(
			select id from accounts where institution_id = $1 and (status <> 'active' or stopped)
			union select account_id from holds where open and reason = $2))`, tx.Institution(), ledger.HoldDebt)
	return db.Map(ids, About), err
}
