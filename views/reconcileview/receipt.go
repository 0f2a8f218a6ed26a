package reconcileview

import (
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// Receipt is an expected receipt with the account that it is for.
type Receipt struct {
	ledger.Receipt
	Into ledger.Account
}

func receiptState(r Receipt) ui.Fact {
	return ui.State("State", r.State.Label(), map[ledger.ReceiptState]ui.Tone{ledger.ReceiptExpected: ui.Info, ledger.ReceiptReceived: ui.Good}[r.State])
}

// Receipts is a table of expected receipts.
func Receipts(today calendar.Day) ui.Table[Receipt] {
	return ui.Table[Receipt]{
		Title: "Expected receipts",
		Empty: "No receipt matches. Enter one when you know that money is on its way.",
		Columns: func(r Receipt) []ui.Fact {
			return []ui.Fact{
				ui.Code("No.", r.ID.Short()).Link(ui.Path(ReceiptsPath, r.ID)), prisonerview.AccountLink("Account", r.Into), ui.Text("Payer", r.Payer),
				ui.Text("Reference", r.Reference), ui.Day("Expected by", r.DueOn).Flag(r.Overdue(today), ui.Warn), ui.Money("Amount", r.Amount).Total(), receiptState(r),
			}
		},
	}
}

func receiptFacts(r Receipt) []ui.Fact {
	return []ui.Fact{
		ui.Money("Amount", r.Amount).Strong(), ui.Money("Labour", r.Labour).If(r.Labour > 0), prisonerview.AccountLink("Account", r.Into),
		ui.Text("Payer", r.Payer), ui.Code("Payer’s account", r.PayerAccount), ui.Text("Reference", r.Reference), ui.Text("Memo", r.Memo),
		ui.Day("Expected by", r.DueOn), ui.Day("Booking date", r.ReceivedOn), prisonerview.TransactionLink("Transaction", r.Transaction).If(!r.Transaction.IsZero()),
	}
}
