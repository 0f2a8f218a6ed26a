package reconciledb

import (
	"context"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/filedb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/receiptdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/deposit"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// loadOurs loads what the lines, which are in the bank's order, could be.
func (w *work) loadOurs(ctx context.Context, lines []statement.Stored) (ours reconcile.Ours, err error) {
	ours.Zone, ours.IDs = w.tx.Zone, w.tx.DerivedID
	if ours.Receipts, err = receiptdb.Expected(ctx, w.tx, w.bank.ID); err != nil {
		return ours, err
	}
	uncleared, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.bank_account_id = $2 and t.uncleared <> 0 and t.kind <> 'payout' order by t.no`, w.bank.ID)
	if err != nil {
		return ours, err
	}
	for _, t := range uncleared {
		if t.Uncleared > 0 {
			ours.Cash = append(ours.Cash, t)
		} else if t.Kind == ledger.KindSync {
			ours.Syncs = append(ours.Syncs, t)
		}
	}
	if ours.Payouts, err = w.loadPayouts(ctx, lines); err != nil || len(ours.Payouts) == 0 {
		return ours, err
	}
	ours.Chained, err = w.chained(ctx, lines)
	return ours, err
}

// chained is false while any line is fresh, since the chain is measured only once they are written. A run follows.
func (w *work) chained(ctx context.Context, lines []statement.Stored) (bool, error) {
	if slices.ContainsFunc(lines, func(line statement.Stored) bool { return line.Fresh }) {
		return false, nil
	}
	coverage, err := statementdb.Coverage(ctx, w.tx, w.bank)
	if err != nil || len(coverage.Gaps) > 0 {
		return false, err
	}
	return db.Value[bool](ctx, w.tx, `
		select not exists (select from statement_lines where institution_id = $1 and status = 'held' and bank_account_id = $2)`,
		w.tx.Institution(), w.bank.ID)
}

func (w *work) loadPayouts(ctx context.Context, lines []statement.Stored) ([]reconcile.Payout, error) {
	unseen, err := payoutdb.Unseen(ctx, w.tx, w.bank.ID)
	if err != nil {
		return nil, err
	}
	files, err := filedb.Exported(ctx, w.tx, w.bank.ID)
	if err != nil {
		return nil, err
	}
	var inFiles []ref.ID
	fileOf := map[ref.ID]string{}
	for _, file := range files {
		for _, id := range file.Payouts {
			fileOf[id], inFiles = file.Number, append(inFiles, id)
		}
	}

	amounts := db.Map(lines, func(line statement.Stored) int64 { return int64(line.Amount.Abs()) })
	slices.Sort(amounts)
	ofAmount := `amount = any($4)`
	if slices.ContainsFunc(lines, func(line statement.Stored) bool { return (&reconcile.Line{Stored: line}).MayReturnAnyAmount() }) {
		ofAmount = `institution_id = $1 and $4::bigint[] is not null`
	}
	ended, err := payoutdb.Where(ctx, w.tx, `t.id = any($5::uuid[] || array(
			select id from transactions where kind = 'payout' and bank_account_id = $2 and day >= $3 and `+ofAmount+`
		)) and t.uncleared = 0 and (exists (select from payout_attempts a where a.payout_id = t.id and a.open_sends > 0)
			or t.state <> 'created' and `+payoutdb.LeftToOldSystem+`) order by t.no`,
		w.bank.ID, lines[0].BookedOn-reconcile.LookBackDays, slices.Compact(amounts), db.IDs(inFiles))
	if err != nil {
		return nil, err
	}
	// One that ended between the two queries is in both.
	isEnded := map[ref.ID]bool{}
	for _, p := range ended {
		isEnded[p.ID] = true
	}
	unseen = slices.DeleteFunc(unseen, func(p payout.Payout) bool { return isEnded[p.ID] })
	payouts := db.Map(append(ended, unseen...), func(p payout.Payout) reconcile.Payout { return reconcile.Payout{Payout: p, File: fileOf[p.ID]} })
	return payouts, w.addHistory(ctx, payouts)
}

// addHistory fills in what statements have shown of the payouts, and who has borne what for them.
func (w *work) addHistory(ctx context.Context, payouts []reconcile.Payout) error {
	if len(payouts) == 0 {
		return nil
	}
	ids := db.IDs(db.Map(payouts, func(p reconcile.Payout) ref.ID { return p.ID }))
	debits, err := db.All[struct {
		At     int
		Day    calendar.Day
		Serial string
	}](ctx, w.tx, `
		select given.at - 1, first.* from unnest($1::uuid[]) with ordinality given (id, at), lateral (
			select l.booked_on, l.serial from line_links k join statement_lines l on l.id = k.line_id
			where k.transaction_id = given.id and k.amount < 0 order by l.id limit 1) first`, ids)
	if err != nil {
		return err
	}
	for _, debit := range debits {
		payouts[debit.At].DebitedOn, payouts[debit.At].DebitSerial = debit.Day, debit.Serial
	}

	type borne struct {
		At      int
		Debit   ref.ID
		Account ledger.AccountID
		Amount  money.Amount
	}
	losses, err := db.All[borne](ctx, w.tx, `
		select given.at - 1, loss.* from unnest($1::uuid[]) with ordinality given (id, at), lateral (
			select t.id, t.from_id, t.amount from payout_losses s join transactions t on t.id = s.transaction_id where s.payout_id = given.id
			union all
			select original_id, from_id, amount from transactions where original_id = given.id and kind = 'reversal') loss`, ids)
	if err != nil || len(losses) == 0 {
		return err
	}
	repayment := func(loss borne) ref.ID { return reconcile.RepaymentID(w.tx.DerivedID, loss.Debit) }
	repaid, err := db.Values[ref.ID](ctx, w.tx, `select id from transactions where id = any($1)`, db.IDs(db.Map(losses, repayment)))
	for _, loss := range losses {
		if p := &payouts[loss.At]; !slices.Contains(repaid, repayment(loss)) {
			p.Losses = append(p.Losses, reconcile.Loss{Repayment: repayment(loss), Account: loss.Account, Amount: loss.Amount, OwnDebit: loss.Debit == p.ID})
		}
	}
	return err
}

// describe adds to the lines what tells a payout or a receipt from a fee or a deposit.
func (w *work) describe(ctx context.Context, stored []statement.Stored, ours reconcile.Ours) ([]reconcile.Line, error) {
	lines := db.Map(stored, func(line statement.Stored) reconcile.Line { return reconcile.Line{Stored: line} })
	if len(ours.Payouts)+len(ours.Cash)+len(ours.Receipts) == 0 {
		return lines, nil
	}
	rules, err := depositdb.Rules(ctx, w.tx)
	if err != nil {
		return nil, err
	}
	directory, err := depositdb.Directory(ctx, w.tx)
	if err != nil {
		return nil, err
	}
	var debits []*reconcile.Line
	for i := range lines {
		line := &lines[i]
		line.Routine = slices.ContainsFunc(rules, func(rule deposit.Rule) bool { return rule.Fits(line.Stored) })
		if named := directory.Named(line.Stored); len(named) == 1 {
			line.Prisoner = named[0].ID
		}
		if line.Amount < 0 {
			debits = append(debits, line)
		}
	}
	seen, err := db.Values[time.Time](ctx, w.tx, `
		select coalesce((select min(seen_at) from line_sightings where line_id = given.id), $2)
		from unnest($1::bigint[]) with ordinality given (id, at) order by at`,
		db.Map(debits, func(line *reconcile.Line) int64 { return line.ID }), w.tx.Now)
	for i, at := range seen {
		debits[i].KnownAt = at
	}
	return lines, err
}
