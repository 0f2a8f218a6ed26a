package prisonerview

import (
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/views/ui"
)

// ReceiptPath is the address of a receipt, or of a page under it.
func ReceiptPath(id ref.ID, under ...any) string {
	return ui.Path("/cash/receipts", append([]any{id}, under...)...)
}

// CashSheetPath is the address of a sheet, or of a page under it.
func CashSheetPath(id ref.ID, under ...any) string {
	return ui.Path("/cash/sheets", append([]any{id}, under...)...)
}

// CashState is a sheet's badge.
func CashState(s prisoner.CashSheet) ui.Fact {
	tones := map[prisoner.CashState]ui.Tone{prisoner.CashInDrawer: ui.Warn, prisoner.CashBanked: ui.Info, prisoner.CashShown: ui.Good, prisoner.CashLost: ui.Bad}
	return ui.State("State", s.State().Label(), tones[s.State()])
}

// CashSheetFacts says which sheet it is.
func CashSheetFacts(s prisoner.CashSheet) []ui.Fact {
	return []ui.Fact{ui.Code("Sheet code", s.ID.Short()), ui.Day("Day", s.Day), ui.Who("Taken by", s.Clerk)}
}

// CashSheets lists sheets.
var CashSheets = ui.Table[prisoner.CashSheet]{
	Title: "Cash at the counter",
	Empty: "No sheet matches. A clerk’s sheet starts with the first cash of the day.",
	Columns: func(s prisoner.CashSheet) []ui.Fact {
		numbers := prisoner.ReceiptNumber(s.First)
		if s.Last != s.First {
			numbers += " – " + prisoner.ReceiptNumber(s.Last)
		}
		return []ui.Fact{
			ui.Day("Day", s.Day).Link(CashSheetPath(s.ID)), ui.Who("Taken by", s.Clerk), ui.Code("Receipt number", numbers), CashState(s),
			ui.Day("Banked on", s.BankedOn), ui.Count("Receipts issued", s.Receipts).Total(),
			ui.Money("Amount", s.Total).Strong().Total(), ui.Money("In transit", s.InTransit).BlankZero().Total(),
		}
	},
}

// CashReceipt is the paper for the payer. It shows no balance, which is the prisoner's own business.
func CashReceipt(currency string, r prisoner.CashReceipt) ui.Document {
	section := ui.Section{Facts: []ui.Fact{
		ui.Text("Handed in by", r.Party), AccountLink("For the account of", r.Prisoner), ui.Text("Wing", r.Prisoner.Wing),
		ui.Money("Amount", r.Amount).Strong(), ui.Capitals(currency, r.Amount), ui.Text("Memo", r.Memo), ui.Who("Taken by", r.Maker),
	}}
	if r.Broken {
		section.Notice = ui.Notice{Tone: ui.Bad, Title: phrase.Say("Do not rely on these figures. Tell a supervisor.")}
	} else if r.Void() {
		section.Notice = ui.Notice{Tone: ui.Bad, Title: phrase.Say("This receipt is void.")}
	}
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: phrase.Say("Cash receipt"), Facts: []ui.Fact{ui.Code("Receipt number", r.Reference).Strong(), ui.Time("Issued at", r.CreatedAt)},
			Signatures: []phrase.Text{"Handed in by", "Taken by"},
		},
		Sections: []ui.Section{section},
	}
}

var receipts = ui.Table[prisoner.CashReceipt]{
	Title: "Cash sheet",
	Columns: func(r prisoner.CashReceipt) []ui.Fact {
		valid := r.Amount
		if r.Void() {
			valid = 0
		}
		return []ui.Fact{
			ui.Code("Receipt number", r.Reference).Link(ReceiptPath(r.ID)), ui.Message("Account", r.Prisoner.Title()), ui.Text("Handed in by", r.Party),
			ui.Money("Amount", valid).BlankZero().Total(), ui.Money("Voided", r.Amount-valid).BlankZero().Total(),
		}
	},
}

// CashSheet is the paper that goes with the cash.
func CashSheet(currency string, s prisoner.CashSheet, issued []prisoner.CashReceipt) ui.Document {
	sums := ui.Section{Facts: []ui.Fact{
		ui.Money("Cash for the bank", s.Total).Strong(), ui.Capitals(currency, s.Total), ui.Day("Banked on", s.BankedOn), ui.Code("Paying-in slip", s.Slip),
	}}
	if s.BankedOn != 0 && s.Banked != s.Total {
		sums.Notice = ui.Notice{Tone: ui.Bad, Title: phrase.Say("{0} was banked, and a receipt was reversed afterwards. The statement will show the difference.", s.Banked)}
	}
	return ui.Document{
		Letterhead: ui.Letterhead{Title: phrase.Say("Cash sheet"), Facts: CashSheetFacts(s), Signatures: []phrase.Text{"Taken by", "Cash checked by"}},
		Sections:   []ui.Section{{Grid: receipts.Of(issued)}, sums},
	}
}

// OtherCashField lets a clerk, during a recovery, go on past an equal receipt.
func OtherCashField(into *bool) *ui.Field {
	return ui.CheckField("other_cash", "This is other cash", into).Hint("Only if you are told of an equal receipt, and it is for another payment.")
}
