package web

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sitedb"
	"bursar/domain/calendar"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

type openingImportCommand struct {
	File        string       `arg:"" help:"The balances: CSV, XLSX or XLS."`
	BankAccount string       `required:"" placeholder:"NUMBER" help:"The pooled bank account, new or unused."`
	Day         calendar.Day `required:"" placeholder:"YYYY-MM-DD" help:"The day at whose end the balances stood."`
	Balance     money.Amount `required:"" placeholder:"AMOUNT" help:"The bank's own balance then."`
	Count       int          `required:"" placeholder:"N" help:"The control count of prisoners."`
	Total       money.Amount `required:"" placeholder:"AMOUNT" help:"The control total of their money."`
	Canteen     money.Amount `placeholder:"AMOUNT" help:"Canteen takings in the bank's balance."`
	Payroll     money.Amount `placeholder:"AMOUNT" help:"Payroll funding in it."`
	Interest    money.Amount `placeholder:"AMOUNT" help:"Interest in it."`
	Bank        string       `placeholder:"NAME" help:"The bank of a new bank account."`
	Channel     string       `placeholder:"CODE" help:"Its channel."`
	Device      string       `placeholder:"CODE" help:"Its device at Farm."`
	Parallel    bool         `help:"Leave all of the institution's payouts to the old system."`
	DryRun      bool         `help:"Check the file, and change nothing."`
	institutionFlag
	listFlags
}

func (openingImportCommand) Help() string {
	return `Opens a bank account and its prisoners' accounts. Every bad row and every figure that disagrees is listed,
and then nothing is loaded. docs/formats.md lists the columns.`
}

type openingReport struct {
	Loaded    bool            `json:"loaded"`
	Prisoners int             `json:"prisoners"`
	Sum       ledger.Balances `json:"sum"`
	Reading   listReading     `json:"reading"`
}

func (c openingImportCommand) Run(ctx context.Context, a *app) error {
	data, err := readFile(c.File, sheet.MaxBytes)
	if err != nil {
		return err
	}
	options, err := c.listOptions(site.BalanceSchema)
	if err != nil {
		return err
	}
	file := sitedb.OpeningFile{Name: filepath.Base(c.File), Data: data, Terms: site.OpeningTerms{
		BankAccount: c.BankAccount, Bank: c.Bank, Channel: c.Channel, Device: c.Device, Day: c.Day, Balance: c.Balance,
		Count: c.Count, Total: c.Total, Canteen: c.Canteen, Payroll: c.Payroll, Interest: c.Interest, Parallel: c.Parallel,
		Options: options,
	}}
	with, verb := a.withBooks, "Loaded"
	if c.DryRun {
		with, verb = a.readBooks, "Nothing was changed. It would load"
	}
	return with(ctx, func(books *db.DB) error {
		operator, err := c.operator(ctx, books)
		if err != nil {
			return err
		}
		opening, err := db.Read(ctx, books, operator, func(tx *db.Tx) (_ site.Opening, err error) {
			layout := admindb.ListLayout{Kind: admindb.OpeningList, Schema: site.BalanceSchema}
			if file.Terms.Options, err = layout.Recall(ctx, tx, data, file.Terms.Options); err != nil {
				return site.Opening{}, err
			}
			return sitedb.PreviewOpening(ctx, tx, file)
		})
		if table.IsQuestion(err) {
			return unreadableList(c.File, err)
		} else if err != nil {
			return err
		}
		problems := append(db.Map(opening.Bad(), func(row site.BalanceRow) phrase.Message { return row.Problem }), opening.Obstacles()...)
		if len(problems) > 0 {
			return badInput("%s was not loaded:\n%s", file.Name, strings.Join(db.Map(problems, phrase.Message.String), "\n"))
		}
		if !c.DryRun {
			if err := books.WriteAlone(ctx, operator, func(tx *db.Tx) error { return sitedb.LoadOpening(ctx, tx, file) }); err != nil {
				return err
			}
		}
		sum, reading := opening.Sum(), describeReading(table.Survey(data, site.BalanceSchema, file.Terms.Options))
		return a.report(openingReport{Loaded: !c.DryRun, Prisoners: len(opening.Rows), Sum: sum, Reading: reading}, reading.under(fmt.Sprintf(
			"%s %d prisoners with %s: %s personal, %s labour, %s frozen.", verb, len(opening.Rows), sum.Book, sum.Personal, sum.Labour, sum.Frozen)))
	})
}
