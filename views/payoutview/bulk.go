package payoutview

import (
	"context"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/format/export"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/i18n"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// ListsPath is the address of the lists of payouts.
const ListsPath = "/payout-lists"

var (
	listTones = map[payout.ListState]ui.Tone{payout.ListDraft: ui.Warn, payout.ListInReview: ui.Info, payout.ListApproved: ui.Good}
	rowTones  = map[payout.RowState]ui.Tone{payout.RowBad: ui.Bad, payout.RowRepeat: ui.Warn, payout.RowReady: ui.Info, payout.RowUnpaid: ui.Bad}

	// EditLabels name the edits of a draft.
	EditLabels = map[payout.Edit]phrase.Text{payout.LeaveOut: "Leave these rows out", payout.PutBack: "Put these rows back", payout.AcceptRepeat: "Pay these again"}
)

// Lists is the table of lists.
var Lists = ui.Table[payout.List]{
	Title: "Payout lists",
	Empty: "There is no such list. Upload one to pay many prisoners’ payees under one review.",
	Columns: func(l payout.List) []ui.Fact {
		return []ui.Fact{
			ui.Code("Payout list", strconv.FormatInt(l.No, 10)).Link(l.Path()), ui.Text("Title", l.Title).Link(l.Path()), ui.State("State", l.State.Label(), listTones[l.State]),
			ui.Count("Payouts", l.Count), ui.Money("Amount", l.Total), ui.Count("Not paid", l.Unpaid).BlankZero().Flag(l.Unpaid > 0, ui.Bad), ui.Time("Last changed", l.ChangedAt),
		}
	},
}

// ListTemplate is an empty list in the reader's language.
func ListTemplate(ctx context.Context) export.Sheet {
	sheet := export.Sheet{Name: i18n.T(ctx, "Payout list")}
	for _, column := range payout.ListSchema {
		sheet.Header = append(sheet.Header, i18n.T(ctx, column.Label))
	}
	return sheet
}

// listAction is offered only on a draft.
func listAction(l payout.List, label phrase.Text, name string) ui.Action {
	return ui.Action{Label: label, Href: ui.Path(ListsPath, l.ID, name), Needs: access.PayOut, Hidden: l.State != payout.ListDraft}
}

// ListHeading heads a list's page.
func ListHeading(l payout.List) ui.Heading {
	submit, discard := listAction(l, "Send for review", "submit"), listAction(l, "Discard the list", "discard")
	submit.Primary, submit.Hidden = true, submit.Hidden || l.Rows.CheckReady() != nil
	back := listAction(l, "Put back what was left out", string(payout.PutBack))
	back.Hidden = back.Hidden || len(l.Rows.In(payout.RowLeftOut)) == 0
	return ui.Heading{
		Name: l.Name(), State: ui.State("State", l.State.Label(), listTones[l.State]),
		Back: ui.Action{Label: "Payout lists", Href: ListsPath}, Actions: []ui.Action{submit, back, discard},
	}
}

// ListTicked are what can be done with a draft's ticked rows.
func ListTicked(l payout.List) (actions []ui.Action) {
	if l.State != payout.ListDraft {
		return nil
	}
	for _, edit := range []payout.Edit{payout.LeaveOut, payout.AcceptRepeat, payout.PutBack} {
		if edit == payout.LeaveOut || len(l.Rows.Chosen(edit, nil)) > 0 {
			actions = append(actions, listAction(l, EditLabels[edit], string(edit)))
		}
	}
	return actions
}

// ListSummary counts the rows by their state, under a notice of what stops a draft.
func ListSummary(l payout.List) templ.Component {
	var tiles []ui.Fact
	for _, state := range payout.RowStates {
		count := len(l.Rows.In(state))
		tone := rowTones[state]
		tiles = append(tiles, ui.Count(state.Label(), count).Flag(tone == ui.Bad || tone == ui.Warn, tone).Link(ui.Href(l.Path(), "state", string(state))).If(count > 0))
	}
	stats := ui.Stats(append(tiles, ui.Money("Amount", l.Rows.In(payout.RowReady, payout.RowEntered).Total()))...)
	open := len(l.Rows.Chosen(payout.LeaveOut, nil))
	if l.State != payout.ListDraft || open == 0 {
		return stats
	}
	again := listAction(l, "Pay every repeat again", string(payout.AcceptRepeat))
	again.Hidden = len(l.Rows.In(payout.RowRepeat)) == 0
	return templ.Join(
		ui.Say(ui.Bad, "Nothing is paid until {0|row is|rows are} corrected or left out.", open),
		ui.Actions(ui.Action{Label: "Upload the corrected file", Href: ListsPath + "/new"}, listAction(l, "Leave them all out", string(payout.LeaveOut)), again),
		stats)
}

// Rows is the table of a list's rows, with the payouts that were made of them.
func Rows(made map[ref.ID]payout.Payout, tickable bool) ui.Table[payout.Row] {
	table := ui.Table[payout.Row]{
		Title: "Payout list",
		Empty: "No row is in this state.",
		Columns: func(r payout.Row) []ui.Fact {
			outcome := ui.State("State", r.State().Label(), rowTones[r.State()])
			if p, found := made[r.Payout]; found {
				outcome = payoutOutcome(p)
			} else if r.OwnReview && r.State() == payout.RowReady {
				outcome = outcome.Note(phrase.Say("after the wing has signed"))
			}
			return []ui.Fact{
				ui.Message("Row", r.Place).Unbroken(),
				ui.Code("Prisoner number", r.Number).Note(phrase.Literal(r.Name)), ui.Text("Name", r.Name).ExportOnly(), ui.Money("Amount", r.Amount),
				ui.Text("Payee’s name", r.Payee.Name).Note(phrase.Literal(strings.TrimSpace(r.Relationship + " " + r.Purpose + " " + r.Memo))),
				ui.Text("Payee’s bank", r.Payee.Bank).ExportOnly(), ui.Code("Payee’s account", r.Payee.Account).Note(phrase.Literal(r.Payee.Bank)),
				ui.Text("Relationship", r.Relationship).ExportOnly(), ui.Text("Purpose", r.Purpose).ExportOnly(), ui.Text("Memo", r.Memo).ExportOnly(),
				outcome, ui.Message("What to check", payout.Sentences(r.Remarks())),
			}
		},
	}
	if tickable {
		table.Tick = func(r payout.Row) string { return strconv.Itoa(r.No) }
	}
	return table
}

func payoutOutcome(p payout.Payout) ui.Fact {
	outcome := stage(p)
	if p.State.Ended() {
		outcome = prisonerview.TransactionState(p.Transaction)
	}
	return outcome.Link(prisonerview.TransactionPath(p.ID))
}
