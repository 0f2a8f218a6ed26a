package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/format/bankfile"
	"bursar/domain/reconcile"
)

type statementImportCommand struct {
	File        string `arg:"" help:"CSV, TSV, XLSX, XLS, camt.053 or MT940, or a ZIP of them."`
	BankAccount string `required:"" placeholder:"NUMBER" help:"The bank account that the statement is of."`
	AllMoneyIn  bool   `help:"Take a file whose amounts have no sign, mark or balance, all as money in."`
	readingFlags
}

func (statementImportCommand) Help() string {
	return `Takes the file whole or not at all, and posts only the lines that are new, so exports may overlap. Exits with 0
even if its lines open discrepancies: "bursar reconcile" reports those.`
}

func (c statementImportCommand) Run(ctx context.Context, a *app) error {
	data, err := readFile(c.File, bankfile.MaxBytes)
	if err != nil {
		return err
	}
	a.working("Importing %s", c.File)
	return a.withBooks(ctx, func(books *db.DB) error {
		institution, err := db.Read(ctx, books, access.Operator(0), func(tx *db.Tx) (access.InstitutionID, error) {
			return ledgerdb.InstitutionOfBankAccount(ctx, tx, c.BankAccount)
		})
		if err != nil {
			return err
		}
		report, err := db.Write(ctx, books, access.Operator(institution), func(tx *db.Tx) (reconcile.ImportReport, error) {
			bank, err := ledgerdb.BankAccountByNumber(ctx, tx, c.BankAccount)
			if err != nil {
				return reconcile.ImportReport{}, err
			}
			options := c.options()
			options.AllMoneyIn = c.AllMoneyIn
			return reconciledb.ImportFile(ctx, tx, bank.ID, c.File, data, options)
		})
		if err != nil {
			return unreadable(c.File, err)
		}
		return reportImport(a, report)
	})
}

func reportImport(a *app, report reconcile.ImportReport) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Lines %d, new %d, known %d\n", report.Lines, report.New, report.Known)
	for _, tally := range report.Tallies {
		fmt.Fprintf(&text, "  %s: %s, %s\n", tally.Status.Label(), counted(int64(tally.Lines), "line", "lines"), tally.Amount.Grouped())
	}
	for _, gap := range report.Gaps {
		a.progress("Warning: %s", gap.Describe())
	}
	for _, warning := range slices.Concat(report.Conflicts, report.Warnings) {
		a.progress("Warning: %s", warning)
	}
	return a.report(struct {
		Lines int `json:"lines"`
		New   int `json:"new"`
		Known int `json:"known"`
	}{report.Lines, report.New, report.Known}, text.String())
}
