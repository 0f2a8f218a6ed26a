package reconciledb

import (
	"context"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// settle follows any change to the lines from a day on: it reports the held ones,
// explains what it can and checks the chain of statements. It returns the chain's gaps.
func settle(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, stored statementdb.Intake, from calendar.Day) (gaps []statement.Gap, err error) {
	if err := discrepancydb.Open(ctx, tx, db.Map(stored.Held, heldFinding)...); err != nil {
		return nil, err
	}
	err = ExplainFresh(ctx, tx, bank, stored, func() error {
		if err := statementdb.Rechain(ctx, tx, bank, from); err != nil {
			return fmt.Errorf("check the chain of statements: %w", err)
		}
		coverage, err := statementdb.Coverage(ctx, tx, bank)
		if gaps = coverage.Gaps; err != nil {
			return err
		}
		return reportGaps(ctx, tx, bank.ID, gaps)
	})
	return gaps, err
}

func heldFinding(line statement.Stored) discrepancy.Finding {
	return discrepancy.Finding{
		Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.AmbiguousMatch, Cause: "held:" + line.Key.String()},
		Amount: line.Amount, Line: line.ID, Evidence: line.Facts(),
		Summary: phrase.Say("A line of {0} on {1} may be one that we already have. It is not posted until someone decides.", line.Amount, line.BookedOn),
	}
}

func reportGaps(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, gaps []statement.Gap) error {
	var findings []discrepancy.Finding
	onDay := map[calendar.Day]int{}
	for _, gap := range gaps {
		onDay[gap.Before]++
		findings = append(findings, discrepancy.Finding{
			Key:    discrepancy.Key{BankAccount: bank, Kind: discrepancy.StatementGap, Cause: fmt.Sprintf("chain:%s:%d", gap.Before, onDay[gap.Before])},
			Amount: gap.Missing, Unbooked: -gap.Missing, Summary: gap.Describe(),
		})
	}
	open, err := discrepancydb.Where(ctx, tx, `d.closed_at is null and d.bank_account_id = $2 and d.kind = $3 and d.cause like 'chain:%'`,
		bank, discrepancy.StatementGap)
	if err != nil {
		return err
	}
	var filled []discrepancy.Key
	for _, was := range open {
		if !slices.ContainsFunc(findings, func(finding discrepancy.Finding) bool { return finding.Key == was.Key }) {
			filled = append(filled, was.Key)
		}
	}
	if err := discrepancydb.Close(ctx, tx, phrase.Say("The missing lines have arrived."), filled...); err != nil {
		return err
	}
	return discrepancydb.Open(ctx, tx, findings...)
}
