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

// readWindow sets a pull beside what the books know of its bank account.
func readWindow(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, order payout.Order, result payout.PullResult) (payout.Window, error) {
	window := payout.Window{Order: order, Result: result, Today: calendar.Of(tx.Now, tx.Zone), OpeningDate: bank.OpeningDate}
	window.Days = db.Map(result.Lines, func(line payout.Line) calendar.Day {
		if line.BookedAt.IsZero() {
			return 0
		}
		return reconcile.PulledDay(line, tx.Zone)
	})
	known := db.Fields{
		db.Into(`coalesce(anchor, '')`, &window.Anchor), db.Into(`anchor_day`, &window.AnchorDay),
		db.Into(`(select max(booked_on) from statement_lines where bank_account_id = $1 and booked_on <= $2)`, &window.Earlier),
	}
	err := known.Scan(tx.QueryRow(ctx, `select `+known.SQL()+` from (select) one left join farm_pulls on bank_account_id = $1`,
		bank.ID, max(window.Behind(), 0)))
	if err != nil {
		return payout.Window{}, err
	}
	window.Files, err = statementdb.Coverage(ctx, tx, bank)
	return window, err
}

// pullForGap returns a deeper pull if lines may be missing behind those just imported, and one could find them.
// If none could, it asks for a statement file.
func pullForGap(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, purpose payout.Purpose, window payout.Window) (*payout.Order, error) {
	lines := window.Result.Lines
	if len(lines) > 0 && window.Order.Paging == nil {
		_, err := tx.Exec(ctx, `update farm_pulls set next_anchor = $2, next_anchor_day = $3 where bank_account_id = $1`,
			bank, lines[0].Fingerprint, window.Days[0])
		if err != nil {
			return nil, err
		}
	}
	// A quiet day is no gap just after a pull that left none.
	quiet := purpose == payout.ToConfirm && len(lines) == 0 && window.Order.Through == 0
	if quiet || window.Joins() {
		return nil, moveAnchor(ctx, tx, bank)
	}
	deeper, gap := window.Next()
	if deeper != nil {
		return deeper, nil
	}
	days := window.Since(window.Missed())
	if !gap || window.Filed(days) == payout.FiledWholly {
		return nil, moveAnchor(ctx, tx, bank)
	}
	before := ""
	if last := len(lines) - 1; last >= 0 && window.Days[last] == days.Through {
		before = lines[last].Fingerprint
	}
	return nil, recordGap(ctx, tx, bank, days, before)
}

// moveAnchor notes that all up to the round's newest line is either known or on record as a gap.
func moveAnchor(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) error {
	_, err := tx.Exec(ctx, `update farm_pulls set anchor = next_anchor, anchor_day = next_anchor_day, failed_rounds = 0 where bank_account_id = $1`, bank)
	if err != nil {
		return err
	}
	return closeUnread(ctx, tx, bank, phrase.Say("Farm’s lines can be read again."))
}

func gapKey(bank ledger.BankAccountID, from calendar.Day) discrepancy.Key {
	return discrepancy.Key{BankAccount: bank, Kind: discrepancy.StatementGap, Cause: "pull:" + from.String()}
}

// recordGap puts days on record as a gap, with the fingerprint of the line that follows it, if that is known.
func recordGap(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, days statement.Period, before string) error {
	gap, err := db.One[statement.Period](ctx, tx, `
		update farm_pulls set gap_from = coalesce(gap_from, $2), gap_through = greatest(gap_through, $3), gap_before = $4
		where bank_account_id = $1 returning gap_from, gap_through`, bank, days.From, days.Through, before)
	if err != nil {
		return err
	}
	err = discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key:     gapKey(bank, gap.From),
		Summary: phrase.Say("Farm cannot read back far enough, so lines may be missing. Import a statement for {0} to {1}.", gap.From, gap.Through),
	})
	if err != nil {
		return err
	}
	return moveAnchor(ctx, tx, bank)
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
	return closeFiledUnread(ctx, tx)
}

func (g pullGap) close(ctx context.Context, tx *db.Tx) error {
	if filled, err := g.filled(ctx, tx); err != nil || !filled {
		return err
	}
	if _, err := tx.Exec(ctx, `update farm_pulls set gap_from = null, gap_through = null, gap_before = '' where bank_account_id = $1`, g.Bank); err != nil {
		return err
	}
	return discrepancydb.Close(ctx, tx, coveredByFile, gapKey(g.Bank, g.From))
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
