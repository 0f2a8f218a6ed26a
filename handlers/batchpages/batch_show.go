package batchpages

import (
	"context"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/batch"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/batchview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter batchdb.Filter
	return page.List[batch.Batch]{
		Heading: ui.Heading{Title: "Batches", Actions: []ui.Action{{Label: "New batch", Href: "/batches/new", Needs: access.PostBatches, Primary: true}}},
		Filters: ui.Fields{
			ui.SelectField("kind", "Kind", &filter.Kind, ui.Options(batch.Kinds...)),
			ui.SelectField("state", "State", &filter.State, ui.Options(batch.States...)),
		},
		Table: batchview.Batches,
		Fetch: func(after page.Cursor, limit int) ([]batch.Batch, error) {
			return batchdb.List(ctx, tx, filter, after.Int(), limit)
		},
		Cursor: func(b batch.Batch) page.Cursor { return page.IntCursor(b.No) },
	}.Show(ctx, tx, r)
}

func show(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	b, err := batchdb.Get(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	above, ready, err := notices(ctx, tx, b)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, batchdb.About(b.ID))
	if err != nil {
		return nil, err
	}
	reading, err := lists.Panel(ctx, tx, b.ID, b.State == batch.Draft)
	if err != nil {
		return nil, err
	}
	split, err := batchdb.Split(ctx, tx, b)
	if err != nil {
		return nil, err
	}
	if b.State == batch.Draft || b.State == batch.InReview {
		for _, warning := range split.Warnings() {
			above = append(above, ui.Notice{Tone: ui.Warn, Title: warning})
		}
	}
	var filter batchdb.LineFilter
	lines := page.List[batch.Line]{
		Heading: ui.Heading{
			Name: phrase.Say("{0}: {1}", b.Kind, b.Title), State: batchview.State(b),
			Back: ui.Action{Label: "Batches", Href: "/batches"}, Actions: actions(b, ready),
		},
		Above: templ.Join(append(above, ui.Stats(
			tile("Control figures", b.Control).Flag(b.CheckControl() != nil, ui.Bad), tile("Good rows", b.Good),
			tile("Bad rows", b.Bad).Flag(b.Bad.Count > 0, ui.Bad), tile("Rows left out", b.LeftOut),
		), reading)...),
		Below: batchview.Record(slices.Concat(
			[]ui.Fact{ui.Text("File", b.FileName), ui.Code("For the month", b.Month(tx.Day))}, ui.Stated(split.Facts()), []ui.Fact{ui.Day("Posted on", b.PostedOn), ui.Text("Reason", b.Reason)},
		), events),
		Filters: ui.Fields{
			ui.SelectField("show", "State", &filter.Show, ui.Options(batchdb.ShowBad, batchdb.ShowLeftOut, batchdb.ShowRepeated, batchdb.ShowConfirmed, batchdb.ShowGood)),
			ui.TextField("q", "Number or name", &filter.Search),
		},
		Table: batchview.Lines(b, split, tx.Settings.Categories),
		Fetch: func(after page.Cursor, limit int) ([]batch.Line, error) {
			return batchdb.Lines(ctx, tx, b.ID, filter, after.Int(), limit)
		},
		Cursor: func(line batch.Line) page.Cursor { return page.IntCursor(line.No) },
	}
	if b.State == batch.Draft && r.Actor.May(access.PostBatches) {
		lines.Ticked = []ui.Action{{Label: "Leave these rows out", Href: batchview.Path(b.ID, "leave-out")}}
		if b.LeftOut.Count > 0 {
			lines.Ticked = append(lines.Ticked, ui.Action{Label: "Confirm as due again", Href: batchview.Path(b.ID, "confirm")})
		}
		lines.Table.Tick = func(line batch.Line) string {
			if line.LeftOut && !line.Repeated() {
				return ""
			}
			return strconv.Itoa(line.No)
		}
	}
	return lines.Show(ctx, tx, r)
}

func tile(label phrase.Text, sum batch.Sum) ui.Fact {
	return ui.Money(label, sum.Total).Note(phrase.Say("{0|row|rows}", sum.Count))
}

func actions(b batch.Batch, ready bool) []ui.Action {
	onDraft := func(label phrase.Text, path string, shown, post bool) ui.Action {
		return ui.Action{Label: label, Href: batchview.Path(b.ID, path), Needs: access.PostBatches, Hidden: b.State != batch.Draft || !shown, Post: post}
	}
	send := onDraft("Send for review", "submit", ready, false)
	send.Primary = true
	return []ui.Action{
		send, onDraft("Check again", "check", true, true), onDraft("Put the rows back", "put-back", b.LeftOut.Count > 0, true),
		{Label: "Download the rejects", Href: batchview.Path(b.ID, "rejects"), Hidden: b.Bad.Count+b.LeftOut.Count == 0},
		onDraft("Discard the batch", "discard", true, false),
		{Label: "Reverse the batch", Href: batchview.Path(b.ID, "reverse"), Needs: access.Reverse, Danger: true, Hidden: b.State != batch.Posted},
	}
}

// notices says what the batch waits for, and reports whether it is a draft that waits for nothing.
func notices(ctx context.Context, tx *db.Tx, b batch.Batch) (shown []templ.Component, ready bool, err error) {
	if b.Broken {
		return []templ.Component{ui.Notice{Tone: ui.Bad, Title: batch.ErrTampered.Message}}, false, nil
	}
	shown = append(shown, ui.Notice{Tone: ui.Bad, Title: b.Failure})
	if b.State.Working() {
		shown = append(shown, ui.Progress(phrase.Say("{0}: {1}", b.State, b.Good.Say()), 0, 0))
	}
	reviews, err := reviewdb.Of(ctx, tx, batchdb.About(b.ID))
	if err != nil {
		return nil, false, err
	}
	for _, asked := range reviews {
		if asked.State == review.Pending {
			shown = append(shown, ui.Notice{
				Tone: ui.Info, Title: phrase.Say("{0}: {1}", asked.State, asked.Title), Link: ui.Action{Label: "See the request", Href: reviewview.Path(asked)},
			})
		}
	}
	if b.State != batch.Draft && b.State != batch.InReview {
		return shown, false, nil
	}
	twins, err := batchdb.Twins(ctx, tx, b)
	if err != nil {
		return nil, false, err
	}
	for _, twin := range twins {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: twin.AsTwin(tx.Zone), Link: ui.Action{Label: "See that batch", Href: batchview.Path(twin.ID)}})
	}
	repeated, confirmed, err := batchdb.Repeats(ctx, tx, b.ID)
	if err != nil {
		return nil, false, err
	}
	shown = append(shown, repeatNotices(b, repeated, confirmed)...)
	funding, err := batchdb.Funding(ctx, tx, b)
	obstacles := b.Obstacles(funding)
	unfunded := slices.DeleteFunc(funding, func(funds batch.Funds) bool { return funds.Missing() == 0 })
	for _, obstacle := range obstacles {
		refusal, _ := fault.As(obstacle)
		notice := ui.Notice{Tone: ui.Warn, Title: refusal.Message}
		switch refusal.Code {
		case "bad_rows":
			notice.Link = ui.Action{Label: "Leave out the bad rows", Href: batchview.Path(b.ID, "leave-out")}
		case "wrong_control":
			notice.Link = ui.Action{Label: "Correct the control figures", Href: batchview.Path(b.ID, "control")}
		case "unfunded":
			notice.Detail, notice.Link = fundingAdvice(b, unfunded[0])
			unfunded = unfunded[1:]
		}
		notice.Link.Needs, notice.Link.Hidden = access.PostBatches, b.State != batch.Draft
		shown = append(shown, notice)
	}
	return shown, len(obstacles) == 0, err
}

func repeatNotices(b batch.Batch, repeated, confirmed []batch.Line) (shown []templ.Component) {
	see := func(show batchdb.Show) ui.Action {
		return ui.Action{Label: "See those rows", Href: ui.Href(batchview.Path(b.ID), "show", string(show))}
	}
	if len(repeated) > 0 {
		notice := ui.Notice{Tone: ui.Warn, Title: batch.SayRepeated(repeated), Link: see(batchdb.ShowRepeated)}
		if b.Kind == batch.Charges && b.State == batch.Draft {
			notice.Link = ui.Action{Label: "Confirm them all as due again", Href: batchview.Path(b.ID, "confirm"), Needs: access.PostBatches}
		}
		shown = append(shown, notice)
	}
	if len(confirmed) > 0 {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: batch.SayConfirmed(confirmed), Link: see(batchdb.ShowConfirmed)})
	}
	return shown
}

func fundingAdvice(b batch.Batch, funds batch.Funds) (phrase.Message, ui.Action) {
	if funds.Unexpected() == 0 {
		return phrase.Say("{0} is expected. It arrives when the statement that shows it is imported.", funds.Expected.Grouped()), ui.Action{}
	}
	advice := phrase.Say("Have the money paid into that bank account, and say here who sends it, so that its statement line is recognised.")
	if funds.Expected > 0 {
		advice = phrase.Say("{0} is already expected, which leaves {1}. {2}", funds.Expected, funds.Unexpected(), advice)
	}
	return advice, ui.Action{Label: "Expect the funding", Href: ui.Href(batchview.Path(b.ID, "fund"), "bank_account", funds.BankAccount)}
}
