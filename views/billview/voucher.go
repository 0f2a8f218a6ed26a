package billview

import (
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// Voucher is a business on paper, for the books and for entry at a portal. Its sums
// leave out the trades that came to nothing.
func Voucher(v BusinessView) ui.Document {
	applied := v.Amount
	amount, interest := v.Standing(v.Trades)
	v.Amount = amount
	facts := append(v.facts(), ui.Capitals("CNY", amount),
		ui.Money("Amount applied for", applied).If(applied != amount),
		ui.Money("Discount interest", interest).If(v.Kind == bill.Discount), ui.Money("Proceeds", amount-interest).If(v.Kind == bill.Discount))
	lines := ui.Table[bill.Trade]{Title: "Trades", Columns: func(t bill.Trade) []ui.Fact {
		done, cost := v.Standing([]bill.Trade{t})
		return []ui.Fact{
			number(t.Face, t.Range), ui.Label("State", t.State.Label()),
			ui.Money("Amount applied for", t.Range.Amount()).If(applied != amount), ui.Money("Amount", done).Total(),
			ui.Money("Discount interest", cost).Total().If(v.Kind == bill.Discount), ui.Money("Proceeds", done-cost).Total().If(v.Kind == bill.Discount),
		}
	}}
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: BusinessName(v.Business), Facts: []ui.Fact{ui.Time("Entered at", v.MadeAt), ui.Label("State", v.State.Label())},
			Signatures: []phrase.Text{"Prepared by", "Checked by", "Head of finance"},
		},
		Sections: []ui.Section{{Facts: facts}, {Grid: lines.Of(v.Trades)}},
	}
}
