package prisonerview

import (
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
	"bursar/views/ui"
)

// Headroom lists what each prisoner may still spend this month.
var Headroom = ui.Table[prisoner.Headroom]{
	Title: "What each may still spend",
	Empty: "No row matches.",
	Columns: func(h prisoner.Headroom) []ui.Fact {
		limit := ui.Label("Limit this month", "No limit")
		if h.Limit != nil {
			limit = ui.Money("Limit this month", *h.Limit)
		}
		return []ui.Fact{
			ui.Code("Prisoner number", h.Account.Number).Link(ui.Path("/accounts", h.Account.Number)),
			ui.Text("Name", h.Account.Name), ui.Text("Wing", h.Account.Wing), AccountStatus(h.Account),
			limit, ui.Money("Spent this month", h.Spent), ui.Money("Available to spend", h.Account.Available()),
			ui.Money("May still spend this month", h.Left()).Strong(),
		}
	},
}

// Takings lists what was sold in a period, by category.
func Takings(categories settings.Categories) ui.Table[settings.Takings] {
	return ui.Table[settings.Takings]{
		Title: "Takings by category",
		Empty: "Nothing was sold in this period.",
		Columns: func(t settings.Takings) []ui.Fact {
			return []ui.Fact{
				ui.Message("Category", categories.Name(t.Category)), ui.Count("Sales", t.Count).Total(), ui.Money("Sold", t.Sold).Total(),
				ui.Money("Refunded or reversed", t.GivenBack).Total(), ui.Money("Net takings", t.Net()).Total(),
			}
		},
	}
}

// SupplierPayments lists the payouts for a period.
var SupplierPayments = ui.Table[prisoner.SupplierPayment]{
	Title: "Paid to suppliers for this period",
	Empty: "No supplier has been paid for this period.",
	Columns: func(p prisoner.SupplierPayment) []ui.Fact {
		return []ui.Fact{
			ui.Day("Day", p.Day), ui.Text("Supplier", p.Supplier).Link(TransactionPath(p.ID)), ui.Day("From", p.From),
			ui.Day("To", p.Through), TransactionState(ledger.Transaction{State: p.State}), ui.Money("Amount", p.Amount),
		}
	},
}
