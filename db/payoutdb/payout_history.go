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
	renames, err := db.All[struct {
		At      time.Time
		Message phrase.Message
	}](ctx, tx, `
		select at, message::json from audit_records
		where institution_id = $1 and subject = $2 and action = 'account.renamed' and at > $3 order by id desc limit $4`,
		tx.Institution(), ledgerdb.AboutAccount(account), tx.Now.AddDate(0, 0, -renameDays), maxRenames)
	if err != nil {
		return err
	}
	for _, rename := range renames {
		proposal.Warnings = append(proposal.Warnings,
			phrase.Say("The prisoner’s name changed on {0}. {1}", rename.At.In(tx.Zone).Format(time.DateOnly), rename.Message))
	}
	return nil
}
