package reconciledb

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// scope widens what lines are weighed against.
type scope struct {
	// others adds the waiting lines that are not among them.
	others bool
	// toShow says that nothing will be booked, so the prisoners' seals need no check.
	toShow bool
	// byHand says that a person decides, and must be told of any payout that a line names.
	byHand bool
	// everyPayout adds the recent payouts of every amount.
	everyPayout bool
	// payouts are wanted however old they are.
	payouts []ref.ID
}

// matcher loads all that the lines, which are in the bank's order, could be.
func (w *work) matcher(ctx context.Context, stored []statement.Stored, scope scope) (*match.Matcher, error) {
	clock, err := statementdb.Clock(ctx, w.tx, w.bank.ID)
	if err != nil {
		return nil, err
	}
	records := match.Records{Bank: w.bank, Zone: clock, IDs: w.tx.DerivedID}
	if err := w.loadAccounts(ctx, &records, scope); err != nil {
		return nil, fmt.Errorf("load the accounts: %w", err)
	}
	lines, err := w.describe(ctx, stored, records.Prisoners)
	if err != nil {
		return nil, fmt.Errorf("load what is known of the lines: %w", err)
	}
	if err := w.loadPayers(ctx, &records, lines); err != nil {
		return nil, fmt.Errorf("load the payers: %w", err)
	}
	if err := w.loadExpected(ctx, &records); err != nil {
		return nil, fmt.Errorf("load what is expected: %w", err)
	}
	if records.Payouts, err = w.loadPayouts(ctx, lines, scope); err != nil {
		return nil, fmt.Errorf("load the payouts: %w", err)
	}
	if records.Others, err = w.loadOthers(ctx, lines, scope); err != nil {
		return nil, fmt.Errorf("load the other lines: %w", err)
	}
	if records.Strays, err = w.loadStrays(ctx, lines, records.Payouts); err != nil {
		return nil, fmt.Errorf("load the debits that are like payouts: %w", err)
	}
	return match.New(records, lines), nil
}

func (w *work) loadAccounts(ctx context.Context, records *match.Records, scope scope) (err error) {
	if records.Prisoners, err = loadDirectory(ctx, w.tx, scope); err != nil {
		return err
	}
	if records.Rules, err = LineRules(ctx, w.tx); err != nil {
		return err
	}
	houses, err := ledgerdb.AccountsWhere(ctx, w.tx, `a.bank_account_id = $2 and a.kind <> 'prisoner'`, w.bank.ID)
	if err != nil {
		return err
	}
	records.Houses = map[ledger.AccountKind]*ledger.Account{}
	for i := range houses {
		records.Houses[houses[i].Kind] = &houses[i]
	}
	return nil
}

// describe reads the lines, and adds when each debit was first seen and what suspense holds of each credit.
func (w *work) describe(ctx context.Context, stored []statement.Stored, prisoners *match.Directory) ([]match.Line, error) {
	var (
		lines = make([]match.Line, len(stored))
		known = map[int64]*match.Line{}
	)
	for i := range stored {
		if lines[i] = match.NewLine(&stored[i], prisoners); stored[i].Fresh {
			lines[i].KnownAt = w.tx.Now
		} else {
			known[stored[i].ID] = &lines[i]
		}
	}
	if len(known) == 0 {
		return lines, nil
	}
	ids := slices.Collect(maps.Keys(known))
	sightings, err := db.All[struct {
		Line int64
		At   time.Time
	}](ctx, w.tx, `select line_id, min(seen_at) from line_sightings where line_id = any($1) and amount < 0 group by 1`, ids)
	if err != nil {
		return nil, err
	}
	for _, first := range sightings {
		known[first.Line].KnownAt = first.At
	}
	credits, err := Credits(ctx, w.tx, ids...)
	if err != nil {
		return nil, err
	}
	for i := range credits {
		line := known[credits[i].Line.ID]
		line.Credit, line.Open = &credits[i], credits[i].Amount
	}
	// A credit whose record in suspense was changed cannot leave it.
	return slices.DeleteFunc(lines, func(line match.Line) bool {
		return line.Status == statement.InSuspense && (line.Credit == nil || line.Broken)
	}), nil
}

func (w *work) loadPayers(ctx context.Context, records *match.Records, lines []match.Line) (err error) {
	var unsure []*statement.Stored
	from := w.tx.Day
	for i := range lines {
		if from = min(from, lines[i].BookedOn); lines[i].NeedsPayers() {
			unsure = append(unsure, lines[i].Stored)
		}
	}
	if records.Payers, err = knownPayers(ctx, w.tx, unsure); err != nil {
		return err
	}
	records.Limits, err = ledgerdb.DepositLimits(ctx, w.tx, records.Payers, from)
	return err
}

func (w *work) loadExpected(ctx context.Context, records *match.Records) (err error) {
	if records.Receipts, err = statementdb.ExpectedReceipts(ctx, w.tx, w.bank.ID); err != nil {
		return err
	}
	if w.tx.Behind {
		numbering, err := prisonerdb.ReceiptNumbering(ctx, w.tx)
		if err != nil {
			return err
		}
		records.ReceiptsLost = !numbering.AccountedFor()
	}
	uncleared, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.bank_account_id = $2 and t.uncleared <> 0 and t.kind <> 'payout' order by t.no`, w.bank.ID)
	if err != nil {
		return err
	}
	for _, t := range uncleared {
		if t.Uncleared > 0 {
			records.Cash = append(records.Cash, t)
		} else if t.Kind == ledger.KindSync {
			records.Syncs = append(records.Syncs, t)
		}
	}
	return nil
}

// maxOthers bounds the lines that are loaded only because one being weighed could cancel them, newest first.
const maxOthers = 5000

func (w *work) loadOthers(ctx context.Context, lines []match.Line, scope scope) (others []statement.Stored, err error) {
	var (
		amounts, marked []money.Amount
		parties         []string
		from            calendar.Day
	)
	for i := range lines {
		line := &lines[i]
		if !line.MayTakeBack() && !scope.others {
			continue
		}
		amounts, from = append(amounts, -line.Amount), cmp.Or(from, line.BookedOn)
		if party := cmp.Or(line.Account, line.Name); party != "" && line.Amount < 0 {
			parties = append(parties, party)
		}
		if line.Amount < 0 && line.MarkedReturn() {
			marked = append(marked, -line.Amount)
		}
	}
	if len(amounts) == 0 {
		return nil, nil
	}
	others, err = statementdb.LinesWhere(ctx, w.tx, `l.bank_account_id = $2 and l.booked_on >= $3 and l.amount = any($4) and (
			$5 and l.status = 'unexplained' or
			(l.status in ('deposit', 'assigned') or $5 and l.status = 'suspense') and (l.amount = any($6) or l.account = any($7) or l.name = any($7)))
		order by l.booked_on desc, l.position desc limit $8`, w.bank.ID, from-match.RecallDays, distinct(amounts), scope.others, distinct(marked), parties, maxOthers)
	if err != nil {
		return nil, err
	}
	slices.Reverse(others)
	return others, nil
}

// loadStrays returns the debits that a credit among the lines may be the return of, though it seems to be a payout's.
func (w *work) loadStrays(ctx context.Context, lines []match.Line, payouts []match.Payout) ([]statement.Stored, error) {
	if len(payouts) == 0 || !slices.ContainsFunc(lines, func(line match.Line) bool { return line.Amount > 0 }) {
		return nil, nil
	}
	var weighed []int64
	for _, line := range lines {
		if line.Amount < 0 && !line.Fresh {
			weighed = append(weighed, line.ID)
		}
	}
	return statementdb.LinesWhere(ctx, w.tx, `l.bank_account_id = $2 and l.booked_on >= $3 and l.amount = any($4)
		and l.status in ('unexplained', 'bank_debit', 'sync', 'adjusted') and l.id <> all(coalesce($5::bigint[], '{}'))
		order by l.booked_on desc, l.position desc limit $6`,
		w.bank.ID, lines[0].BookedOn-match.LookBackDays, distinct(db.Map(payouts, func(p match.Payout) money.Amount { return -p.Amount })), weighed, maxOthers)
}

func distinct(amounts []money.Amount) []int64 {
	slices.Sort(amounts)
	return db.Map(slices.Compact(amounts), func(amount money.Amount) int64 { return int64(amount) })
}
