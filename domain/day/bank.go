package day

import (
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// Bank is a bank account's reconciliation, or the sum of the dedicated accounts'.
type Bank struct {
	Number        string       `json:"number"` // empty for the dedicated accounts
	FigureDay     calendar.Day `json:"figure_day,omitzero"`
	GeneralLedger money.Amount `json:"general_ledger"`
	BankBalance   money.Amount `json:"bank_balance"`
	NetInTransit  money.Amount `json:"net_in_transit"`
	Difference    money.Amount `json:"difference"`
	Gross         money.Amount `json:"gross"`
}

// Title names it for people.
func (b Bank) Title() phrase.Message {
	if b.Number == "" {
		return phrase.Say("All dedicated accounts")
	}
	return phrase.Literal(b.Number)
}

// SumBanks returns the latest reconciliations, with the dedicated accounts as one, and counts
// the bank accounts whose balance from the bank is older than the day.
func SumBanks(accounts []ledger.BankAccount, runs map[ledger.BankAccountID]reconcile.Run, day calendar.Day) (banks []Bank, behind int) {
	var dedicated Bank
	for _, account := range accounts {
		run, reconciled := runs[account.ID]
		if max(run.Figure.Day, account.OpeningDate) < day {
			behind++
		}
		switch {
		case !reconciled:
		case account.Kind == ledger.Pooled:
			banks = append(banks, Bank{Number: account.Number}.plus(run))
		default:
			dedicated = dedicated.plus(run)
		}
	}
	if dedicated != (Bank{}) {
		banks = append(banks, dedicated)
	}
	return banks, behind
}

// plus adds a run. A sum is as old as its oldest figure.
func (b Bank) plus(run reconcile.Run) Bank {
	if b.FigureDay == 0 || run.Figure.Day < b.FigureDay {
		b.FigureDay = run.Figure.Day
	}
	b.GeneralLedger += run.GeneralLedger
	b.BankBalance += run.Figure.Balance
	b.NetInTransit += run.NetInTransit
	b.Difference += run.Difference
	b.Gross += run.Gross
	return b
}
