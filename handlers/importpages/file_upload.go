package importpages

import (
	"context"
	"strconv"

	"bursar/db"
	"bursar/db/importdb"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement/intake"
	"bursar/domain/statement/read"
	"bursar/handlers/page"
	"bursar/views/statementview"
	"bursar/views/tableview"
	"bursar/views/ui"
)

// bankField chooses a bank account by its number.
func bankField(banks []ledger.BankAccount, into *string) *ui.Field {
	return ui.SelectField("bank_account", "Bank account", into, ui.OptionsOf(banks, func(bank ledger.BankAccount) (string, phrase.Message) {
		return bank.Number, phrase.Literal(bank.Bank + " " + bank.Number)
	}))
}

func upload(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		number  string
		sent    ui.Upload
		options read.Options
	)
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if len(banks) == 1 {
		number = banks[0].Number
	}
	return page.Form{
		Heading: ui.Heading{Title: "Import a statement", Back: statementview.Back, Lead: phrase.Say("You see a preview before anything is posted. Overlapping an earlier statement does no harm.")},
		Fields: ui.Fields{
			bankField(banks, &number),
			ui.FileField("file", "Statement file", &sent).Hint("As the bank gave it: CSV, Excel, camt.053 or MT940, or a ZIP of them, up to {0} MB.", strconv.Itoa(read.MaxBytes>>20)),
			tableview.Encoding(&options.Options),
		},
		Submit: "Preview the file",
		Run: func(string) (page.Done, error) {
			bank, err := ledgerdb.BankAccountByNumber(ctx, tx, number)
			if err != nil {
				return page.Done{}, err
			}
			file, err := importdb.Upload(ctx, tx, bank.ID, sent.Name, sent.Data, options)
			return next(file), fault.On("file", err)
		},
	}, err
}

// next is where a file that has just been read leads.
func next(file intake.File) page.Done {
	switch {
	case file.State == intake.Imported:
		return page.Done{To: statementview.FilePath(file.ID), Notice: ui.Say(ui.Info, "This very file has been imported before. Nothing was changed.")}
	case file.HasQuestion():
		return page.Done{To: statementview.FilePath(file.ID, "reading")}
	}
	return page.Done{To: statementview.FilePath(file.ID)}
}

func confirm(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Done{To: statementview.FilePath(r.Int("id"))}, importdb.Confirm(ctx, tx, r.Int("id"), r.Query("reading"), r.Query("all_money_in") == "yes")
}
