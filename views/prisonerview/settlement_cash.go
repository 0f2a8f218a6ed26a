package prisonerview

import (
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/views/ui"
)

// CashBookPath is the address of the cash book.
const CashBookPath = "/papers/cash-book"

// HandOver leads to handing over a released prisoner's cash.
func HandOver(account ledger.Account) ui.Action {
	return ui.Action{Label: "Hand over the cash", Href: AccountPath(account, "hand-over"), Needs: access.TakeCash}
}

// CashParts says what a settlement pays in cash.
func CashParts(s prisoner.Settlement) []ui.Fact {
	return []ui.Fact{
		ui.Money("From the prisoner’s account", s.Cash).BlankZero().Total(), ui.Money("Travel allowance", s.Travel).BlankZero().Total(),
		ui.Money("Cash to hand over", s.InCash()).Strong().Total(),
	}
}

// CashDue lists the cash that awaits a signature.
var CashDue = ui.Table[prisoner.CashDue]{
	Title: "Cash that awaits a signature",
	Columns: func(due prisoner.CashDue) []ui.Fact {
		whose := []ui.Fact{AccountLink("Account", due.Prisoner), ui.Day("Day of leaving", due.Day)}
		return append(append(whose, CashParts(due.Settlement)...), ui.Custom("", HandOver(due.Prisoner)))
	},
}

// cashSection is signed for the cash. Once that is handed over it has no line to sign, so a reprint fetches none.
func cashSection(currency string, s prisoner.Settlement, handed []ledger.Transaction, due bool) ui.Section {
	section := ui.Section{Title: "Paid out in cash", Facts: append(CashParts(s), ui.Capitals(currency, s.InCash()))}
	switch {
	case len(handed) > 0:
		section.Facts = append(section.Facts, ui.Time("Handed over at", handed[0].CreatedAt), ui.Who("Handed over by", handed[0].Maker))
		for _, part := range handed {
			section.Facts = append(section.Facts, TransactionLink(part.Kind.Label(), part.ID), TransactionState(part))
		}
	case due:
		section.Signatures = []phrase.Text{"Cash received by", "Handed over by"}
	default:
		section.Notice = ui.Say(ui.Warn, "This cash was not handed over, and is no longer due under this statement.")
	}
	return section
}

// WithCash adds what was paid in cash to a settlement's paper, after the money on the account.
func WithCash(paper ui.Document, currency string, s prisoner.Settlement, handed []ledger.Transaction, due bool) ui.Document {
	paper.Sections = append([]ui.Section{paper.Sections[0], cashSection(currency, s, handed, due)}, paper.Sections[1:]...)
	return paper
}
