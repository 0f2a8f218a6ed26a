package batchpages

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/reviewdb"
	"bursar/domain/batch"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/handlers/page"
	"bursar/views/batchview"
	"bursar/views/ui"
)

// draft is the batch that a form is about, and the version of it that was on the screen.
type draft struct {
	batch.Batch
	seen batchdb.Seen
}

func findDraft(ctx context.Context, tx *db.Tx, r *page.Request) (*draft, error) {
	b, err := batchdb.Get(ctx, tx, r.ID("id"))
	return &draft{Batch: b, seen: batchdb.Seen{ID: b.ID, Version: b.Version}}, cmp.Or(err, b.Expect(batch.Draft))
}

func (d *draft) form(title phrase.Text, fields ui.Fields, run func(key string) error, done phrase.Text) page.Form {
	return page.Form{
		Heading: heading(d.Batch, title), Fields: append(fields, ui.HiddenNumber("version", &d.seen.Version)), Submit: title,
		Run: func(key string) (page.Done, error) { return page.Success(batchview.Path(d.ID), done), run(key) },
	}
}

func heading(b batch.Batch, title phrase.Text) ui.Heading {
	return ui.Heading{Title: title, Lead: phrase.Say("{0}: {1}", b.Kind, b.Title), Back: ui.Action{Label: "Back to the batch", Href: batchview.Path(b.ID)}}
}

func recheck(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	b, err := batchdb.Recheck(ctx, tx, r.ID("id"))
	return page.Success(batchview.Path(b.ID), "Every row has been checked again."), err
}

func putBack(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	b, err := batchdb.PutBack(ctx, tx, r.ID("id"))
	return page.Success(batchview.Path(b.ID), "Every row has been checked again."), err
}

// leaveOut is for the ticked rows, or with none ticked for every bad row.
func leaveOut(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	rows, err := tickedRows(r)
	what := phrase.Say("Every bad row will be left out: {0}.", d.Bad.Say())
	if len(rows) > 0 {
		what = phrase.Say("The ticked rows will be left out: {0|row|rows}.", len(rows))
	}
	var reason string
	form := d.form("Leave these rows out", ui.Fields{ui.TextField("reason", "Reason", &reason).Focused()}, func(string) error {
		_, err := batchdb.LeaveOut(ctx, tx, d.seen, rows, reason)
		return err
	}, "The rows are left out. They can be downloaded, corrected and sent as another batch.")
	form.Above = ui.Notice{Tone: ui.Warn, Title: what}
	return form, err
}

func tickedRows(r *page.Request) ([]int, error) {
	if r.Query(ui.TickName) == "" {
		return nil, nil
	}
	ticked, err := r.Ticked()
	// What is not a number is row zero, which no file has.
	return db.Map(ticked, func(text string) int { row, _ := strconv.Atoi(text); return row }), err
}

func confirmRepeats(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	rows, err := tickedRows(r)
	var reason string
	form := d.form("Confirm as due again", ui.Fields{ui.TextField("reason", "Reason", &reason).Focused()}, func(string) error {
		_, err := batchdb.ConfirmRepeats(ctx, tx, d.seen, rows, reason)
		return err
	}, "The rows are back in the batch. The reviewer is asked to accept each duplicate.")
	form.Above = ui.Say(ui.Warn, "Another batch has these rows for this period. Confirm them only if the money is due a second time.")
	return form, err
}

func correctControl(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	var reason string
	return d.form("Correct the control figures", append(controlFields(&d.Control), ui.TextField("reason", "Reason", &reason)), func(string) error {
		return batchdb.CorrectControl(ctx, tx, d.seen, d.Control, reason)
	}, "The control figures have been corrected."), err
}

func discard(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	form := d.form("Discard the batch", nil, func(string) error { return batchdb.Discard(ctx, tx, d.ID) }, "The batch is discarded. Nothing was posted.")
	form.Above = ui.Say(ui.Warn, "A discarded batch is never posted. Its file can be uploaded again as a new one.")
	return form, err
}

func expectFunding(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	funding, err := batchdb.Funding(ctx, tx, d.Batch)
	at := slices.IndexFunc(funding, func(funds batch.Funds) bool { return funds.BankAccount == r.Query("bank_account") })
	if err != nil || at < 0 {
		return page.Form{}, cmp.Or[error](err, db.ErrNotFound)
	}
	terms := receipt.Terms{Account: funding[at].House.ID, Amount: funding[at].Unexpected()}
	return d.form("Expect the funding", ui.Fields{
		ui.MoneyField("amount", "Amount", &terms.Amount).Hint("Exactly what will be paid into bank account {0}.", funding[at].BankAccount),
		ui.TextField("payer", "Payer", &terms.Payer).Hint("As the bank statement will show the name."),
		ui.TextField("reference", "Reference", &terms.Reference).Optional(),
	}, func(key string) error {
		terms.ID = tx.CallerID(key)
		_, err := batchdb.ExpectFunding(ctx, tx, d.ID, terms)
		return err
	}, "The funding is expected."), nil
}

func submit(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	d, err := findDraft(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	proposal, err := batchdb.Describe(ctx, tx, d.Batch)
	form := d.form("Send for review", nil, func(key string) error {
		_, err := batchdb.Submit(ctx, tx, key, d.seen)
		return err
	}, "The batch awaits review, and is posted once it is approved.")
	form.Above = batchview.Proposal(proposal.Content)
	return form, err
}

func reverse(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	b, err := batchdb.Get(ctx, tx, r.ID("id"))
	reversal := batchdb.Reversal{Batch: b.ID}
	return page.Form{
		Heading: heading(b, "Reverse the batch"), Fields: ui.Fields{ui.TextField("reason", "Reason", &reversal.Reason).Focused()},
		Confirm: true, Submit: "Send for review",
		Summary: func(summary *ui.Summary) (err error) {
			var proposal reviewdb.Proposal
			proposal, err = batchdb.DescribeReversal(ctx, tx, reversal)
			summary.Facts, summary.Warnings = ui.Stated(proposal.Facts), proposal.Warnings
			return err
		},
		Run: func(key string) (page.Done, error) {
			_, err := batchdb.RequestReversal(ctx, tx, key, reversal)
			return page.Success(batchview.Path(b.ID), "The reversal of the batch awaits review."), err
		},
	}, cmp.Or(err, b.Expect(batch.Posted))
}
