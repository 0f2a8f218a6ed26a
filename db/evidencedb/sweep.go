package evidencedb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/institutiondb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Sweep verifies all of history, which Take does not look at again, and stops what
// it finds changed. The audit trail keeps the result.
func Sweep(ctx context.Context, d *db.DB, folder Folder) error {
	signed, err := Verify(ctx, d, folder)
	if err != nil {
		return err
	}
	if signed.Behind {
		signed.Faults = nil // a restore differs everywhere, and has its own way back
	}
	return institutiondb.Each(ctx, d, func(institution institutiondb.Institution) error {
		system := access.System(institution.ID)
		report, err := db.Read(ctx, d, system, func(tx *db.Tx) (ledgerdb.Report, error) { return ledgerdb.Verify(ctx, tx, signed.Sound) })
		lines, linesErr := db.Read(ctx, d, system, func(tx *db.Tx) ([]ledgerdb.Fault, error) { return statementdb.Verify(ctx, tx) })
		ours, oursErr := db.Read(ctx, d, system, func(tx *db.Tx) ([]ledgerdb.Fault, error) { return withoutOthers(ctx, tx, signed.Faults) })
		faults := slices.Concat(report.Faults, lines, ours)
		err = errors.Join(err, linesErr, oursErr, Quarantine(ctx, d, system, faults))
		payouts, payoutsErr := sweepPayouts(ctx, d, system)
		var records []phrase.Message
		recordsErr := watch(ctx, d, system, func(ctx context.Context, tx *db.Tx) (_ []phrase.Message, err error) {
			records, err = VerifyRecords(ctx, tx)
			return records, err
		})
		if err = errors.Join(err, payoutsErr, recordsErr); err != nil || signed.Behind {
			return err
		}
		return noteSweep(ctx, d, system, report, len(faults)+payouts+len(records))
	})
}

// withoutOthers leaves out the faults in other institutions' accounts. Those of the
// checkpoints themselves, or of an account that is gone, concern every institution.
func withoutOthers(ctx context.Context, tx *db.Tx, faults []ledgerdb.Fault) ([]ledgerdb.Fault, error) {
	ids := db.Map(faults, func(fault ledgerdb.Fault) int64 { return int64(fault.AccountID) })
	others, err := db.Values[ledger.AccountID](ctx, tx, `select id from accounts where institution_id <> $1 and id = any($2)`, tx.Institution(), ids)
	return slices.DeleteFunc(slices.Clone(faults), func(fault ledgerdb.Fault) bool { return slices.Contains(others, fault.AccountID) }), err
}

// sweepPayouts counts the changed payouts that verify calls faults.
func sweepPayouts(ctx context.Context, d *db.DB, actor access.Actor) (faults int, _ error) {
	changes, err := db.Read(ctx, d, actor, func(tx *db.Tx) ([]payoutdb.Change, error) { return payoutdb.Verify(ctx, tx) })
	if err != nil || len(changes) == 0 {
		return 0, err
	}
	for _, change := range changes {
		if !change.Harmless {
			faults++
		}
	}
	return faults, d.Write(ctx, actor, func(tx *db.Tx) error { return payoutdb.Report(ctx, tx, changes) })
}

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
			return stop(ctx, tx, id, evidence)
		})
		// An account that is not found is another institution's, or is gone and is
		// reported as such.
		if err != nil && !errors.Is(err, db.ErrNotFound) {
			return err
		}
	}
	return nil
}

func stop(ctx context.Context, tx *db.Tx, id ledger.AccountID, evidence []phrase.Fact) error {
	account, err := ledgerdb.Account(ctx, tx, id)
	if err != nil {
		return err
	}
	key := brokenSeal(account)
	// The first evidence says what was changed; later sweeps see only that it is stopped.
	open, err := discrepancydb.Where(ctx, tx, `(d.bank_account_id, d.kind, d.cause) = ($2, $3, $4) and d.closed_at is null`, key.BankAccount, key.Kind, key.Cause)
	if err == nil && len(open) == 0 {
		err = discrepancydb.Open(ctx, tx, discrepancy.Finding{
			Key: key, Account: id, Evidence: evidence,
			Summary: phrase.Say("{0} was changed outside Bursar, and is stopped.", account.Title()),
		})
	}
	if err != nil {
		return err
	}
	return ledgerdb.Stop(ctx, tx, id, evidence[0].Value)
}

func brokenSeal(account ledger.Account) discrepancy.Key {
	return discrepancy.Key{BankAccount: account.BankAccount, Kind: discrepancy.BrokenSeal, Cause: string(ledgerdb.AboutAccount(account.ID))}
}

func reportTrail(ctx context.Context, tx *db.Tx, evidence []phrase.Fact) error {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil || len(banks) == 0 {
		return err
	}
	// New damage is a new discrepancy, even where the old has been ruled on.
	cause := "trail:" + tx.DerivedID("trail", fmt.Sprint(evidence)).String()
	return discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key:     discrepancy.Key{BankAccount: banks[0].ID, Kind: discrepancy.BrokenSeal, Cause: cause},
		Summary: phrase.Say("Records that belong to no one account were changed outside Bursar."), Evidence: evidence,
	})
}
