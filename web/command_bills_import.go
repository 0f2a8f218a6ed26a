package web

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

type billsImportCommand struct {
	File   string `arg:"" help:"A portal's export: CSV, XLSX or XLS."`
	Holder string `required:"" placeholder:"CODE" help:"Whose bills they are."`
	Owed   bool   `help:"The file lists bills that the holder must pay, and not bills that it holds."`
	Anyway bool   `help:"Import bills whose faces suggest another holder, or the other side of the books."`
	institutionFlag
	listFlags
}

func (billsImportCommand) Help() string {
	return `Takes the file whole or not at all. A piece that is already known is skipped. One that overlaps another, or
whose amount differs from its range, refuses the file. docs/formats.md lists the columns.`
}

type billsImportReport struct {
	Rows     int          `json:"rows"`
	New      int          `json:"new"`
	Known    int          `json:"known"`
	Amount   money.Amount `json:"amount"`
	Warnings []string     `json:"warnings"`
	Reading  listReading  `json:"reading"`
}

func (c billsImportCommand) Run(ctx context.Context, a *app) error {
	data, err := readFile(c.File, sheet.MaxBytes)
	if err != nil {
		return err
	}
	options, err := c.listOptions(bill.ImportSchema)
	if err != nil {
		return err
	}
	side := bill.Receivable
	if c.Owed {
		side = bill.Payable
	}
	a.working("Importing %s", c.File)
	return a.withBooks(ctx, func(books *db.DB) error {
		operator, err := c.holdersOperator(ctx, books)
		if err != nil {
			return err
		}
		done, err := db.Write(ctx, books, operator, func(tx *db.Tx) (bill.Imported, error) {
			options, err = admindb.ListLayout{Kind: admindb.BillList, Schema: bill.ImportSchema}.Recall(ctx, tx, data, options)
			if err != nil {
				return bill.Imported{}, err
			}
			rows, err := bill.ReadImport(data, options)
			if err != nil {
				return bill.Imported{}, unreadableList(c.File, err)
			}
			planned, err := billdb.PreviewImport(ctx, tx, c.Holder, side, rows)
			if err != nil {
				return bill.Imported{}, err
			}
			if len(planned.Misfits) > 0 && !c.Anyway {
				return bill.Imported{}, fault.Invalid("bill_misfit", "{0} Check --holder and --owed, or add --anyway.", planned.Misfits[0])
			}
			return billdb.Import(ctx, tx, c.Holder, side, rows)
		})
		if err != nil {
			return err
		}
		report := billsImportReport{Rows: done.Rows, New: done.New, Known: done.Known, Amount: done.Amount, Warnings: []string{}}
		text := []string{fmt.Sprintf("%s: %d new, worth %s, and %d already known.", counted(int64(done.Rows), "row", "rows"), done.New, done.Amount.Grouped(), done.Known)}
		for _, number := range done.Doubtful {
			report.Warnings = append(report.Warnings, number.Doubt().String())
		}
		for _, number := range slices.Sorted(maps.Keys(done.Flags)) {
			report.Warnings = append(report.Warnings, fmt.Sprintf("Bill %s is now flagged: %s.", number, done.Flags[number].Label()))
		}
		report.Warnings = append(report.Warnings, db.Map(done.Reflagged, phrase.Message.String)...)
		report.Reading = describeReading(table.Survey(data, bill.ImportSchema, options))
		return a.report(report, report.Reading.under(strings.Join(append(text, report.Warnings...), "\n")))
	})
}

// holdersOperator needs no --institution where only one has a holder with the code.
func (c billsImportCommand) holdersOperator(ctx context.Context, books *db.DB) (access.Actor, error) {
	institutions, err := admindb.Institutions(ctx, books)
	if err != nil {
		return access.Actor{}, err
	}
	var owners []access.Actor
	for _, institution := range institutions {
		operator := access.Operator(institution.ID)
		if _, err := db.Read(ctx, books, operator, func(tx *db.Tx) (bill.Holder, error) { return billdb.HolderByCode(ctx, tx, c.Holder) }); err == nil {
			owners = append(owners, operator)
		}
	}
	if c.Institution == "" && len(owners) == 1 {
		return owners[0], nil
	}
	return c.operator(ctx, books)
}
