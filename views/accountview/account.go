// Package accountview shows prisoners' and house accounts.
package accountview

import (
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// Path is the address of an account's page, or of one under it.
func Path(account ledger.Account, under ...any) string {
	return ui.Path("/accounts", append([]any{account.Number}, under...)...)
}

// Link names an account and leads to it.
func Link(label phrase.Text, account ledger.Account) ui.Fact {
	return ui.Message(label, account.Title()).Link(Path(account))
}

// Back leads from a form to its account.
func Back(account ledger.Account) ui.Action {
	return ui.Action{Label: "Back to the account", Href: Path(account)}
}

// Status is an account's badge.
func Status(account ledger.Account) ui.Fact {
	if account.Broken {
		return ui.State("Status", "Seal broken", ui.Bad)
	}
	tones := map[ledger.Status]ui.Tone{ledger.Active: ui.Good, ledger.Blocked: ui.Warn, ledger.Closed: ui.Plain}
	return ui.State("Status", account.Status.Label(), tones[account.Status])
}

// Accounts lists prisoners' accounts.
var Accounts = ui.Table[ledger.Account]{
	Title: "Accounts",
	Empty: "No account matches. Try part of the number or the name, or clear the filters.",
	Columns: func(a ledger.Account) []ui.Fact {
		return []ui.Fact{
			ui.Code("Prisoner number", a.Number).Link(Path(a)),
			ui.Text("Prisoner’s name", a.Name),
			ui.Text("Wing", a.Wing),
			Status(a),
			ui.Money("Personal", a.Personal),
			ui.Money("Labour", a.Labour),
			ui.Money("Frozen", a.Frozen).BlankZero(),
			ui.Money("Book balance", a.Book).Strong(),
			ui.Money("In transit", a.InTransit).BlankZero(),
		}
	},
}

// Totals are the tiles above a list of accounts.
func Totals(totals ledger.Totals) []ui.Fact {
	return append([]ui.Fact{ui.Count("Number of accounts", totals.Accounts)}, balances(totals.Balances)...)
}

func balances(b ledger.Balances) []ui.Fact {
	return []ui.Fact{
		ui.Money("Personal", b.Personal), ui.Money("Labour", b.Labour), ui.Money("Frozen", b.Frozen),
		ui.Money("Book balance", b.Book), ui.Money("In transit", b.InTransit),
	}
}

func tiles(a ledger.Account) []ui.Fact {
	if a.Kind != ledger.Prisoner {
		return []ui.Fact{ui.Money("Book balance", a.Book).Flag(a.Book < 0, ui.Warn), ui.Money("In transit", a.InTransit)}
	}
	return append(balances(a.Balances), ui.Money("Still to collect", a.Owed).Flag(true, ui.Warn).If(a.Owed > 0))
}

// Holds lists an account's open holds.
func Holds(account ledger.Account) ui.Table[ledger.Hold] {
	return ui.Table[ledger.Hold]{
		Title: "Holds",
		Empty: "No money is frozen on this account.",
		Columns: func(h ledger.Hold) []ui.Fact {
			release := ui.Action{
				Label: "Release the money", Href: Path(account, "holds", h.ID, "release"), Needs: access.ManageHolds,
				Hidden: h.Reason == ledger.HoldOrder || h.Reason == ledger.HoldDebt,
			}
			return []ui.Fact{
				ui.Time("Frozen on", h.OpenedAt),
				ui.Label("Reason", h.Reason.Label()).Link(ui.Path("/transactions", h.ID)),
				ui.Text("Document number", h.Reference).Note(phrase.Literal(h.Authority)),
				ui.Text("Ordered by", h.Authority).ExportOnly(),
				ui.Day("Last day", h.ExpiresOn),
				ui.Money("From personal", h.Personal).Total(),
				ui.Money("From labour", h.Labour).Total(),
				ui.Money("Held", h.Held()).Strong().Total(),
				ui.Money("Still to collect", h.Wanted).BlankZero().Total().If(account.Owed > 0),
				ui.Custom("", release),
			}
		},
	}
}

// Hold describes one hold.
func Hold(h ledger.Hold) []ui.Fact {
	return []ui.Fact{
		ui.Label("Reason", h.Reason.Label()), ui.Text("Document number", h.Reference), ui.Text("Ordered by", h.Authority),
		ui.Money("Held", h.Held()).Strong(), ui.Money("Still to collect", h.Wanted).BlankZero(),
	}
}
