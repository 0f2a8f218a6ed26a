package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// reachesKnownLines reports whether a pull's lines reach back to what was known without a gap.
// That some of them are known is not enough: the pull before may have brought those.
func reachesKnownLines(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, lines []payout.Line) (bool, error) {
	if len(lines) == 0 {
		return false, nil
	}
	anchored, err := db.Value[bool](ctx, tx, `select exists (select from farm_pulls where bank_account_id = $1 and anchor = any($2))`,
		bank.ID, db.Map(lines, func(line payout.Line) string { return line.Fingerprint }))
	if err != nil || anchored {
		return anchored, err
	}
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return false, err
	}
	oldest := oldestDay(tx, lines)
	return oldest <= bank.OpeningDate || oldest < coverage.Last || coverage.Covers(oldest, oldest), nil
}

func oldestDay(tx *db.Tx, lines []payout.Line) calendar.Day {
	return slices.Min(db.Map(lines, func(line payout.Line) calendar.Day { return reconcile.PulledDay(line, tx.Zone) }))
}

// pullForGap returns a deeper pull if lines may be missing and one could find them.
// If none could, it asks for a statement file.
func pullForGap(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, t task, result payout.PullResult, imported bool) (*payout.Order, error) {
	if !imported {
		return nil, recordGap(ctx, tx, bank, tx.Day, "")
	}
	joined, err := reachesKnownLines(ctx, tx, bank, result.Lines)
	if err != nil {
		return nil, err
	}
	if len(result.Lines) > 0 && t.Order.Paging == nil {
		newest := result.Lines[0]
		_, err := tx.Exec(ctx, `update farm_pulls set next_anchor = $2, next_anchor_day = $3 where bank_account_id = $1`,
			bank.ID, newest.Fingerprint, reconcile.PulledDay(newest, tx.Zone))
		if err != nil {
			return nil, err
		}
	}
	// A quiet day is no gap just after a pull that left none.
	quiet := t.Purpose == payout.ToConfirm && len(result.Lines) == 0
	deeper, gap := payout.AfterPull(t.Order, result, joined || quiet, t.Number)
	switch {
	case deeper != nil:
		return deeper, nil
	case gap && len(result.Lines) > 0:
		return nil, recordGap(ctx, tx, bank, oldestDay(tx, result.Lines), result.Lines[len(result.Lines)-1].Fingerprint)
	case gap:
		return nil, nil
	default:
		return nil, moveAnchor(ctx, tx, bank.ID)
	}
}

func moveAnchor(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) error {
	_, err := tx.Exec(ctx, `update farm_pulls set anchor = next_anchor, anchor_day = next_anchor_day where bank_account_id = $1`, bank)
	return err
}

func gapKey(bank ledger.BankAccountID, from calendar.Day) discrepancy.Key {
	return discrepancy.Key{BankAccount: bank, Kind: discrepancy.StatementGap, Cause: "pull:" + from.String()}
}

// recordGap puts the days from the last known line through the given one on record, with the
// fingerprint of the line that follows the gap, if that is known.
func recordGap(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, through calendar.Day, before string) error {
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return err
	}
	gap, err := db.One[statement.Period](ctx, tx, `
		update farm_pulls set gap_from = coalesce(gap_from, least(greatest(anchor_day, $2::date), $3::date)), gap_through = greatest(gap_through, $3),
			gap_before = $4
		where bank_account_id = $1 returning gap_from, gap_through`, bank.ID, max(coverage.Last, bank.OpeningDate+1), through, before)
	if err != nil {
		return err
	}
	err = discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key:     gapKey(bank.ID, gap.From),
		Summary: phrase.Say("Farm cannot read back far enough, so lines may be missing. Import a statement for {0} to {1}.", gap.From, gap.Through),
	})
	if err != nil {
		return err
	}
	return moveAnchor(ctx, tx, bank.ID)
}

// pullGap is the days on which pulls may have missed lines.
type pullGap struct {
	Bank          ledger.BankAccountID
	From, Through calendar.Day
	// Before is the fingerprint of the first line after it.
	Before string
}

// ClosePullGaps closes the institution's gaps between pulls that statements now cover.
func ClosePullGaps(ctx context.Context, tx *db.Tx) error {
	gaps, err := db.All[pullGap](ctx, tx, `
		select b.id, gap_from, gap_through, gap_before from farm_pulls u join bank_accounts b on b.id = u.bank_account_id
		where b.institution_id = $1 and gap_from is not null for no key update of u skip locked`, tx.Institution())
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		if err := gap.close(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

func (g pullGap) close(ctx context.Context, tx *db.Tx) error {
	if filled, err := g.filled(ctx, tx); err != nil || !filled {
		return err
	}
	if _, err := tx.Exec(ctx, `update farm_pulls set gap_from = null, gap_through = null, gap_before = '' where bank_account_id = $1`, g.Bank); err != nil {
		return err
	}
	return discrepancydb.Close(ctx, tx, phrase.Say("A statement now covers those days."), gapKey(g.Bank, g.From))
}

// filled reports whether statements show what the pulls missed. They need not have all of the last day, which may
// be today, if their running balances lead without a break to the line at which the pulls resume.
func (g pullGap) filled(ctx context.Context, tx *db.Tx) (bool, error) {
	bank, err := ledgerdb.BankAccount(ctx, tx, g.Bank)
	if err != nil {
		return false, err
	}
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return false, err
	}
	if coverage.Covers(g.From, g.Through) {
		return true, nil
	}
	broken := slices.ContainsFunc(coverage.Gaps, func(gap statement.Gap) bool { return gap.Before >= g.From })
	if g.Before == "" || broken || g.From < g.Through && !coverage.Covers(g.From, g.Through-1) {
		return false, nil
	}
	resumed, err := statementdb.LinesWhere(ctx, tx, `l.bank_account_id = $2 and l.booked_on = $3 and l.fingerprint = $4 and l.balance is not null`,
		g.Bank, g.Through, g.Before)
	return len(resumed) > 0, err
}
