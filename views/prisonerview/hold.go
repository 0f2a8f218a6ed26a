package prisonerview

import (
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

func holdReason(h ledger.Hold) ui.Fact {
	reason := ui.Label("Reason", h.Reason.Label())
	switch h.Reason {
	case ledger.HoldReserve:
		return reason
	case ledger.HoldJudgment:
		return reason.Link(ui.Path("/court-orders", h.ID))
	default:
		return reason.Link(ui.Path("/transactions", h.ID))
	}
}

func holdActions(account ledger.Account, h ledger.Hold) ui.Fact {
	return ui.Custom("", ui.Actions(
		ui.Action{Label: "Extend the hold", Href: AccountPath(account, "holds", h.ID, "extend"), Needs: access.ManageHolds, Hidden: !h.Extendable()},
		ui.Action{
			Label: "Release the money", Href: AccountPath(account, "holds", h.ID, "release"), Needs: access.ManageHolds,
			Hidden: h.Reason == ledger.HoldPayout || h.Reason == ledger.HoldDebt || h.Reason == ledger.HoldJudgment,
		},
		ui.Action{Label: "Write it off", Href: AccountPath(account, "holds", h.ID, "write-off"), Needs: access.ManageHolds, Hidden: h.Reason != ledger.HoldDebt}))
}

// Holds lists an account's open holds.
func Holds(account ledger.Account) ui.Table[ledger.Hold] {
	return ui.Table[ledger.Hold]{
		Title: "Holds",
		Empty: "No money is frozen on this account.",
		Columns: func(h ledger.Hold) []ui.Fact {
			return []ui.Fact{
				ui.Time("Frozen on", h.OpenedAt),
				holdReason(h),
				ui.Text("Document number", h.Reference).Note(phrase.Literal(h.Authority)),
				ui.Text("Ordered by", h.Authority).ExportOnly(),
				ui.Day("Last day", h.ExpiresOn),
				ui.Money("From personal", h.Personal).Total(),
				ui.Money("From labour", h.Labour).Total(),
				ui.Money("Held", h.Held()).Strong().Total(),
				ui.Money("Still to collect", h.Wanted).BlankZero().Total().If(account.Owed > 0),
				holdActions(account, h),
			}
		},
	}
}

// AllHolds lists the holds of many accounts, and flags those that lapse by the day.
func AllHolds(soon calendar.Day) ui.Table[ledger.ListedHold] {
	return ui.Table[ledger.ListedHold]{
		Title: "Holds",
		Empty: "No open hold matches.",
		Columns: func(h ledger.ListedHold) []ui.Fact {
			return []ui.Fact{
				AccountLink("Account", h.About), holdReason(h.Hold),
				ui.Text("Document number", h.Reference).Note(phrase.Literal(h.Authority)), ui.Text("Ordered by", h.Authority).ExportOnly(),
				ui.Day("Last day", h.ExpiresOn).Flag(h.ExpiresOn != 0 && h.ExpiresOn <= soon, ui.Warn),
				ui.Money("Held", h.Held()).Strong().Total(), ui.Money("Still to collect", h.Wanted).BlankZero().Total(), holdActions(h.About, h.Hold),
			}
		},
	}
}

// Hold describes one hold.
func Hold(h ledger.Hold) []ui.Fact {
	return []ui.Fact{
		ui.Label("Reason", h.Reason.Label()), ui.Text("Document number", h.Reference), ui.Text("Ordered by", h.Authority), ui.Day("Last day", h.ExpiresOn),
		ui.Money("Held", h.Held()).Strong(), ui.Money("Still to collect", h.Wanted).BlankZero(),
	}
}
