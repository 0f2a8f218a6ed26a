package reconciledb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// booked adds to the lines all that accounts for them.
func (w *work) booked(ctx context.Context, lines []statement.Stored) ([]match.Booked, error) {
	links, err := db.All[statementdb.LineLink](ctx, w.tx, `
		select line_id, transaction_id, amount from line_links where line_id = any($1)
		union all
		select line_id, transaction_id, 0 from suspense_credits where line_id = any($1) and transaction_id is not null`,
		db.Map(lines, func(line statement.Stored) int64 { return line.ID }))
	if err != nil {
		return nil, err
	}
	ids := db.Map(links, func(link statementdb.LineLink) ref.ID { return link.Transaction })
	transactions, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.id = any($2::uuid[] || array(
		select id from transactions where original_id = any($2) and kind in ('reversal', 'return')))`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	receipts, err := statementdb.ReceiptsBroughtBy(ctx, w.tx, ids)
	if err != nil {
		return nil, err
	}
	var (
		posted  = map[ref.ID]match.Posted{}
		payouts []db.Subject
	)
	for _, t := range transactions {
		one := posted[t.ID]
		one.Transaction = t
		if posted[t.ID] = one; t.Kind == ledger.KindPayout {
			payouts = append(payouts, payoutdb.About(t.ID))
		} else if t.Kind == ledger.KindReversal || t.Kind == ledger.KindReturn {
			original := posted[t.Original]
			original.UndoneBy = t
			posted[t.Original] = original
		}
	}
	// Only a payout's timeline says what made it succeed.
	settled, err := db.Values[db.Subject](ctx, w.tx, `
		select subject from audit_records where subject = any($1) and action = 'payout.success' and message like '%The statement shows%'`, payouts)
	if err != nil {
		return nil, err
	}
	booked, at := make([]match.Booked, len(lines)), map[int64]int{}
	for i, line := range lines {
		booked[i].Stored, at[line.ID] = line, i
	}
	for _, link := range links {
		line, one := &booked[at[link.Line]], posted[link.Transaction]
		one.Link = link.Amount
		line.Posted = append(line.Posted, one)
		if one.Kind == ledger.KindPayout && slices.Contains(settled, payoutdb.About(one.ID)) {
			line.Settled = append(line.Settled, one.ID)
		}
		if i := slices.IndexFunc(receipts, func(r ledger.Receipt) bool { return r.Transaction == one.ID }); i >= 0 {
			line.Receipts = append(line.Receipts, receipts[i])
		}
	}
	return booked, nil
}

// markRepaid notes which of the lines' debits the bank has sent back since.
func (w *work) markRepaid(ctx context.Context, lines []match.Booked) error {
	var ids []ref.ID
	for _, line := range lines {
		for _, t := range line.Posted {
			if t.Link < 0 && t.Kind != ledger.KindPayout {
				ids = append(ids, t.ID)
			}
		}
	}
	repayments, err := w.repayments(ctx, ids)
	if err != nil {
		return err
	}
	for _, line := range lines {
		for i := range line.Posted {
			line.Posted[i].Repaid = repayments[line.Posted[i].ID].standing != nil
		}
	}
	return nil
}

// doubts weighs booked lines again, and returns the doubts by line.
func (w *work) doubts(
	ctx context.Context, lines []statement.Stored, weigh func(*match.Matcher, int, match.Booked) (match.Doubt, bool),
) (map[int64]match.Doubt, error) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line statement.Stored) bool { return !line.Status.Booked() || line.Broken })
	if len(lines) == 0 {
		return nil, nil
	}
	inBanksOrder(lines)
	booked, err := w.booked(ctx, lines)
	if err != nil {
		return nil, err
	}
	var scope scope
	for _, line := range booked {
		for _, t := range line.Posted {
			if t.Kind == ledger.KindPayout || t.Kind == ledger.KindReturn {
				scope.payouts = append(scope.payouts, cmp.Or(t.Original, t.ID))
			}
		}
	}
	matcher, err := w.matcher(ctx, lines, scope)
	if err != nil {
		return nil, err
	}
	doubts := map[int64]match.Doubt{}
	for i, line := range booked {
		if doubt, found := weigh(matcher, i, line); found {
			doubts[line.ID] = doubt
		}
	}
	return doubts, nil
}

// doubtChanged opens a discrepancy for each booked line that a later sighting speaks against.
func (w *work) doubtChanged(ctx context.Context, changed []int64) error {
	for ids := range slices.Chunk(changed, perPosting) {
		lines, err := statementdb.LinesWhere(ctx, w.tx, `l.id = any($2)`, ids)
		if err != nil {
			return err
		}
		doubts, err := w.doubts(ctx, lines, (*match.Matcher).Contradicted)
		if err != nil {
			return err
		}
		var findings []discrepancy.Finding
		for _, line := range lines {
			if doubt, found := doubts[line.ID]; found {
				findings = append(findings, doubt.Finding(line))
			}
		}
		if err := discrepancydb.Open(ctx, w.tx, findings...); err != nil {
			return err
		}
	}
	return nil
}
