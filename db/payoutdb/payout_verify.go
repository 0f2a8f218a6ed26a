package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Change is a payout whose record was changed or removed outside Bursar.
type Change struct {
	payout.Payout
	Message phrase.Message
	// Harmless means that it was cancelled unsent, which is all that can be done about it.
	Harmless bool
}

const verifiedPerPage = 1000

// Verify checks the seals of the institution's payouts and their attempts, and leaves
// their transactions' to ledgerdb. Run it in db.Read, so that it sees one snapshot.
func Verify(ctx context.Context, tx *db.Tx) ([]Change, error) {
	return VerifyRange(ctx, tx, ledgerdb.Range{})
}

// VerifyRange is Verify for some of them.
func VerifyRange(ctx context.Context, tx *db.Tx, within ledgerdb.Range) (changes []Change, err error) {
	ids, err := db.Values[ref.ID](ctx, tx,
		`select id from transactions where institution_id = $1 and kind = 'payout' and day`+ledgerdb.InRangeSQL, tx.Institution(), within.From, within.Through)
	if err != nil {
		return nil, err
	}
	for page := range slices.Chunk(ids, verifiedPerPage) {
		if len(changes) >= db.MaxFaults {
			break
		}
		transactions, err := ledgerdb.TransactionsWhere(ctx, tx, `t.id = any($2) order by t.id`, db.IDs(page))
		if err != nil {
			return nil, err
		}
		payouts, err := payoutsOf(ctx, tx, transactions)
		if err != nil {
			return nil, err
		}
		changed, err := changedStanding(ctx, tx, page)
		if err != nil {
			return nil, err
		}
		for _, t := range transactions {
			if len(payouts) == 0 || payouts[0].ID != t.ID {
				changes = append(changes, Change{Payout: payout.Payout{Transaction: t}, Message: phrase.Say("The record of payout {0} is gone.", t.ID)})
				continue
			}
			if p := payouts[0]; p.Tampered && !p.Broken {
				changes = append(changes, changeOf(p))
			} else if !p.Broken && slices.Contains(changed, p.ID) {
				changes = append(changes, Change{Payout: p, Message: phrase.Say("Payout {0} and its audit trail disagree on whether it was paid after all.", p.ID)})
			}
			payouts = payouts[1:]
		}
	}
	return changes, nil
}

func changeOf(p payout.Payout) Change {
	if at := slices.IndexFunc(p.Attempts, func(a payout.Attempt) bool { return a.Broken }); at >= 0 {
		return Change{Payout: p, Message: phrase.Say("The seal on attempt {0} of payout {1} is broken.", at+1, p.ID)}
	}
	return Change{
		Payout: p,
		Message: phrase.Say("The seal on payout {0} is broken: its payee, approval or attempts were changed. It now names {1}, {2} {3}.",
			p.ID, p.Payee.Name, p.Payee.Bank, p.Payee.Account),
		Harmless: p.State == ledger.Failed && !slices.ContainsFunc(p.Attempts, func(a payout.Attempt) bool { return !a.SentAt.IsZero() }),
	}
}

// ReportChanges opens a discrepancy for each change that still matters.
func ReportChanges(ctx context.Context, tx *db.Tx, changes []Change) error {
	for _, change := range changes {
		if change.Harmless {
			continue
		}
		if err := openDoubt(ctx, tx, &change.Payout, brokenSeal, change.Message); err != nil {
			return err
		}
	}
	return nil
}
