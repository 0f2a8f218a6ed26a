package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

// The terms of a result are the payout file that it answers.
var resultLists = page.ListKind[ref.ID]{
	Name: admindb.ResultList, Needs: access.PayOut, About: payoutdb.AboutResult,
	Form: func(file ref.ID) string { return payoutview.FilePath(file, "result") },
	Layout: func(ctx context.Context, tx *db.Tx, id ref.ID) (admindb.ListLayout, error) {
		file, err := payoutdb.GetFile(ctx, tx, id)
		if err != nil {
			return admindb.ListLayout{}, err
		}
		return admindb.ListLayout{Kind: admindb.ResultList, Schema: payout.ResultSchema(file.Layout)}, nil
	},
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u admindb.Upload[ref.ID]) (page.Done, error) {
		return page.Done{To: payoutview.ResultPath(u.ID)}, payoutdb.UploadResult(ctx, tx, u.ID, u.Terms, u.Name, u.Data, u.Options)
	},
}

func uploadResult(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	file, err := payoutdb.GetFile(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	var sent ui.Upload
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Result of {0}", file.Number()), Back: payoutview.BackToFile(file.ID)},
		Fields: ui.Fields{
			ui.FileField("file", "Result file", &sent).
				Hint("As the bank’s portal gave it: XLSX, XLS or CSV, with each payment’s status, amount, and reference or account."),
		},
		Submit: "Preview the result",
		Run: func(key string) (page.Done, error) {
			return resultLists.Receive(ctx, tx, key, file.ID, sent)
		},
	}, nil
}

func previewResult(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	shown, err := payoutdb.PreviewResult(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	reading, err := resultLists.Panel(ctx, tx, shown.Result.ID, shown.Result.AppliedAt == nil)
	if err != nil {
		return nil, err
	}
	return payoutview.Result(shown.Result, shown.File.FileSummary, shown.ResultJudgement, reading), nil
}

func downloadResult(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	result, err := payoutdb.GetResult(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	return page.File{Name: result.Name, Data: result.Data}, nil
}

func applyResult(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	applied, err := payoutdb.ApplyResult(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Done{}, err
	}
	paid, _ := applied.Sum(payout.ResultSettles)
	failed, _ := applied.Sum(payout.ResultReleases)
	other, _ := applied.Sum(payout.ResultChangesNothing, payout.ResultDoubts, payout.ResultContradicts)
	done := page.Success(payoutview.FilePath(applied.File.ID), "Paid: {0}. Failed, and sent for review: {1}. Rows that settled nothing: {2}.", paid, failed, other)
	if other > 0 {
		done.Notice.Tone = ui.Warn
	}
	return done, nil
}
