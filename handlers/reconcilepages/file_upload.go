package reconcilepages

import (
	"context"
	"strconv"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// bankField chooses a bank account by its number.
func bankField(banks []ledger.BankAccount, into *string) *ui.Field {
	return ui.SelectField("bank_account", "Bank account", into, ui.OptionsOf(banks, func(bank ledger.BankAccount) (string, phrase.Message) {
		return bank.Number, phrase.Literal(bank.Bank + " " + bank.Number)
	}))
}

func uploadFile(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		number  string
		sent    ui.Upload
		options bankfile.Options
	)
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	if len(banks) == 1 {
		number = banks[0].Number
	}
	return page.Form{
		Heading: ui.Heading{Title: "Import a statement", Back: reconcileview.BackToFiles, Lead: phrase.Say("You see a preview before anything is posted. Overlapping an earlier statement does no harm.")},
		Fields: ui.Fields{
			bankField(banks, &number),
			ui.FileField("file", "Statement file", &sent).Hint("As the bank gave it: CSV, Excel, camt.053 or MT940, or a ZIP of them, up to {0} MB.", strconv.Itoa(bankfile.MaxBytes>>20)),
			ui.EncodingField(&options.Options),
		},
		Submit: "Preview the file",
		Run: func(string) (page.Done, error) {
			bank, err := ledgerdb.BankAccountByNumber(ctx, tx, number)
			if err != nil {
				return page.Done{}, err
			}
			file, err := reconciledb.UploadFile(ctx, tx, bank.ID, sent.Name, sent.Data, options)
			if err != nil {
				return page.Done{}, fault.On("file", err)
			}
			return afterReading(file), nil
		},
	}, nil
}

// afterReading is where a file that has just been read leads.
func afterReading(file reconcile.File) page.Done {
	switch {
	case file.State == reconcile.FileImported:
		return page.Done{To: reconcileview.FilePath(file.ID), Notice: ui.Say(ui.Info, "This very file has been imported before. Nothing was changed.")}
	case file.HasQuestion():
		return page.Done{To: reconcileview.FilePath(file.ID, "reading")}
	}
	return page.Done{To: reconcileview.FilePath(file.ID)}
}

func confirmFile(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Done{To: reconcileview.FilePath(r.Int("id"))}, reconciledb.ConfirmFile(ctx, tx, r.Int("id"), r.Query("reading"), r.Query("all_money_in") == "yes")
}
