package reconciledb

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// ImportFile imports a bank's file and explains its lines. The same bytes again change nothing.
func ImportFile(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, name string, data []byte, options bankfile.Options) (reconcile.ImportReport, error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return reconcile.ImportReport{}, err
	}
	file, err := storeFile(ctx, tx, bank.ID, name, data, options)
	if err != nil {
		return reconcile.ImportReport{}, err
	}
	if file.State == reconcile.FileImported {
		return file.Report.Again(), nil
	}
	file.State = reconcile.FileImporting
	if file.Report, err = importLines(ctx, tx, bank, file, data, noProgress); err != nil {
		return reconcile.ImportReport{}, err
	}
	file.ImportedBy = tx.Actor.Ref
	return file.Report, markImported(ctx, tx, file)
}

func noProgress(reconcile.ImportStep) {}

// importLines reads a file, stores its lines and explains them. The members of a ZIP are imported
// one after another, so that each is compared with those before it as with any earlier file.
func importLines(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file reconcile.File, data []byte, begin func(reconcile.ImportStep)) (reconcile.ImportReport, error) {
	parts, report, err := parseFile(ctx, tx, bank, data, file.Options)
	if err != nil {
		return report, err
	}
	for _, part := range parts {
		// A preview asks the question.
		err := cmp.Or(reconcile.CheckDates(part.Lines, today(tx)), part.Report.CheckDirection(file.Options.AllMoneyIn || file.State == reconcile.FileChecking))
		if err != nil {
			return report, bankfile.InMember(part.Member, err)
		}
	}
	var (
		added   []int64
		gaps    []statement.Gap
		counted = map[int64]bool{}
	)
	for _, part := range parts {
		begin(reconcile.StepComparing)
		stored, conflicts, err := storePart(ctx, tx, bank, file, part)
		if err != nil {
			return report, bankfile.InMember(part.Member, err)
		}
		report.NoteConflicts(conflicts)
		if added = append(added, stored.New...); len(parts) > 1 {
			report.DiscountRepeats(part.Lines, stored.Of, counted)
		}
		begin(reconcile.StepPosting)
		if gaps, err = processLines(ctx, tx, bank, stored, bank.OpeningDate); err != nil {
			return report, bankfile.InMember(part.Member, err)
		}
		if err := part.CheckAgainst(gaps); err != nil {
			return report, bankfile.InMember(part.Member, err)
		}
		begin = noProgress // progress does not go back
	}
	for _, gap := range gaps {
		if gap.Before >= report.From && gap.After <= report.To {
			report.Gaps = append(report.Gaps, gap)
		}
	}
	report.New, report.Known = len(added), report.Lines-len(added)
	report.Tallies, report.Sample, err = statementdb.Summarise(ctx, tx, added)
	return report, err
}

// storePart records a part's lines and statements, and what they contradict.
func storePart(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file reconcile.File, part reconcile.AcceptedFile) (statementdb.Intake, []discrepancy.Finding, error) {
	stored, err := statementdb.Store(ctx, tx, bank, file.ID, part.Batch(calendar.Of(tx.Now, tx.Zone), bank.OpeningDate))
	if err != nil {
		return stored, nil, fmt.Errorf("store the lines: %w", err)
	}
	if err := statementdb.AddStatements(ctx, tx, bank.ID, file.ID, part.Statements, stored.Of); err != nil {
		return stored, nil, err
	}
	conflicts, err := reportConflicts(ctx, tx, file.ID, phrase.Literal(path.Join(file.Name, part.Member)), stored.Conflicts)
	return stored, conflicts, err
}

// today is the later of the calendar's day and the accounting day.
func today(tx *db.Tx) calendar.Day { return max(tx.Day, calendar.Of(tx.Now, tx.Zone)) }

func parseFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, data []byte, options bankfile.Options) ([]reconcile.AcceptedFile, reconcile.ImportReport, error) {
	parsed, err := bankfile.Statements(data, options)
	if err != nil {
		return nil, reconcile.ImportReport{}, err
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, reconcile.ImportReport{}, err
	}
	return reconcile.AcceptParts(parsed, bank, banks, tx.Currency)
}

// markImported marks a file as imported, and remembers how it was read for the next one.
func markImported(ctx context.Context, tx *db.Tx, file reconcile.File) error {
	file.State, file.ImportedAt, file.RefusalCode, file.Refusal = reconcile.FileImported, &tx.Now, "", phrase.Message{}
	if err := saveFile(ctx, tx, file); err != nil {
		return err
	}
	tx.AuditAs(file.ImportedBy, AboutFile(file.ID), "statement.imported", phrase.Say("Imported {0}: {1|line|lines}, {2} new. SHA-256 {3}",
		file.Name, file.Report.Lines, file.Report.New, file.SHA256))
	file.Options.AllMoneyIn = false
	_, err := tx.Exec(ctx, `
		insert into statement_readings values ($1, $2) on conflict (bank_account_id) do update set options = excluded.options`,
		file.BankAccount, file.Options)
	return err
}
