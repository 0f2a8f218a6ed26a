package discrepancydb

import (
	"context"
	"errors"
	"fmt"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Quarantine stops the institution's accounts that have faults, and opens a
// discrepancy for each. Faults of no account share one.
func Quarantine(ctx context.Context, d *db.DB, actor access.Actor, faults []ledgerdb.Fault) error {
	byAccount := map[ledger.AccountID][]phrase.Fact{}
	for _, fault := range faults {
		byAccount[fault.AccountID] = append(byAccount[fault.AccountID], phrase.Is("Fault", fault.Message))
	}
	for id, evidence := range byAccount {
		err := d.Write(ctx, actor, func(tx *db.Tx) error {
			if id == 0 {
				return reportTrail(ctx, tx, evidence)
			}
			return stopAccount(ctx, tx, id, evidence)
		})
		// An account that is not found is another institution's, or is gone and is
		// reported as such.
		if err != nil && !errors.Is(err, db.ErrNotFound) {
			return err
		}
	}
	return nil
}

func stopAccount(ctx context.Context, tx *db.Tx, id ledger.AccountID, evidence []phrase.Fact) error {
	account, err := ledgerdb.Account(ctx, tx, id)
	if err != nil {
		return err
	}
	key := BrokenSeal(account)
	// The first evidence says what was changed; later sweeps see only that it is stopped.
	open, err := Where(ctx, tx, `(d.bank_account_id, d.kind, d.cause) = ($2, $3, $4) and d.closed_at is null`, key.BankAccount, key.Kind, key.Cause)
	if err != nil {
		return err
	}
	if len(open) == 0 {
		finding := discrepancy.Finding{Key: key, Account: id, Evidence: evidence, Summary: phrase.Say("{0} was changed outside Bursar, and is stopped.", account.Title())}
		if err := Open(ctx, tx, finding); err != nil {
			return err
		}
	}
	return ledgerdb.Stop(ctx, tx, id, evidence[0].Value)
}

// BrokenSeal is the key of the discrepancy about a stopped account.
func BrokenSeal(account ledger.Account) discrepancy.Key {
	return discrepancy.Key{BankAccount: account.BankAccount, Kind: discrepancy.BrokenSeal, Cause: string(ledgerdb.AboutAccount(account.ID))}
}

func reportTrail(ctx context.Context, tx *db.Tx, evidence []phrase.Fact) error {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil || len(banks) == 0 {
		return err
	}
	// New damage is a new discrepancy, even where the old has been ruled on.
	cause := "trail:" + tx.DerivedID("trail", fmt.Sprint(evidence)).String()
	return Open(ctx, tx, discrepancy.Finding{
		Key:     discrepancy.Key{BankAccount: banks[0].ID, Kind: discrepancy.BrokenSeal, Cause: cause},
		Summary: phrase.Say("Records that belong to no one account were changed outside Bursar."), Evidence: evidence,
	})
}
