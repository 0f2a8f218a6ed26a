package reconciledb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// maxRecallable bounds the deposits of one amount that a debit is weighed against, newest first.
const maxRecallable = 2000

// holdUnclaimed holds the lines that no rule has taken.
func (w *work) holdUnclaimed(ctx context.Context, lines []statement.Stored) error {
	for i, line := range lines {
		finding := reconcile.Unclaimed(line)
		if len(lines)-i <= reconcile.MaxCandidates { // each costs a search, so only the newest get one
			deposits, err := w.recallable(ctx, line)
			if err != nil {
				return err
			}
			finding = reconcile.Recalled(finding, line, deposits)
		}
		w.held = append(w.held, finding)
	}
	return nil
}

// recallable loads the deposits that a debit could be the bank's reversal of.
func (w *work) recallable(ctx context.Context, debit statement.Stored) ([]reconcile.Credited, error) {
	if !(&reconcile.Line{Stored: debit}).MayRecall() {
		return nil, nil
	}
	lines, err := statementdb.LinesWhere(ctx, w.tx, `l.bank_account_id = $2 and l.booked_on between $3 and $4 and l.amount = $5
		and l.status in ('deposit', 'suspense', 'assigned') order by l.booked_on desc, l.position desc limit $6`,
		w.bank.ID, debit.BookedOn-reconcile.RecallDays, debit.BookedOn, -debit.Amount, maxRecallable)
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	links, err := statementdb.LinksWhere(ctx, w.tx, `k.line_id = any($2)`, db.Map(lines, func(line statement.Stored) int64 { return line.ID }))
	if err != nil {
		return nil, err
	}
	lineOf := map[ref.ID]statement.Stored{}
	for _, link := range links {
		lineOf[link.Transaction] = lines[slices.IndexFunc(lines, func(line statement.Stored) bool { return line.ID == link.Line })]
	}
	posted, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.id = any($2) and t.kind = 'deposit' order by t.no desc`, db.IDs(slices.Collect(maps.Keys(lineOf))))
	return db.Map(posted, func(t ledger.Transaction) reconcile.Credited {
		return reconcile.Credited{Transaction: t, Line: lineOf[t.ID]}
	}), err
}
