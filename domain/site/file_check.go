package site

import (
	"bursar/domain/money"
	"bursar/domain/payout"
)

// check finds what is wrong between entries, and gives each account its institution.
func (s *Site) check(problems *Problems) {
	institutions, channels, bankAccounts := byKey(s.Institutions), byKey(s.Channels), byKey(s.BankAccounts)
	owners, totals := map[string]int{}, map[string]money.Amount{}
	for i, account := range s.Accounts {
		s.Accounts[i].Institution = find(problems, account.Entry, "bank_account", bankAccounts).Institution
		owners[account.BankAccount]++
		totals[account.BankAccount] += account.Personal + account.Labour + account.Frozen
	}
	for _, holder := range s.Holders {
		find(problems, holder.Entry, "institution", institutions)
		if bank := find(problems, holder.Entry, "bank_account", bankAccounts); bank.Dedicated || bank.Institution != holder.Institution {
			problems.add(holder.Problem("bank_account", "%s must be a pooled bank account of %s.", holder.BankAccount, holder.Institution))
		}
	}
	s.checkExchanges(problems)
	for _, client := range s.Clients {
		find(problems, client.Entry, "institution", institutions)
	}
	for _, bank := range s.BankAccounts {
		find(problems, bank.Entry, "institution", institutions)
		if bank.Channel != "" && find(problems, bank.Entry, "channel", channels).Kind == payout.ByFarm && bank.DeviceCode == "" {
			problems.add(bank.Problem("device_code", "this is required for a bank account that Farm operates."))
		}
		if bank.Dedicated && owners[bank.Number] != 1 {
			problems.add(bank.Problem("kind", "a dedicated bank account holds exactly one prisoner's account, and %s holds %d.",
				bank.Number, owners[bank.Number]))
		}
		if total := totals[bank.Number]; total != bank.OpeningBalance {
			problems.add(bank.Problem("opening_balance", "this is %s, but the accounts held at %s add up to %s: a difference of %s.",
				bank.OpeningBalance, bank.Number, total, (bank.OpeningBalance - total).Abs()))
		}
	}
}

func byKey[T interface{ Origin() Entry }](entries []T) map[string]T {
	keyed := make(map[string]T, len(entries))
	for _, entry := range entries {
		keyed[entry.Origin().Key] = entry
	}
	return keyed
}

// find returns the entry that a field refers to.
func find[T any](problems *Problems, from Entry, field string, among map[string]T) T {
	found, ok := among[from.Values[field]]
	if !ok {
		problems.add(from.Problem(field, "%s is not listed under %ss.", from.Values[field], field))
	}
	return found
}
