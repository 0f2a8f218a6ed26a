package batchdb

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/purchasedb"
	"bursar/domain/batch"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// Recheck judges a draft's lines by the books as they now stand.
func Recheck(ctx context.Context, tx *db.Tx, id ref.ID) (batch.Batch, error) {
	b, err := lockIn(ctx, tx, id, batch.Draft)
	if err != nil {
		return b, err
	}
	return revise(ctx, tx, b, func(*batch.Line) {})
}

// revise changes each line of a locked draft, judges them again and saves the result.
func revise(ctx context.Context, tx *db.Tx, b batch.Batch, change func(*batch.Line)) (batch.Batch, error) {
	stored, err := allLines(ctx, tx, b.ID)
	if err != nil {
		return b, err
	}
	if !bytes.Equal(b.DigestOf(stored), b.Digest) {
		return b, batch.ErrTampered
	}
	lines := slices.Clone(stored)
	for i := range lines {
		change(&lines[i])
	}
	if err := judge(ctx, tx, &b, lines); err != nil {
		return b, err
	}
	var changed []batch.Line
	for i, line := range lines {
		if was := stored[i]; was.LeftOut != line.LeftOut || was.Account != line.Account || encode(was.Problem) != encode(line.Problem) {
			changed = append(changed, line)
		}
	}
	if err := saveLines(ctx, tx, b.ID, changed); err != nil {
		return b, err
	}
	err = save(ctx, tx, &b)
	return b, err
}

// judge sets every line's problem, and the batch's tally and digest. It tries the
// very orders that would be posted, so the preview and the ledger cannot disagree.
func judge(ctx context.Context, tx *db.Tx, b *batch.Batch, lines []batch.Line) error {
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.kind = 'prisoner' and a.number = any($2)`,
		db.Map(lines, func(line batch.Line) string { return line.Number }))
	if err != nil {
		return err
	}
	prisoners := make(map[string]ledger.Account, len(accounts))
	for _, account := range accounts {
		prisoners[account.Number] = account
	}
	batch.Identify(lines, prisoners)
	if b.Kind == batch.Wages {
		b.ReservePercent = tx.Settings.WageReservePercent
	}

	orders, places, err := ordersOf(ctx, tx, *b, lines)
	if err != nil {
		return err
	}
	outcomes, err := ledgerdb.Rehearse(ctx, tx, orders...)
	for i, outcome := range outcomes {
		line := &lines[places[i]]
		// A house account that runs short is the whole batch's matter, not its last rows'.
		if outcome.Refusal != nil && (outcome.Refusal.Code != "insufficient_funds" || !b.PaysPrisoner(*line)) {
			line.Problem = outcome.Refusal.Message
		}
	}
	b.Tally, b.Digest = batch.Count(lines), b.DigestOf(lines)
	return err
}

// ordersOf returns the orders of the good lines, and the place of each one's line.
// What the house account receives comes first, so it needs only the net amount.
func ordersOf(ctx context.Context, tx *db.Tx, b batch.Batch, lines []batch.Line) (orders []ledger.Order, places []int, err error) {
	ids := db.Map(lines, func(line batch.Line) ledger.AccountID { return line.Account })
	houseOf, err := housesOf(ctx, tx, ids, b.House())
	if err != nil {
		return nil, nil, err
	}
	var limits purchasedb.Limits
	if b.Kind == batch.Charges {
		if limits, err = purchasedb.LimitsOf(ctx, tx, ids); err != nil {
			return nil, nil, err
		}
	}
	id := b.ID.String()
	orders, places = make([]ledger.Order, 0, len(lines)), make([]int, 0, len(lines))
	for _, pays := range []bool{false, true} {
		for i, line := range lines {
			if !line.Good() || b.PaysPrisoner(line) != pays {
				continue
			}
			order := b.Transfer(line, houseOf(line.Account))
			if order.ID = tx.DerivedID("batch line", id, strconv.Itoa(line.Row)); b.Kind == batch.Charges {
				order = limits.On(order)
			}
			orders, places = append(orders, ledger.By{Actor: b.Maker, Order: order}), append(places, i)
		}
	}
	return orders, places, nil
}

// housesOf returns what finds, for each of the accounts, the house account at its own bank account.
func housesOf(ctx context.Context, tx *db.Tx, ids []ledger.AccountID, kind ledger.AccountKind) (func(ledger.AccountID) ledger.AccountID, error) {
	const houseOf = `(select id from accounts where bank_account_id = a.bank_account_id and kind = $2 and kind <> 'prisoner')`
	// Most institutions pool their money in one bank account.
	only, err := db.Values[ledger.AccountID](ctx, tx, `
		select `+houseOf+` from (select id as bank_account_id from bank_accounts where institution_id = $1 limit 2) a`, tx.Institution(), kind)
	if err != nil || len(only) == 1 {
		return func(ledger.AccountID) ledger.AccountID { return only[0] }, err
	}
	type pair struct{ Account, House int64 }
	pairs, err := db.All[pair](ctx, tx, `select a.id, `+houseOf+` from accounts a where a.institution_id = $1 and a.id = any($3)`,
		tx.Institution(), kind, db.Map(ids, func(id ledger.AccountID) int64 { return int64(id) }))
	houses := make(map[ledger.AccountID]ledger.AccountID, len(pairs))
	for _, one := range pairs {
		houses[ledger.AccountID(one.Account)] = ledger.AccountID(one.House)
	}
	return func(id ledger.AccountID) ledger.AccountID { return houses[id] }, err
}
