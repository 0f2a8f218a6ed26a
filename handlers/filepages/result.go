package filepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/db/listdb"
	"bursar/domain/access"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/listpages"
	"bursar/handlers/page"
	"bursar/views/fileview"
	"bursar/views/ui"
)

// The terms of a result are the payout file that it answers.
var resultLists = listpages.Kind[ref.ID]{
	Name: listdb.Result, Needs: access.PayOut, About: filedb.AboutResult,
	Form: func(file ref.ID) string { return fileview.Path(file, "result") },
	Layout: func(ctx context.Context, tx *db.Tx, id ref.ID) (listdb.Layout, error) {
		file, err := filedb.Get(ctx, tx, id)
		return listdb.Layout{Kind: listdb.Result, Schema: payoutfile.ResultSchema(file.Layout)}, err
	},
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u listdb.Upload[ref.ID]) (page.Done, error) {
		return page.Done{To: fileview.ResultPath(u.ID)}, filedb.Upload(ctx, tx, u.ID, u.Terms, u.Name, u.Data, u.Options)
	},
}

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
			return resultLists.Receive(ctx, tx, key, file.ID, sent)
		},
	}, err
}

func preview(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	shown, err := filedb.PreviewResult(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	reading, err := resultLists.Panel(ctx, tx, shown.Result.ID, shown.Result.AppliedAt == nil)
	return fileview.Result(shown.Result, shown.File.Summary, shown.Judgement, reading), err
}

func original(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	result, err := filedb.Result(ctx, tx, r.ID("id"))
	return page.File{Name: result.Name, Data: result.Data}, err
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
