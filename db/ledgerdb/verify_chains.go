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
	for i, chain := range chains {
		if account := accounts[i]; !chain.Fault.IsZero() {
			report.note(Fault{BankAccount: account.BankAccount, AccountID: account.ID, Account: account.Number, Message: chain.Fault})
		} else if account.Usable() {
			visit(chain.Good)
		}
	}
	return err
}

func followChains(
	ctx context.Context, tx *db.Tx, report *Report, accounts []ledger.Account, known map[ledger.AccountID]ledger.Mark,
) ([]*ledger.Chain, error) {
	restarts, err := lastRestarts(ctx, tx, idsOf(accounts))
	if err != nil {
		return nil, err
	}
	chains := db.Map(accounts, func(a ledger.Account) *ledger.Chain { return ledger.NewChain(a, known[a.ID], restarts[a.ID]) })
	spans := db.Map(chains, func(c *ledger.Chain) Span {
		return Span{Account: c.Good.Account, After: c.Last, Through: math.MaxInt64}
	})
	err = eachEntry(ctx, tx, spans, func(span int, entry ledger.Entry, sealed []byte) {
		report.Entries++
		chains[span].Follow(entry, sealed, tx.Keys)
	})
	if err != nil {
		return nil, err
	}
	for i, chain := range chains {
		chain.End(accounts[i])
	}
	return chains, nil
}

// Span is a stretch of one account's entries.
type Span struct {
	Account        ledger.AccountID
	After, Through int64
	// Head is the hash of entry After.
	Head []byte
}

// HashSpans returns the hash that each span's entries lead to. It uses no key. Each
// account may have one span.
func HashSpans(ctx context.Context, tx *db.Tx, spans []Span) ([][]byte, error) {
	heads := db.Map(spans, func(span Span) []byte { return span.Head })
	return heads, eachEntry(ctx, tx, spans, func(span int, entry ledger.Entry, _ []byte) { heads[span] = entry.Link(heads[span]) })
}

// eachEntry streams the spans' entries, those of each span in their order.
func eachEntry(ctx context.Context, tx *db.Tx, spans []Span, visit func(span int, entry ledger.Entry, sealed []byte)) error {
	rows, err := tx.Query(ctx, `
		select e.* from unnest($1::bigint[], $2::bigint[], $3::bigint[]) span (account, after, through),
		lateral (`+selectEntries+`e.account_id = span.account and e.seq > span.after and e.seq <= span.through order by e.seq offset 0) e`,
		db.Map(spans, func(s Span) int64 { return int64(s.Account) }),
		db.Map(spans, func(s Span) int64 { return s.After }), db.Map(spans, func(s Span) int64 { return s.Through }))
	if err != nil {
		return err
	}
	var (
		entry  ledger.Entry
		sealed []byte
		at     int
	)
	_, err = pgx.ForEachRow(rows, entryFields(&entry, &sealed), func() error {
		// A lateral join returns its rows span by span.
		for spans[at].Account != entry.Account {
			at++
		}
		visit(at, entry, sealed)
		return nil
	})
	return err
}
