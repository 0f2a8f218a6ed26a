package prisonerpages

import (
	"context"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func listBatches(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter prisonerdb.BatchFilter
	return page.List[prisoner.Batch]{
		Heading: ui.Heading{Title: "Batches", Actions: []ui.Action{{Label: "New batch", Href: "/batches/new", Needs: access.PostBatches, Primary: true}}},
		Filters: ui.Fields{
			ui.SelectField("kind", "Kind", &filter.Kind, ui.Options(prisoner.BatchKinds...)),
			ui.SelectField("state", "State", &filter.State, ui.Options(prisoner.BatchStates...)),
		},
		Table: prisonerview.Batches,
		Fetch: func(after page.Cursor, limit int) ([]prisoner.Batch, error) {
			return prisonerdb.Batches(ctx, tx, filter, after.Int(), limit)
		},
		Cursor: func(b prisoner.Batch) page.Cursor { return page.IntCursor(b.No) },
	}.Show(ctx, tx, r)
}

func showBatch(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	b, err := prisonerdb.GetBatch(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	above, ready, err := notices(ctx, tx, b)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, prisonerdb.AboutBatch(b.ID))
	if err != nil {
		return nil, err
	}
	reading, err := batchLists.Panel(ctx, tx, b.ID, b.State == prisoner.BatchDraft)
	if err != nil {
		return nil, err
	}
	split, err := prisonerdb.SplitBatch(ctx, tx, b)
	if err != nil {
		return nil, err
	}
	if b.State == prisoner.BatchDraft || b.State == prisoner.BatchInReview {
		for _, warning := range split.Warnings() {
			above = append(above, ui.Notice{Tone: ui.Warn, Title: warning})
		}
	}
	var filter prisonerdb.LineFilter
	lines := page.List[prisoner.BatchLine]{
		Heading: ui.Heading{
			Name: phrase.Say("{0}: {1}", b.Kind, b.Title), State: prisonerview.BatchState(b),
			Back: ui.Action{Label: "Batches", Href: "/batches"}, Actions: actions(b, ready),
		},
		Above: templ.Join(append(above, ui.Stats(
			tile("Control figures", b.Control).Flag(b.CheckControl() != nil, ui.Bad), tile("Good rows", b.Good),
			tile("Bad rows", b.Bad).Flag(b.Bad.Count > 0, ui.Bad), tile("Rows left out", b.LeftOut),
		), reading)...),
		Below: prisonerview.BatchRecord(slices.Concat(
			[]ui.Fact{ui.Text("File", b.FileName), ui.Code("For the month", b.Month(tx.Day))}, ui.Stated(split.Facts()), []ui.Fact{ui.Day("Posted on", b.PostedOn), ui.Text("Reason", b.Reason)},
		), events),
		Filters: ui.Fields{
			ui.SelectField("show", "State", &filter.Show, ui.Options(prisonerdb.ShowBad, prisonerdb.ShowLeftOut, prisonerdb.ShowRepeated, prisonerdb.ShowConfirmed, prisonerdb.ShowGood)),
			ui.TextField("q", "Number or name", &filter.Search),
		},
		Table: prisonerview.BatchLines(b, split, tx.Settings.Categories),
		Fetch: func(after page.Cursor, limit int) ([]prisoner.BatchLine, error) {
			return prisonerdb.BatchLines(ctx, tx, b.ID, filter, after.Int(), limit)
		},
		Cursor: func(line prisoner.BatchLine) page.Cursor { return page.IntCursor(line.No) },
	}
	if b.State == prisoner.BatchDraft && r.Actor.May(access.PostBatches) {
		lines.Ticked = []ui.Action{{Label: "Leave these rows out", Href: prisonerview.BatchPath(b.ID, "leave-out")}}
		if b.LeftOut.Count > 0 {
			lines.Ticked = append(lines.Ticked, ui.Action{Label: "Confirm as due again", Href: prisonerview.BatchPath(b.ID, "confirm")})
		}
		lines.Table.Tick = func(line prisoner.BatchLine) string {
			if line.LeftOut && !line.Repeated() {
				return ""
			}
			return strconv.Itoa(line.No)
		}
	}
	return lines.Show(ctx, tx, r)
}

func tile(label phrase.Text, sum prisoner.LineSum) ui.Fact {
	return ui.Money(label, sum.Total).Note(phrase.Say("{0|row|rows}", sum.Count))
}

func actions(b prisoner.Batch, ready bool) []ui.Action {
	onDraft := func(label phrase.Text, path string, shown, post bool) ui.Action {
		return ui.Action{Label: label, Href: prisonerview.BatchPath(b.ID, path), Needs: access.PostBatches, Hidden: b.State != prisoner.BatchDraft || !shown, Post: post}
	}
	send := onDraft("Send for review", "submit", ready, false)
	send.Primary = true
	return []ui.Action{
		send, onDraft("Check again", "check", true, true), onDraft("Put the rows back", "put-back", b.LeftOut.Count > 0, true),
		{Label: "Download the rejects", Href: prisonerview.BatchPath(b.ID, "rejects"), Hidden: b.Bad.Count+b.LeftOut.Count == 0},
		onDraft("Discard the batch", "discard", true, false),
		{Label: "Reverse the batch", Href: prisonerview.BatchPath(b.ID, "reverse"), Needs: access.Reverse, Danger: true, Hidden: b.State != prisoner.BatchPosted},
	}
}

// notices says what the batch waits for, and reports whether it is a draft that waits for nothing.
func notices(ctx context.Context, tx *db.Tx, b prisoner.Batch) (shown []templ.Component, ready bool, err error) {
	if b.Broken {
		return []templ.Component{ui.Notice{Tone: ui.Bad, Title: prisoner.ErrBatchTampered.Message}}, false, nil
	}
	shown = append(shown, ui.Notice{Tone: ui.Bad, Title: b.Failure})
	if b.State.Working() {
		shown = append(shown, ui.Progress(phrase.Say("{0}: {1}", b.State, b.Good.Say()), 0, 0))
	}
	reviews, err := reviewdb.Of(ctx, tx, prisonerdb.AboutBatch(b.ID))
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
	if b.State != prisoner.BatchDraft && b.State != prisoner.BatchInReview {
		return shown, false, nil
	}
	twins, err := prisonerdb.TwinBatches(ctx, tx, b)
	if err != nil {
		return nil, false, err
	}
	for _, twin := range twins {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: twin.AsTwin(tx.Zone), Link: ui.Action{Label: "See that batch", Href: prisonerview.BatchPath(twin.ID)}})
	}
	repeated, confirmed, err := prisonerdb.RepeatedLines(ctx, tx, b.ID)
	if err != nil {
		return nil, false, err
	}
	shown = append(shown, repeatNotices(b, repeated, confirmed)...)
	funding, err := prisonerdb.BatchFunding(ctx, tx, b)
	obstacles := b.Obstacles(funding)
	unfunded := slices.DeleteFunc(funding, func(funds prisoner.BatchFunds) bool { return funds.Missing() == 0 })
	for _, obstacle := range obstacles {
		refusal, _ := fault.As(obstacle)
		notice := ui.Notice{Tone: ui.Warn, Title: refusal.Message}
		switch refusal.Code {
		case "bad_rows":
			notice.Link = ui.Action{Label: "Leave out the bad rows", Href: prisonerview.BatchPath(b.ID, "leave-out")}
		case "wrong_control":
			notice.Link = ui.Action{Label: "Correct the control figures", Href: prisonerview.BatchPath(b.ID, "control")}
		case "unfunded":
			notice.Detail, notice.Link = fundingAdvice(b, unfunded[0])
			unfunded = unfunded[1:]
		}
		notice.Link.Needs, notice.Link.Hidden = access.PostBatches, b.State != prisoner.BatchDraft
		shown = append(shown, notice)
	}
	return shown, len(obstacles) == 0, err
}

func repeatNotices(b prisoner.Batch, repeated, confirmed []prisoner.BatchLine) (shown []templ.Component) {
	see := func(show prisonerdb.Show) ui.Action {
		return ui.Action{Label: "See those rows", Href: ui.Href(prisonerview.BatchPath(b.ID), "show", string(show))}
	}
	if len(repeated) > 0 {
		notice := ui.Notice{Tone: ui.Warn, Title: prisoner.SayRepeated(repeated), Link: see(prisonerdb.ShowRepeated)}
		if b.Kind == prisoner.Charges && b.State == prisoner.BatchDraft {
			notice.Link = ui.Action{Label: "Confirm them all as due again", Href: prisonerview.BatchPath(b.ID, "confirm"), Needs: access.PostBatches}
		}
		shown = append(shown, notice)
	}
	if len(confirmed) > 0 {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: prisoner.SayConfirmed(confirmed), Link: see(prisonerdb.ShowConfirmed)})
	}
	return shown
}

func fundingAdvice(b prisoner.Batch, funds prisoner.BatchFunds) (phrase.Message, ui.Action) {
	if funds.Unexpected() == 0 {
		return phrase.Say("{0} is expected. It arrives when the statement that shows it is imported.", funds.Expected.Grouped()), ui.Action{}
	}
	advice := phrase.Say("Have the money paid into that bank account, and say here who sends it, so that its statement line is recognised.")
	if funds.Expected > 0 {
		advice = phrase.Say("{0} is already expected, which leaves {1}. {2}", funds.Expected, funds.Unexpected(), advice)
	}
	return advice, ui.Action{Label: "Expect the funding", Href: ui.Href(prisonerview.BatchPath(b.ID, "fund"), "bank_account", funds.BankAccount)}
}
