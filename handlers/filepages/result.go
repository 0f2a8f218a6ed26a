package filepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/domain/fault"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/fileview"
	"bursar/views/ui"
)

func upload(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	file, err := filedb.Get(ctx, tx, r.ID("id"))
	var sent ui.Upload
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Result of {0}", file.Number()), Back: fileview.BackTo(file.ID)},
		Fields: ui.Fields{
			ui.FileField("file", "Result file", &sent).
				Hint("As the bank’s portal gave it: XLSX, XLS or CSV, with each payment’s status, amount, and reference or account."),
		},
		Submit: "Preview the result",
		Run: func(key string) (page.Done, error) {
			id := tx.CallerID(key)
			return page.Done{To: fileview.ResultPath(id)}, fault.On("file", filedb.Upload(ctx, tx, id, file.ID, sent.Name, sent.Data))
		},
	}, err
}

func preview(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	shown, err := filedb.PreviewResult(ctx, tx, r.ID("id"))
	return fileview.Result(shown.Result, shown.File.Summary, shown.Judgement), err
}

func original(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	result, data, err := filedb.Result(ctx, tx, r.ID("id"))
	return page.File{Name: result.Name, Data: data}, err
}

func apply(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	applied, err := filedb.Apply(ctx, tx, r.ID("id"))
	paid, _ := applied.Sum(payoutfile.Settle)
	failed, _ := applied.Sum(payoutfile.Release)
	other, _ := applied.Sum(payoutfile.Nothing, payoutfile.Doubt, payoutfile.Contradict)
	done := page.Success(fileview.Path(applied.File.ID), "Paid: {0}. Failed, and sent for review: {1}. Rows that settled nothing: {2}.", paid, failed, other)
	if other > 0 {
		done.Notice.Tone = ui.Warn
	}
	return done, err
}
