package prisonerview

import (
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/views/ui"
)

func figures(f prisoner.SettlementFigures, kept money.Amount) []ui.Fact {
	return []ui.Fact{
		ui.Money("Personal", f.Personal), ui.Money("Labour", f.Labour), ui.Money("Release reserve", f.Reserve),
		ui.Money("Kept for a debt to the pool", -f.Recovered).If(f.Recovered > 0), ui.Money("Kept until it is claimed", -kept).If(kept > 0),
		ui.Money("To be paid out", f.Payable()-kept).Strong(),
	}
}

var owing = ui.Table[prisoner.OwingOrder]{
	Title: "Court orders not paid in full",
	Columns: func(o prisoner.OwingOrder) []ui.Fact {
		return []ui.Fact{ui.Text("Document number", o.Reference), ui.Text("Creditor", o.Creditor), ui.Money("Still to collect", o.Amount).Total()}
	},
}

// SettlementPaper is the statement that is signed when a prisoner leaves. Payouts are those
// that it made, oldest first. Payees who share the money each sign for their own share.
func SettlementPaper(currency string, account ledger.Account, s prisoner.Settlement, payouts []ledger.Transaction) ui.Document {
	kept := s.Kept(s.Payable())
	sums := ui.Section{
		Title: "Money on the account",
		Facts: append(figures(s.SettlementFigures, kept), ui.Capitals(currency, s.Payable()-kept), ui.Money("Debt written off", s.Unpaid).If(s.Unpaid > 0)),
	}
	if s.Broken {
		sums.Notice = ui.Notice{Tone: ui.Bad, Title: phrase.Say("Do not rely on these figures. Tell a supervisor.")}
	}
	sections := []ui.Section{sums}
	shares := s.Shares(s.Payable())
	shared := len(shares) > 1 || kept > 0 && len(shares) > 0
	if kept > 0 {
		sections = append(sections, ui.Section{
			Title: "Unclaimed money", Facts: []ui.Fact{ui.Money("Kept until it is claimed", kept).Strong(), ui.Capitals(currency, kept)},
			Text: phrase.Say("It stays on the closed account, in its owner’s name, until a supervisor approves a claim."),
		})
	}
	for i, payout := range payouts[:min(len(payouts), len(shares))] {
		to := shares[i].Payee
		section := ui.Section{Title: "Payout", Facts: []ui.Fact{
			ui.Text("Payee’s name", to.Name), ui.Text("Payee’s bank", to.Bank), ui.Code("Payee’s account", to.Account),
			ui.Money("This payee’s share", payout.Amount).Strong().If(shared || s.Cash > 0), ui.Capitals(currency, payout.Amount).If(shared || s.Cash > 0),
			TransactionLink("Transaction", payout.ID), TransactionState(payout),
		}}
		if shared {
			section.Signatures = []phrase.Text{"This payee’s signature"}
		}
		sections = append(sections, section)
	}
	signers := []phrase.Text{"Settlement made by", "Settlement approved by"}
	if !shared {
		signers = append([]phrase.Text{"Prisoner or recipient"}, signers...)
	}
	if len(s.Owing) > 0 {
		sections = append(sections, ui.Section{Title: owing.Title, Grid: owing.Of(s.Owing)})
	}
	sections = append(sections, ui.Section{Title: "Approval of the settlement", Facts: []ui.Fact{
		ui.Day("Settled on", s.SettledOn), ui.Who("Settlement made by", s.Maker), ui.Who("Settlement approved by", s.Reviewer),
	}})
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: phrase.Say("Settlement statement"),
			Facts: []ui.Fact{
				ui.Code("Prisoner number", account.Number), ui.Text("Name", s.Name), ui.Text("Wing", s.Wing),
				ui.Label("Why it is settled", s.Kind.Label()), ui.Day(s.Kind.DayLabel(), s.Day), ui.Text("Document number", s.Reference),
			},
			Signatures: signers,
		},
		Sections: sections,
	}
}
