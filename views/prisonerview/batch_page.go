package prisonerview

import (
	"slices"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// BatchPage is what a batch's page shows around its lines.
type BatchPage struct {
	prisoner.Batch
	Split   prisoner.BatchSplit
	Reviews []review.Review
	Events  []ui.Event
	Today   calendar.Day
	Zone    *time.Location
	// Moved counts the lines that are kept from a wing officer.
	Moved int

	// The rest is needed only while the batch is undecided.
	Twins               []prisoner.Batch
	Repeated, Confirmed []prisoner.BatchLine
	Funding             []prisoner.BatchFunds
}

// Heading offers to send the batch for review only if nothing is in its way.
func (v BatchPage) Heading() ui.Heading {
	return ui.Heading{
		Name: phrase.Say("{0}: {1}", v.Kind, v.Title), State: batchState(v.Batch), Back: ui.Action{Label: "Batches", Href: "/batches"},
		Actions: append(v.orderActions(), batchActions(v.Batch, !v.Broken && len(v.Obstacles(v.Funding)) == 0)...),
	}
}

// Summary says what the batch waits for, and how its rows add up.
func (v BatchPage) Summary() templ.Component {
	shown := v.notices()
	if v.State.Undecided() {
		for _, warning := range v.Split.Warnings() {
			shown = append(shown, ui.Notice{Tone: ui.Warn, Title: warning})
		}
	}
	whole := sumTile("Control figures", v.Control).Flag(v.CheckControl() != nil, ui.Bad)
	if v.Kind.Derived() {
		whole = sumTile("Total", v.File())
	}
	if v.Kind == prisoner.Interest && v.Bad.Count+v.LeftOut.Count > 0 {
		shown = append(shown, ui.Say(ui.Info, "A share that is left out stays in “{0}” and goes to nobody else.", v.House()))
	}
	return templ.Join(append(shown, ui.Stats(
		whole, sumTile("Good rows", v.Good),
		sumTile("Bad rows", v.Bad).Flag(v.Bad.Count > 0, ui.Bad), sumTile("Rows left out", v.LeftOut),
	))...)
}

// Record is what the clerk said about the batch, beside what has happened to it.
func (v BatchPage) Record() templ.Component {
	return batchRecord(slices.Concat(
		[]ui.Fact{batchNumber(v.Batch), ui.Text("File", v.FileName), ui.Text("Wing", access.SayWings(v.Wings)), ui.Code("For the month", v.Month(v.Today)).If(!v.Kind.Derived())},
		ui.Stated(v.Split.Facts()),
		[]ui.Fact{ui.Day("Posted on", v.PostedOn), ui.Text("Reason", v.Reason)},
	), v.Events)
}

// LineActions are what can be done with the ticked lines of a draft.
func (v BatchPage) LineActions() []ui.Action {
	actions := []ui.Action{{Label: "Leave these rows out", Href: BatchPath(v.ID, "leave-out")}}
	if v.LeftOut.Count > 0 {
		actions = append(actions, ui.Action{Label: "Confirm as due again", Href: BatchPath(v.ID, "confirm")})
	}
	return actions
}

// BatchLineTick is the value of a line's tick box. A line that was left out on purpose has none.
func BatchLineTick(line prisoner.BatchLine) string {
	if line.LeftOut && !line.Repeated() {
		return ""
	}
	return strconv.Itoa(line.No)
}

func sumTile(label phrase.Text, sum prisoner.LineSum) ui.Fact {
	return ui.Money(label, sum.Total).Note(phrase.Say("{0|row|rows}", sum.Count))
}

func batchActions(b prisoner.Batch, ready bool) []ui.Action {
	onDraft := func(label phrase.Text, path string, shown, post bool) ui.Action {
		return ui.Action{Label: label, Href: BatchPath(b.ID, path), Needs: access.PrepareBatches, Hidden: b.State != prisoner.BatchDraft || !shown, Post: post}
	}
	send := onDraft("Send for review", "submit", ready, false)
	send.Primary = true
	return []ui.Action{
		send, onDraft("Check again", "check", true, true), onDraft("Put the rows back", "put-back", b.LeftOut.Count > 0, true),
		{Label: "Download the rejects", Href: BatchPath(b.ID, "rejects"), Hidden: b.Bad.Count+b.LeftOut.Count == 0},
		onDraft("Discard the batch", "discard", true, false),
		{Label: "Reverse the batch", Href: BatchPath(b.ID, "reverse"), Needs: access.Reverse, Danger: true, Hidden: b.State != prisoner.BatchPosted},
	}
}

func (v BatchPage) notices() []templ.Component {
	if v.Broken {
		return []templ.Component{ui.Notice{Tone: ui.Bad, Title: prisoner.ErrBatchTampered.Message}}
	}
	shown := []templ.Component{ui.Notice{Tone: ui.Bad, Title: v.Failure}}
	if v.Moved > 0 {
		moved := ui.Say(ui.Info, "Not shown, as the prisoner has moved to another wing: {0|row|rows}.", v.Moved)
		if v.State == prisoner.BatchDraft {
			moved.Detail = phrase.Say("The finance office can still send those rows for review. If you check the batch again, they become bad rows.")
		}
		shown = append(shown, moved)
	}
	if v.State.Working() {
		shown = append(shown, ui.Progress(phrase.Say("{0}: {1}", v.State, v.Good.Say()), 0, 0))
	}
	for _, asked := range v.Reviews {
		if asked.State == review.Pending {
			shown = append(shown, ui.Notice{
				Tone: ui.Info, Title: phrase.Say("{0}: {1}", asked.State, asked.Title),
				Link: ui.Action{Label: "See the request", Href: reviewview.Path(asked), Hidden: v.Moved > 0},
			})
		}
	}
	if !v.State.Undecided() {
		return shown
	}
	for _, twin := range v.Twins {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: twin.AsTwin(v.Zone), Link: ui.Action{Label: "See that batch", Href: BatchPath(twin.ID)}})
	}
	return slices.Concat(shown, repeatNotices(v.Batch, v.Repeated, v.Confirmed), v.obstacleNotices())
}

func (v BatchPage) obstacleNotices() (shown []templ.Component) {
	// Each of these is an obstacle, in this order.
	unfunded := slices.DeleteFunc(slices.Clone(v.Funding), func(funds prisoner.BatchFunds) bool { return funds.Missing() == 0 })
	for _, obstacle := range v.Obstacles(v.Funding) {
		notice := ui.Notice{Tone: ui.Warn, Title: obstacle.Message}
		switch obstacle.Code {
		case prisoner.CodeBadRows:
			notice.Link = ui.Action{Label: "Leave out the bad rows", Href: BatchPath(v.ID, "leave-out")}
		case prisoner.CodeWrongControl:
			notice.Link = ui.Action{Label: "Correct the control figures", Href: BatchPath(v.ID, "control")}
		case prisoner.CodeUnfunded:
			notice.Detail, notice.Link = fundingAdvice(v.Batch, unfunded[0])
			unfunded = unfunded[1:]
		}
		notice.Link.Needs, notice.Link.Hidden = access.PrepareBatches, v.State != prisoner.BatchDraft
		shown = append(shown, notice)
	}
	return shown
}

func repeatNotices(b prisoner.Batch, repeated, confirmed []prisoner.BatchLine) (shown []templ.Component) {
	see := func(show prisoner.LineGroup) ui.Action {
		return ui.Action{Label: "See those rows", Href: ui.Href(BatchPath(b.ID), "show", string(show))}
	}
	if len(repeated) > 0 {
		notice := ui.Notice{Tone: ui.Warn, Title: prisoner.SayRepeated(repeated), Link: see(prisoner.RepeatedLines)}
		if b.Kind == prisoner.Charges && b.State == prisoner.BatchDraft {
			notice.Link = ui.Action{Label: "Confirm them all as due again", Href: BatchPath(b.ID, "confirm"), Needs: access.PrepareBatches}
		}
		shown = append(shown, notice)
	}
	if len(confirmed) > 0 {
		shown = append(shown, ui.Notice{Tone: ui.Warn, Title: prisoner.SayConfirmed(confirmed), Link: see(prisoner.ConfirmedLines)})
	}
	return shown
}

func fundingAdvice(b prisoner.Batch, funds prisoner.BatchFunds) (phrase.Message, ui.Action) {
	if funds.Withheld {
		return phrase.Say("It is on their home page. Once the money is there, either of you can send it for review."), ui.Action{}
	}
	if funds.Unexpected() == 0 {
		return phrase.Say("{0} is expected. It arrives when the statement that shows it is imported.", funds.Expected.Grouped()), ui.Action{}
	}
	advice := phrase.Say("Have the money paid into that bank account, and say here who sends it, so that its statement line is recognised.")
	if funds.Expected > 0 {
		advice = phrase.Say("{0} is already expected, which leaves {1}. {2}", funds.Expected, funds.Unexpected(), advice)
	}
	return advice, ui.Action{Label: "Expect the funding", Href: ui.Href(BatchPath(b.ID, "fund"), "bank_account", funds.BankAccount)}
}
