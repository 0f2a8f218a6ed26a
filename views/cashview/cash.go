// Package cashview shows cash receipts and the clerks' sheets.
package cashview

import (
	"bursar/domain/cash"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/accountview"
	"bursar/views/ui"
)

// ReceiptPath is the address of a receipt, or of a page under it.
func ReceiptPath(id ref.ID, under ...any) string {
	return ui.Path("/cash/receipts", append([]any{id}, under...)...)
}

// SheetPath is the address of a sheet, or of a page under it.
func SheetPath(id ref.ID, under ...any) string {
	return ui.Path("/cash/sheets", append([]any{id}, under...)...)
}

// State is a sheet's badge.
func State(s cash.Sheet) ui.Fact {
	tones := map[cash.State]ui.Tone{cash.InDrawer: ui.Warn, cash.Banked: ui.Info, cash.Shown: ui.Good, cash.Lost: ui.Bad}
	return ui.State("State", s.State().Label(), tones[s.State()])
}

// Whose says which sheet it is.
func Whose(s cash.Sheet) []ui.Fact {
	return []ui.Fact{ui.Code("Sheet code", s.ID.Short()), ui.Day("Day", s.Day), ui.Who("Taken by", s.Clerk)}
}

// Sheets lists sheets.
var Sheets = ui.Table[cash.Sheet]{
	Title: "Cash at the counter",
	Empty: "No sheet matches. A clerk’s sheet starts with the first cash of the day.",
	Columns: func(s cash.Sheet) []ui.Fact {
		numbers := cash.Number(s.First)
		if s.Last != s.First {
			numbers += " – " + cash.Number(s.Last)
		}
		return []ui.Fact{
			ui.Day("Day", s.Day).Link(SheetPath(s.ID)), ui.Who("Taken by", s.Clerk), ui.Code("Receipt number", numbers), State(s),
			ui.Day("Banked on", s.BankedOn), ui.Count("Receipts issued", s.Receipts).Total(),
			ui.Money("Amount", s.Total).Strong().Total(), ui.Money("In transit", s.InTransit).BlankZero().Total(),
		}
	},
}

// Receipt is the paper for the payer. It shows no balance, which is the prisoner's own business.
func Receipt(currency string, r cash.Receipt) ui.Document {
	section := ui.Section{Facts: []ui.Fact{
		ui.Text("Handed in by", r.Party), accountview.Link("For the account of", r.Prisoner), ui.Text("Wing", r.Prisoner.Wing),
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

var receipts = ui.Table[cash.Receipt]{
	Title: "Cash sheet",
	Columns: func(r cash.Receipt) []ui.Fact {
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

// Sheet is the paper that goes with the cash.
func Sheet(currency string, s cash.Sheet, issued []cash.Receipt) ui.Document {
	sums := ui.Section{Facts: []ui.Fact{
		ui.Money("Cash for the bank", s.Total).Strong(), ui.Capitals(currency, s.Total), ui.Day("Banked on", s.BankedOn), ui.Code("Paying-in slip", s.Slip),
	}}
	if s.BankedOn != 0 && s.Banked != s.Total {
		sums.Notice = ui.Notice{Tone: ui.Bad, Title: phrase.Say("{0} was banked, and a receipt was reversed afterwards. The statement will show the difference.", s.Banked)}
	}
	return ui.Document{
		Letterhead: ui.Letterhead{Title: phrase.Say("Cash sheet"), Facts: Whose(s), Signatures: []phrase.Text{"Taken by", "Cash checked by"}},
		Sections:   []ui.Section{{Grid: receipts.Of(issued)}, sums},
	}
}
