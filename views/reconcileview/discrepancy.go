package reconcileview

import (
	"slices"
	"strconv"
	"time"

	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/statement"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// Path is the address of a discrepancy, or of something under it.
func Path(id discrepancy.ID, under ...any) string {
	return ui.Path(QueuePath, append([]any{id}, under...)...)
}

// DiscrepancyTick names a discrepancy, as it was seen, in the address of a form.
func DiscrepancyTick(d discrepancy.Discrepancy) string {
	return strconv.FormatInt(int64(d.ID), 10) + "." + strconv.Itoa(d.Version)
}

// formPath is the address of a form about the discrepancy as it now stands.
func formPath(d discrepancy.Discrepancy, form ...any) string {
	return ui.Href(ui.Path(QueuePath, form...), ui.TickName, DiscrepancyTick(d))
}

func state(d discrepancy.Listed) ui.Fact {
	switch {
	case !d.IsOpen():
		return ui.State("State", "Resolved", ui.Good)
	case d.InReview:
		return ui.State("State", "Awaiting review", ui.Info)
	case d.Kind.Grave():
		return ui.State("State", "Urgent", ui.Bad)
	default:
		return ui.State("State", "To explain", ui.Warn)
	}
}

func owner(d discrepancy.Discrepancy) ui.Fact {
	if d.Owner == "" {
		return ui.Label("Owner", "Nobody").Unbroken()
	}
	return ui.Who("Owner", d.Owner)
}

func age(d discrepancy.Discrepancy, now time.Time) ui.Fact {
	if !d.IsOpen() {
		now = *d.ClosedAt
	}
	return ui.Age("Open for", now.Sub(d.OpenedAt))
}

// Queue is a table of discrepancies.
func Queue(now time.Time) ui.Table[discrepancy.Listed] {
	return ui.Table[discrepancy.Listed]{
		Title: "Discrepancies",
		Empty: "No discrepancy is here. Those that Bursar finds appear by themselves.",
		Columns: func(d discrepancy.Listed) []ui.Fact {
			return []ui.Fact{
				ui.Code("No.", strconv.FormatInt(int64(d.ID), 10)),
				ui.Label("Kind", d.Kind.Label()).Link(Path(d.ID)).Note(d.Summary), ui.Message("What was found", d.Summary).ExportOnly(),
				ui.Code("Bank account", d.BankNumber), ui.Money("Amount", d.Amount).BlankZero(), ui.Money("Part of the difference", d.Unbooked).ExportOnly(),
				age(d.Discrepancy, now), ui.Time("Found at", d.OpenedAt).ExportOnly(), owner(d.Discrepancy), state(d),
				ui.Message("How it ended", d.Resolution).ExportOnly(),
			}
		},
	}
}

// Totals are the tiles above the queue.
func Totals(tally discrepancy.Tally) []ui.Fact {
	return []ui.Fact{
		ui.Count("Discrepancies", tally.Count), ui.Money("Gross amount", tally.Gross), ui.Money("Net amount", tally.Net),
		ui.Money("Part of the difference", tally.Unbooked),
	}
}

// Shown is all that the page of a discrepancy shows. What it is not about is zero.
type Shown struct {
	discrepancy.Listed
	Now time.Time

	Holder ledger.Account
	Ours   ledger.Transaction
	Bank   statement.Stored
	// Booked are the transactions that the line stands for by now.
	Booked []ref.ID
	// Fitting is what a waiting line may be, and Matching the review of a match that has the line.
	Fitting  []match.Candidate
	Matching ref.ID

	// Elsewhere are the steps that are taken on other pages.
	Elsewhere []ui.Action
	Pending   review.Review
	Documents []review.Attachment
	Events    []ui.Event
	Extras    ui.Extras
}

func (s Shown) heading() ui.Heading {
	closed := !s.IsOpen()
	return ui.Heading{
		Name: phrase.Say("Discrepancy {0}: {1}", s.ID, s.Kind), State: state(s.Listed), Back: ui.Action{Label: "Discrepancies", Href: QueuePath},
		Actions: []ui.Action{
			{Label: "Take it", Href: formPath(s.Discrepancy, "take"), Post: true, Needs: access.Reconcile, Hidden: closed || s.Owner != ""},
			{Label: "Assign to someone", Href: formPath(s.Discrepancy, "assign"), Needs: access.Reconcile, Hidden: closed},
			{Label: "Add a comment", Href: formPath(s.Discrepancy, "comment"), Needs: access.Reconcile},
			{Label: "Attach a document", Href: Path(s.ID, "attach"), Needs: access.Reconcile},
		},
	}
}

func (s Shown) notice() ui.Notice {
	switch {
	case !s.IsOpen():
		return ui.Notice{Tone: ui.Good, Title: phrase.Say("Closed: {0}", s.Resolution), Detail: s.Summary}
	case s.Kind.Grave():
		return ui.Notice{Tone: ui.Bad, Title: s.Summary}
	default:
		return ui.Notice{Tone: ui.Warn, Title: s.Summary}
	}
}

func (s Shown) tiles() []ui.Fact {
	return []ui.Fact{
		ui.Money("Amount", s.Amount).If(s.Amount != 0), ui.Money("Part of the difference", s.Unbooked).If(s.IsOpen()),
		ui.Code("Bank account", s.BankNumber).Link(ui.Path("/bank-accounts", s.BankNumber)), age(s.Discrepancy, s.Now), owner(s.Discrepancy),
	}
}

func (s Shown) remedies() (actions []ui.Action) {
	for _, remedy := range reconcile.Remedies(s.Finding) {
		actions = append(actions, ui.Action{
			Label: remedy.Label(), Href: formPath(s.Discrepancy, "remedy", remedy), Needs: access.Reconcile,
			Hidden: s.InReview || !s.Matching.IsZero(),
		})
	}
	return actions
}

func (s Shown) ours() (facts []ui.Fact) {
	if t := s.Ours; !t.ID.IsZero() {
		facts = append(facts, prisonerview.TransactionLink("Transaction", t.ID), ui.Label("Kind", t.Kind.Label()), prisonerview.TransactionState(t),
			ui.Day("Day", t.Day), ui.Money("Amount", t.Amount), ui.Text("Other party", t.Party), ui.Text("Memo", t.Memo))
	}
	for _, id := range s.Booked {
		facts = append(facts, prisonerview.TransactionLink("Booked as", id).If(id != s.Ours.ID))
	}
	if s.Holder.ID != 0 {
		facts = append(facts, prisonerview.AccountLink("Account", s.Holder), ui.Money("Available to spend", s.Holder.Available()))
	}
	return facts
}

func (s Shown) banks() []ui.Fact {
	return append([]ui.Fact{ui.Label("Statement line", s.Bank.Status.Label()).Link(LinePath(s.Bank.ID))}, ui.Stated(s.Bank.Facts())...)
}

// steps puts the remedies last where a missing line is likelier to end it.
func (s Shown) steps() []ui.Action {
	if s.Line == 0 {
		find := MatchRecord(match.KindPayout, s.Ours.ID, s.Ours.Kind == ledger.KindPayout && s.Ours.Uncleared != 0 && !s.InReview)
		return slices.Concat(s.Elsewhere, []ui.Action{find}, s.Extras.Actions, s.remedies())
	}
	matching := MatchLine(s.Bank)
	matching.Primary, matching.Hidden = true, matching.Hidden || s.InReview || !s.Matching.IsZero()
	return slices.Concat([]ui.Action{matching}, s.remedies(), s.Elsewhere, s.Extras.Actions)
}

// StepsElsewhere returns the steps about a discrepancy that are taken on other pages.
func (s Shown) StepsElsewhere(pull ui.Action) []ui.Action {
	lines := []ui.Action{{Label: "Import a statement", Href: ui.Href("/statements/import", "bank_account", s.BankNumber), Needs: access.ImportStatements, Primary: true}, pull}
	onLine := func(label phrase.Text, path string) ui.Action {
		return ui.Action{Label: label, Href: ui.Href(path, ui.TickName, strconv.FormatInt(s.Line, 10)), Needs: access.Reconcile}
	}
	switch {
	case s.Kind == discrepancy.OutcomeUnknown:
		return append(lines, ui.Action{Label: "See the payout", Href: prisonerview.TransactionPath(s.Transaction)})
	case reconcile.StopsAccount(s.Finding):
		return []ui.Action{{Label: "Restart the account", Href: prisonerview.AccountPath(s.Holder, "restart"), Needs: access.Reconcile, Primary: true}}
	case reconcile.IsFault(s.Finding):
		return []ui.Action{{Label: "Reconcile now", Href: OverviewPath + "/run", Post: true, Needs: access.Reconcile}}
	case s.Line == 0 && s.Kind != discrepancy.BrokenSeal:
		return lines
	case s.Bank.Status == statement.InSuspense:
		return []ui.Action{assignLine(s.Line), onLine("Refund to the payer", "/suspense/refund")}
	case s.Bank.Status == statement.Held:
		return []ui.Action{onLine("Decide on the line", "/statements/held/decide")}
	case s.Kind == discrepancy.UnexplainedDebit:
		rule := ui.Href("/statements/rules/new", "words", s.Bank.Memo, "up_to", s.Bank.Amount.Abs().String())
		return []ui.Action{{Label: "Make it a rule for fees", Href: rule, Needs: access.Reconcile, Hidden: s.Bank.Memo == ""}}
	default:
		return nil
	}
}

// AddNotices names open discrepancies on the page of a record that they are about.
func AddNotices(extras *ui.Extras, open []discrepancy.Discrepancy) {
	for _, d := range open {
		extras.Notices = append(extras.Notices, ui.Notice{
			Tone: ui.Warn, Title: phrase.Say("Discrepancy {0}: {1}", d.ID, d.Kind), Detail: d.Summary,
			Link: ui.Action{Label: "See the discrepancy", Href: Path(d.ID)},
		})
	}
}
