package prisonerview

import (
	"strings"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// AccountPath is the address of an account's page, or of one under it.
func AccountPath(account ledger.Account, under ...any) string {
	return ui.Path("/accounts", append([]any{account.Number}, under...)...)
}

// AccountLink names an account and leads to it.
func AccountLink(label phrase.Text, account ledger.Account) ui.Fact {
	return ui.Message(label, account.Title()).Link(AccountPath(account))
}

// HouseName tells a house account from those of its kind at other bank accounts.
func HouseName(house ledger.Account) phrase.Message {
	return phrase.Say("{0}: {1}", house.Kind, BankNumber(house))
}

// BankNumber is the number of the bank account that a house account belongs to.
func BankNumber(house ledger.Account) string {
	return strings.TrimSuffix(house.Number, "-"+string(house.Kind))
}

// BackToAccount leads from a form to its account.
func BackToAccount(account ledger.Account) ui.Action {
	return ui.Action{Label: "Back to the account", Href: AccountPath(account)}
}

// AccountStatus is an account's badge.
func AccountStatus(account ledger.Account) ui.Fact {
	if !account.Usable() {
		return ui.State("Status", "Broken seal", ui.Bad)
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
			ui.Code("Prisoner number", a.Number).Link(AccountPath(a)),
			ui.Text("Name", a.Name),
			ui.Text("Wing", a.Wing),
			AccountStatus(a),
			ui.Money("Personal", a.Personal),
			ui.Money("Labour", a.Labour),
			ui.Money("Frozen", a.Frozen).BlankZero(),
			ui.Money("Book balance", a.Book).Strong(),
			ui.Money("In transit", a.InTransit).BlankZero(),
		}
	},
}

// AccountTotals are the tiles above a list of accounts.
func AccountTotals(totals ledger.Totals) []ui.Fact {
	return append([]ui.Fact{ui.Count("Number of accounts", totals.Accounts)}, Balances(totals.Balances)...)
}

// Balances are the tiles or columns of an account's money.
func Balances(b ledger.Balances) []ui.Fact {
	return []ui.Fact{
		ui.Money("Personal", b.Personal), ui.Money("Labour", b.Labour), ui.Money("Frozen", b.Frozen),
		ui.Money("Book balance", b.Book).Strong(), ui.Money("In transit", b.InTransit),
	}
}

// HouseBalance warns of a debt to the pool. The cash box is below zero by the cash that it holds.
func HouseBalance(a ledger.Account) ui.Fact {
	return ui.Money("Book balance", a.Book).Flag(a.Book < 0 && a.Kind != ledger.CashBox, ui.Warn)
}

func tiles(a ledger.Account) []ui.Fact {
	if a.Kind != ledger.Prisoner {
		return []ui.Fact{HouseBalance(a), ui.Money("In transit", a.InTransit)}
	}
	return append(Balances(a.Balances), ui.Money("Still to collect", a.Owed).Flag(true, ui.Warn).If(a.Owed > 0))
}

// WingField chooses one of the wings.
func WingField(wings []string, into *string) *ui.Field {
	return ui.SelectField("wing", "Wing", into, ui.OptionsOf(wings, func(name string) (string, phrase.Message) { return name, phrase.Literal(name) }))
}
