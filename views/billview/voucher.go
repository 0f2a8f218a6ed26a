package billview

import (
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// Voucher is a business on paper, for the books and for entry at a portal. Its sums
// leave out the trades that came to nothing.
func Voucher(v BusinessView) ui.Document {
	amount, interest := v.Standing(v.Trades)
	done := v
	done.Amount = amount
	facts := append(done.facts(), ui.Capitals("CNY", amount),
		ui.Money("Amount applied for", v.Amount).If(v.Amount != amount),
		ui.Money("Discount interest", interest).If(v.priced()), ui.Money("Proceeds", amount-interest).If(v.priced()))
	lines := ui.Table[bill.Trade]{Title: "Trades", Columns: func(t bill.Trade) []ui.Fact {
		return append([]ui.Fact{number(t.Face, t.Range), ui.Label("State", t.State.Label())}, v.figures(t)...)
	}}
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: BusinessName(v.Business), Facts: []ui.Fact{ui.Time("Entered at", v.MadeAt), ui.Label("State", v.State.Label())},
			Signatures: []phrase.Text{"Prepared by", "Checked by", "Head of finance"},
		},
		Sections: []ui.Section{{Facts: facts}, {Grid: lines.Of(v.Trades)}},
	}
}
