// Package billview shows commercial bills, their businesses and their messages.
package billview

import (
	"bursar/domain/bill"
	"bursar/domain/ref"
	"bursar/views/ui"
)

// The ways back to each list.
var (
	ToHoldings   = ui.Action{Label: "Bill holdings", Href: "/bills"}
	toBusinesses = ui.Action{Label: "Bill businesses", Href: "/bill-businesses"}
	ToInbox      = ui.Action{Label: "Requests to sign", Href: "/bill-requests"}
	ToMessages   = ui.Action{Label: "Exchange messages", Href: "/bill-messages"}
	ToHolidays   = ui.Action{Label: "Holiday calendar", Href: "/bill-holidays"}
)

// PiecePath is the page of a piece, or one under it.
func PiecePath(id bill.PieceID, below ...any) string {
	return ui.Path(ui.Path(ToHoldings.Href, id), below...)
}

// BusinessPath is the page of a business, or one under it. It is empty for none.
func BusinessPath(id ref.ID, below ...any) string {
	if id.IsZero() {
		return ""
	}
	return ui.Path(ui.Path(toBusinesses.Href, id), below...)
}

// RequestPath is the page of a request, or one under it.
func RequestPath(id bill.RequestID, below ...any) string {
	return ui.Path(ui.Path(ToInbox.Href, id), below...)
}

// pickerPath is where bills are picked for a kind of business.
func pickerPath(kind bill.Kind, holder bill.Holder) string {
	if kind == bill.Issue {
		return ApplyPath(kind, holder, nil)
	}
	return ui.Path(toBusinesses.Href, "new", kind, holder.Code)
}

// ApplyPath is the form of a business on the lines.
func ApplyPath(kind bill.Kind, holder bill.Holder, lines []bill.Line) string {
	return ui.Href(ui.Path(toBusinesses.Href, "new", kind, holder.Code, "details"), "lines", bill.FormatLines(lines))
}

// standing is the one badge that says most about a piece.
func standing(p bill.Piece) ui.Fact {
	switch {
	case p.Stock == bill.Out && p.Circulation == bill.Ended:
		return ui.State("State", p.Status.Label(), ui.Plain)
	case p.Stock != bill.InStock:
		return ui.State("State", p.Stock.Label(), ui.Plain)
	case p.Risk != bill.NoRisk:
		return ui.State("State", p.Risk.Label(), ui.Bad)
	case p.Circulation == bill.InCollection:
		return ui.State("State", p.Circulation.Label(), ui.Warn)
	case p.Status == bill.Matured && p.Circulation == bill.Negotiable:
		return ui.State("State", p.Status.Label(), ui.Warn)
	case p.Circulation == bill.Negotiable:
		return ui.State("State", p.Circulation.Label(), ui.Good)
	}
	return ui.State("State", p.Circulation.Label(), ui.Info)
}

func businessState(b bill.Business) ui.Fact {
	label := b.State.Label()
	if b.State == bill.Underway && b.ByPortal {
		label = "At the portal"
	}
	return ui.State("State", label, map[bill.BusinessState]ui.Tone{
		bill.AwaitingReview: ui.Warn, bill.Underway: ui.Info, bill.Done: ui.Good, bill.PartlyDone: ui.Warn, bill.Undone: ui.Bad,
	}[b.State])
}

func tradeState(state bill.TradeState) ui.Fact {
	return ui.State("State", state.Label(), map[bill.TradeState]ui.Tone{
		bill.Sent: ui.Info, bill.Confirmed: ui.Info, bill.Signed: ui.Good, bill.Refused: ui.Bad, bill.Rejected: ui.Bad,
	}[state])
}

func requestState(r bill.Request) ui.Fact {
	switch {
	case r.State != bill.Waiting:
		return tradeState(bill.TradeState(r.State))
	case r.Business.IsZero():
		return ui.State("State", r.State.Label(), ui.Warn)
	}
	return ui.State("State", "Being answered", ui.Info)
}

func messageState(state bill.MessageState) ui.Fact {
	return ui.State("State", state.Label(), map[bill.MessageState]ui.Tone{
		bill.MessageQueued: ui.Info, bill.MessageDelivered: ui.Good, bill.MessageHandled: ui.Good, bill.MessageParked: ui.Bad,
	}[state])
}
