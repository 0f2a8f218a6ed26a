package web

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bursar/db"
	"bursar/db/listdb"
	"bursar/db/registerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/register"
	"bursar/domain/sheet"
	"bursar/domain/table"
)

type rosterImportCommand struct {
	File        string `arg:"" help:"The roster: CSV, XLSX or XLS."`
	BankAccount string `placeholder:"NUMBER" help:"The pooled bank account for new prisoners, if there are several."`
	DryRun      bool   `help:"Say what would change, and change nothing."`
	institutionFlag
	listFlags
}

func (rosterImportCommand) Help() string {
	return `Admits new prisoners and changes wings and grades. A bad row refuses the file, and every one is listed.
docs/reference/register.md lists the columns.`
}

type rosterReport struct {
	Admitted  []register.Prisoner `json:"admitted"`
	Changed   []register.Prisoner `json:"changed"`
	Unchanged int                 `json:"unchanged"`
	Reading   listReading         `json:"reading"`
}

func (c rosterImportCommand) Run(ctx context.Context, a *app) error {
	data, err := readFile(c.File, sheet.MaxBytes)
	if err != nil {
		return err
	}
	options, err := c.listOptions(register.RosterSchema)
	if err != nil {
		return err
	}
	file := registerdb.File{Name: filepath.Base(c.File), Data: data, Options: options}
	a.working("Importing %s", c.File)
	return a.withBooks(ctx, func(books *db.DB) error {
		operator, err := c.operator(ctx, books)
		if err != nil {
			return err
		}
		roster, err := db.Write(ctx, books, operator, func(tx *db.Tx) (register.Roster, error) { return c.apply(ctx, tx, &file) })
		if table.IsQuestion(err) {
			return unreadableList(c.File, err)
		} else if err != nil {
			return err
		}
		prisoner := func(row register.Row) register.Prisoner { return row.Prisoner }
		report := rosterReport{
			Admitted: db.Map(roster.With(register.Admit), prisoner), Changed: db.Map(roster.With(register.Change), prisoner),
			Unchanged: len(roster.With(register.Unchanged)), Reading: describeReading(table.Survey(data, register.RosterSchema, file.Options)),
		}
		text := fmt.Sprintf("%d admitted, %d changed, %d unchanged.", len(report.Admitted), len(report.Changed), report.Unchanged)
		if c.DryRun {
			text = "Nothing was changed. It would be: " + text
		}
		return a.report(report, report.Reading.under(text))
	})
}

func (c rosterImportCommand) apply(ctx context.Context, tx *db.Tx, file *registerdb.File) (register.Roster, error) {
	pools, err := registerdb.Pools(ctx, tx)
	if err != nil {
		return nil, err
	}
	pools = slices.DeleteFunc(pools, func(pool ledger.BankAccount) bool { return c.BankAccount != "" && pool.Number != c.BankAccount })
	if len(pools) != 1 {
		return nil, badInput("Name one of the institution's pooled bank accounts with --bank-account.")
	}
	file.BankAccount = pools[0].ID
	layout := listdb.Layout{Kind: listdb.Roster, Schema: register.RosterSchema}
	if file.Options, err = layout.Recall(ctx, tx, file.Data, file.Options); err != nil {
		return nil, err
	}
	roster, err := registerdb.Plan(ctx, tx, *file)
	if err != nil {
		return nil, err
	}
	if bad := roster.With(register.Bad); len(bad) > 0 {
		return nil, fault.Invalid("bad_rows", "{0}: {1}", file.Name, strings.Join(db.Map(bad, describeBadRow), "\n"))
	}
	if c.DryRun {
		return roster, nil
	}
	return registerdb.Import(ctx, tx, *file, "")
}

func describeBadRow(row register.Row) string {
	if text := row.Remark.String(); strings.HasPrefix(text, row.Place.String()) {
		return text
	}
	return fmt.Sprintf("%s: %s", row.Place, row.Remark)
}
