package ledgerdb

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
)

func verifyChains(
	ctx context.Context, tx *db.Tx, report *Report, accounts []ledger.Account,
	known map[ledger.AccountID]ledger.Mark, visit func(ledger.Mark),
) error {
	chains, err := followChains(ctx, tx, report, accounts, known)
	if err != nil {
		return err
	}
	for i, chain := range chains {
		if account := accounts[i]; !chain.Fault.IsZero() {
			report.note(Fault{BankAccount: account.BankAccount, AccountID: account.ID, Account: account.Number, Message: chain.Fault})
		} else if account.Usable() {
			visit(chain.Good)
		}
	}
	return nil
}

func followChains(
	ctx context.Context, tx *db.Tx, report *Report, accounts []ledger.Account, known map[ledger.AccountID]ledger.Mark,
) ([]*ledger.Chain, error) {
	restarts, err := lastRestarts(ctx, tx, idsOf(accounts))
	if err != nil {
		return nil, err
	}
	chains := db.Map(accounts, func(a ledger.Account) *ledger.Chain { return ledger.NewChain(a, known[a.ID], restarts[a.ID]) })
	for _, chain := range chains {
		report.Entries += chain.Last
	}
	read, err := Follow(ctx, tx, db.Map(chains, func(c *ledger.Chain) Span { return Span{Chain: c, Through: math.MaxInt64} }))
	if err != nil {
		return nil, err
	}
	report.Entries += read
	for i, chain := range chains {
		chain.End(accounts[i])
	}
	return chains, nil
}

// Span is an account's entries from where its chain stands, through the one with a number.
type Span struct {
	Chain   *ledger.Chain
	Through int64
}

// Follow streams each span's entries into its chain, and counts them. Each account may have one span.
func Follow(ctx context.Context, tx *db.Tx, spans []Span) (int64, error) {
	accounts := db.Map(spans, func(s Span) int64 { return int64(s.Chain.Good.Account) })
	rows, err := tx.Query(ctx, `
		select e.* from unnest($1::bigint[], $2::bigint[], $3::bigint[]) span (account, after, through),
		lateral (`+selectEntries+`e.account_id = span.account and e.seq > span.after and e.seq <= span.through order by e.seq offset 0) e`,
		accounts, db.Map(spans, func(s Span) int64 { return s.Chain.Last }), db.Map(spans, func(s Span) int64 { return s.Through }))
	if err != nil {
		return 0, err
	}
	var (
		entry  ledger.Entry
		sealed []byte
		at     int
	)
	tag, err := pgx.ForEachRow(rows, entryFields(&entry, &sealed).Targets(), func() error {
		// A lateral join returns its rows span by span.
		for accounts[at] != int64(entry.Account) {
			at++
		}
		spans[at].Chain.Follow(entry, sealed, tx.Keys)
		return nil
	})
	return tag.RowsAffected(), err
}
