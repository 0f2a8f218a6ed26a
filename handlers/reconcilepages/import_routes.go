package reconcilepages

import (
	"context"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// registerImports adds the area's routes, and its parts of other pages.
func registerImports(router *page.Router) {
	router.Get("/statements", access.ReadBooks, listFiles)
	router.Form("/statements/import", access.ImportStatements, uploadFile).Limit(bankfile.MaxBytes)
	router.Get("/statements/:id", access.ReadBooks, showFile)
	router.Get("/statements/:id/original", access.ReadBooks, downloadFile)
	router.Form("/statements/:id/reading", access.ImportStatements, rereadFile).ReadsFile()
	router.Post("/statements/:id/confirm", access.ImportStatements, confirmFile).ReadsFile()
	router.Get("/statements/held", access.ReadBooks, listHeld)
	router.Form("/statements/held/decide", access.Reconcile, decideHeld)
	router.Get("/statement-lines", access.ReadBooks, listLines)
	router.Get("/statement-lines/:id", access.ReadBooks, showLine)
	router.Form("/statement-lines/:id/withdraw", access.Reconcile, withdrawLine)

	router.Today(access.ImportStatements, addImportsToToday)
	page.Extend(router, access.ReadBooks, extendTransaction)
	page.Extend(router, access.ReadBooks, extendBankAccount)
	page.Extend(router, access.Reconcile, offerWithdrawal)
}

func addImportsToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	held, err := statementdb.Waiting(ctx, tx, statement.Held)
	if err != nil {
		return err
	}
	previewed, err := reconciledb.CountPreviewedFiles(ctx, tx)
	if err != nil {
		return err
	}
	shortcut := reconcileview.ImportAction
	shortcut.Primary = false
	work.Shortcuts = append(work.Shortcuts, shortcut)
	work.Awaiting = append(work.Awaiting,
		ui.Task{What: phrase.Say("Statement lines that may be duplicates"), Count: held.Lines, Href: "/statements/held"},
		ui.Task{What: phrase.Say("Statements uploaded but not imported"), Count: previewed, Href: "/statements?state=previewed"})
	return nil
}

func extendTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	lines, err := statementdb.LinesBehind(ctx, tx, t.ID)
	if err != nil {
		return err
	}
	for _, line := range lines {
		extras.Facts = append(extras.Facts,
			ui.Message("Statement line", phrase.Say("{0} on {1}", line.Amount, line.BookedOn)).Link(reconcileview.LinePath(line.ID)))
	}
	return nil
}

func extendBankAccount(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, extras *ui.Extras) error {
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return err
	}
	extras.Actions = append(extras.Actions,
		ui.Action{Label: "Import a statement", Href: ui.Href("/statements/import", "bank_account", bank.Number), Needs: access.ImportStatements},
		ui.Action{Label: "Statement lines", Href: ui.Href("/statement-lines", "bank_account", bank.Number)})
	for _, run := range coverage.Gapless[max(0, len(coverage.Gapless)-3):] {
		extras.Facts = append(extras.Facts, ui.Code("Statements with no gap", run.From.String()+" – "+run.Through.String()))
	}
	return nil
}
