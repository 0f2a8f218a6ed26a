package payoutview

import (
	"slices"
	"time"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/monitor"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// Dashboard is how the background work goes. For a reader who may not see the books, it holds no payout and no money.
type Dashboard struct {
	Now  time.Time
	Work monitor.Work

	Failed, Dead  int
	AtStake       money.Amount
	Compensations []Compensation // the oldest of those that Failed counts
	Ended         []payout.Payout
}

// Compensation is a payout that Bursar has tried in vain to settle.
type Compensation struct {
	Case
	Tries   []payout.Evidence // newest first
	NextTry time.Time
}

// Asking is what is said once a person has had Farm called. A page that updates in place needs no reload.
func Asking(inPlace bool) phrase.Text {
	if inPlace {
		return "Asked. Farm’s answer will show on this page."
	}
	return "Bursar is asking Farm. Reload this page for the answer."
}

var dashboardHeading = ui.Heading{
	Title: "Job dashboard", Lead: phrase.Say("What Bursar does in the background. This page updates by itself."),
	Actions: []ui.Action{{Label: "River’s own pages", Href: "/jobs", Needs: access.ManageJobs}},
}

func (d Dashboard) totals(seesMoney bool) []ui.Fact {
	return []ui.Fact{
		ui.Count("Payouts not yet settled", d.Failed),
		ui.Money("Money at stake", d.AtStake).If(seesMoney),
		ui.Count("Bursar has stopped trying", d.Dead).Flag(d.Dead > 0, ui.Bad),
	}
}

func (c Compensation) answerID() string { return "answer-" + c.ID.String() }

// actions are the prompts among the Case's, and the way to all the others.
func (c Compensation) actions() []ui.Action {
	actions := slices.DeleteFunc(c.Actions(), func(a ui.Action) bool { return !a.Post })
	for i := range actions {
		actions[i].AnswerIn = c.answerID()
	}
	return append(actions, ui.Action{Label: "Open the payout", Href: prisonerview.TransactionPath(c.ID)})
}

func (c Compensation) facts() []ui.Fact {
	next := ui.Time("The next try", c.NextTry).ToTheSecond()
	if c.NextTry.IsZero() {
		next = ui.Label("The next try", "None. Bursar has stopped trying by itself.").Flag(true, ui.Bad)
	}
	return []ui.Fact{ui.Message("Why it is stuck", c.Trouble), next, ui.Message("What next", c.advice())}
}

func (c Compensation) advice() phrase.Message {
	if c.Dead() && c.ViaFarm && !c.Tampered && !c.InReview && c.CheckStop() == nil {
		return phrase.Say("Once Farm is back, ask the bank again. If that settles nothing, open the payout for a ruling.")
	}
	return c.Advice()
}

func (c Compensation) triesLabel() phrase.Message {
	listed := 0
	for _, try := range c.Tries {
		listed += try.Times
	}
	if listed < c.Calls {
		return phrase.Say("The last {0} of {1} tries, and their answers", listed, c.Calls)
	}
	return phrase.Say("Each try and its answer ({0})", listed)
}

var tries = ui.Table[payout.Evidence]{
	Title: "Tries at Farm",
	Columns: func(try payout.Evidence) []ui.Fact {
		answer := ui.Label("Farm’s answer", try.Reply.Label())
		if try.Times > 1 {
			answer = ui.Message("Farm’s answer", phrase.Say("{0} (the same answer {1} times)", try.Reply.Label(), try.Times))
		}
		if try.Reply != payout.Accepted && (try.Status != 0 || try.Detail != "") {
			answer = answer.Note(phrase.Literal(payout.Answer{Status: try.Status, Detail: try.Detail}.Describe()))
		}
		return []ui.Fact{ui.Time("Time", try.LastAt).ToTheSecond(), ui.Message("What was tried", try.Title()), answer}
	},
}

var endedCompensations = ui.Table[payout.Payout]{
	Title: "Lately settled",
	Columns: func(p payout.Payout) []ui.Fact {
		return []ui.Fact{
			prisonerview.TransactionLink("Transaction", p.ID), ui.Text("Payee’s name", p.Payee.Name), ui.Money("Amount", p.Amount),
			prisonerview.TransactionState(p.Transaction),
		}
	},
}

func schedules(now time.Time) ui.Table[monitor.ScheduleRun] {
	return ui.Table[monitor.ScheduleRun]{
		Title: "Schedules",
		Columns: func(run monitor.ScheduleRun) []ui.Fact {
			next := run.NextAt()
			if run.RanAt.IsZero() {
				next = time.Time{}
			}
			return []ui.Fact{
				ui.Label("Work", run.Schedule.Label()).Note(phrase.Literal(run.Error)), scheduleState(run, now),
				ui.Time("Last success", run.SucceededAt).ToTheSecond(), ui.Time("Next run", next).ToTheSecond(),
			}
		},
	}
}

func scheduleState(run monitor.ScheduleRun, now time.Time) ui.Fact {
	switch {
	case run.RanAt.IsZero():
		return ui.State("State", "Has not run yet", ui.Warn)
	case run.Overdue(now):
		return ui.State("State", "Long overdue", ui.Bad)
	case run.Failing():
		return ui.State("State", "Keeps failing", ui.Bad)
	case run.Failures > 0:
		return ui.State("State", "Last run failed", ui.Warn)
	default:
		return ui.State("State", "Runs on time", ui.Good)
	}
}

var failingJobs = ui.Table[monitor.FailingJob]{
	Title: "Jobs that keep failing", Empty: "No job keeps failing.",
	Columns: func(job monitor.FailingJob) []ui.Fact {
		next := ui.Label("The next try", "Given up").Unbroken()
		if job.NextAt != nil {
			next = ui.Time("The next try", *job.NextAt).ToTheSecond()
		}
		detail := phrase.Literal(job.Error)
		if job.Error == "" {
			detail = phrase.Say("An administrator can see the error.")
		}
		return []ui.Fact{
			ui.Label("Work", job.Kind.Label()).Flag(true, ui.Bad).Note(detail), ui.Count("Failing jobs", job.Jobs),
			ui.Count("Failed tries", job.Failures), ui.Time("Last failure", job.FailedAt).ToTheSecond(), next,
		}
	},
}
