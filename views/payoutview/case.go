package payoutview

import (
	"slices"
	"strconv"
	"strings"

	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/site"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// Case is a payout with what can safely be done about it.
type Case struct {
	payout.Listed
	BankNumber string
	ViaFarm    bool
	CanVerify  bool
	CanCancel  bool
	InReview   bool
	// NoRuling is why it cannot be ruled failed now; it is zero if it can.
	NoRuling phrase.Message
	Calls    int
}

// Actions offers nothing that could pay twice, or release money for one person
// once the bank may have the payout.
func (c Case) Actions() []ui.Action {
	open, sent := !c.State.Ended() && !c.Tampered, len(c.Attempts) > 0
	pull := PullAction(c.BankNumber)
	pull.Hidden = !c.ViaFarm || c.State != ledger.Timeout
	return []ui.Action{
		{Label: "Ask the bank again", Href: actionPath(c.ID, "ask"), Post: true, Needs: access.PayOut, Hidden: !open || !c.ViaFarm || !sent && !c.Dead()},
		{Label: "Verify again", Href: actionPath(c.ID, "verify"), Post: true, Needs: access.PayOut, Hidden: !c.CanVerify},
		pull,
		reconcileview.MatchRecord(match.KindPayout, c.ID, (sent || c.Suspect) && c.Uncleared != 0 && !c.Tampered),
		{Label: "Ask to send it all the same", Href: actionPath(c.ID, "accept"), Needs: access.PayOut, Hidden: !open || !c.Suspect || c.Uncovered() || c.InReview && c.Approved},
		{Label: "Ask to stop sending", Href: actionPath(c.ID, "stop"), Needs: access.PayOut, Hidden: c.InReview || c.Trouble.IsZero() || c.CheckStop() != nil},
		{Label: "Ask to rule it failed", Href: actionPath(c.ID, "rule"), Needs: access.PayOut, Hidden: c.InReview || !c.NoRuling.IsZero()},
		{Label: "Cancel the payout", Href: actionPath(c.ID, "cancel"), Needs: access.PayOut, Danger: true, Hidden: !c.CanCancel},
	}
}

// Advice says what happens next, or what a person should do.
func (c Case) Advice() phrase.Message {
	switch {
	case c.CheckRefund() != nil:
		return phrase.Say("Tell a supervisor, and do not enter it again: the bank may have paid.")
	case c.Tampered:
		return phrase.Say("Tell a supervisor. It will not be sent.")
	case c.Uncovered():
		return phrase.Say("Cancel it, and its money pays the debt. Otherwise it goes on once the debt is paid or written off.")
	case c.Suspect && !(c.InReview && c.Approved):
		return phrase.Say("If this payout has been paid, match it to its debit. If another has paid the same, cancel this one. Otherwise two people can send it all the same.")
	case c.InReview:
		return phrase.Say("A supervisor has been asked to decide.")
	case c.CanCancel:
		return phrase.Say("The bank does not have it, so it can still be cancelled.")
	case c.NoRuling.IsZero():
		return phrase.Say("The statements show no such debit. Two people may rule it failed.")
	case c.State != ledger.Timeout:
		return phrase.Say("Bursar keeps trying by itself. It cannot be paid twice.")
	default:
		return phrase.Say("If the bank paid, its statement will settle it. To fail it: {0}", c.NoRuling)
	}
}

func (c Case) tried() phrase.Message {
	tried := phrase.Say("{0|attempt|attempts}, {1|call|calls} to the channel, {2|check|checks} of the outcome.", len(c.Attempts), c.Calls, c.Compensations)
	if c.Dead() {
		return phrase.Say("{0} Bursar has stopped trying by itself.", tried)
	}
	return tried
}

func (c Case) trouble() []ui.Fact {
	return []ui.Fact{ui.Message("Why it is stuck", c.Trouble), ui.Message("What was tried", c.tried()), ui.Message("What next", c.Advice())}
}

var standingTones = map[payout.Standing]ui.Tone{payout.Open: ui.Info, payout.Working: ui.Info, payout.Unclear: ui.Warn, payout.Paid: ui.Good}

var attempts = ui.Table[payout.Attempt]{
	Title: "Attempts at the bank",
	Columns: func(a payout.Attempt) []ui.Fact {
		return []ui.Fact{
			ui.Code("Attempt", strconv.Itoa(a.Number)),
			ui.State("State", a.Standing.Label(), standingTones[a.Standing]),
			ui.Time("Sent at", a.SentAt),
			ui.Code("Bank’s reference", a.Reference),
			ui.Code("Key at the bank", a.Key),
		}
	},
}

// Extend adds a payout's own part to the page of its transaction.
func (c Case) Extend(extras *ui.Extras, evidence []payout.Evidence) {
	extras.Actions = append(extras.Actions, c.Actions()...)
	extras.Facts = append(extras.Facts,
		ui.Text("Payee’s bank", c.Payee.Bank), ui.Code("Payee’s account", c.Payee.Account), ui.Code("Channel", c.Channel),
		ui.Text("Relationship", c.Relationship), ui.Text("Purpose", c.Purpose))
	if !c.State.Ended() && !c.Trouble.IsZero() {
		extras.Notices = append(extras.Notices, ui.Notice{Tone: ui.Warn, Title: c.Trouble, Detail: c.Advice()})
	}
	if c.Parallel && !c.State.Ended() {
		extras.Notices = append(extras.Notices, ui.Notice{
			Tone: ui.Info, Title: phrase.Say("This payout is left to the old system. Bursar will never send it."),
			Detail: phrase.Say("The statement line of that payment settles it. Cancel it only if the old system has not paid it, and will not."),
		})
	}
	if c.Parallel {
		extras.Facts = append(extras.Facts, ui.Label("Payouts are made by", site.OldSystem.Label()))
	}
	if len(c.Attempts) > 0 {
		extras.Panels = append(extras.Panels, ui.CardOf(attempts.Title, attempts.Of(c.Attempts)))
	}
	for _, call := range evidence {
		extras.Events = append(extras.Events, callEvent(call))
	}
}

func callEvent(call payout.Evidence) ui.Event {
	shown := ui.Event{At: call.LastAt, What: call.Title(), Tone: ui.Plain}
	parts := []string{call.Request}
	if call.Kind != payout.Callback {
		shown.Why = phrase.Say(call.Reply.Label())
		status := ""
		if call.Status != 0 {
			status = "HTTP " + strconv.Itoa(call.Status)
		}
		parts = append(parts, status, call.Detail, call.Body)
	}
	// An answer sorts before what was done about it, which has the same instant.
	shown.At = shown.At.Add(-1)
	if call.Times > 1 {
		shown.Why = phrase.Say("{0} (the same answer {1} times)", shown.Why, call.Times)
	}
	if call.Kind != payout.Callback && call.Reply != payout.Accepted {
		shown.Tone = ui.Warn
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	shown.Detail = ui.Evidence(phrase.Say("What was said"), text)
	return shown
}
