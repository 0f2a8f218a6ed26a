package daydb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// draft is a run of days as their entries make them.
type draft struct {
	days     []day.Figures
	balances []day.Balance
	// held is what the accounts that changed hold at its end.
	held      Held
	restarted restarted
}

// draftDays returns the draft of the days that follow the given figures. It reads those days'
// entries and one stored balance of each account that they touch, and no other history.
// The given accounts are those that correct may change.
func draftDays(ctx context.Context, tx *db.Tx, before day.Figures, from, through calendar.Day, accounts []ledger.AccountID, correct corrector) (d draft, err error) {
	days, err := activity(ctx, tx, from, through)
	if err != nil {
		return draft{}, err
	}
	for _, posted := range days {
		accounts = append(accounts, db.Map(posted.Changes, func(b day.Balance) ledger.AccountID { return b.Account })...)
	}
	slices.Sort(accounts)
	if d.held, err = closedBalances(ctx, tx, from-1, slices.Compact(accounts)); err != nil {
		return draft{}, err
	}
	for i, posted := range days {
		date := from + calendar.Day(i)
		corrected, err := correct(date, posted, d.held)
		if err != nil {
			return draft{}, err
		}
		figures, balances := before.Next(date, corrected, d.held)
		d.days, d.balances, before = append(d.days, figures), append(d.balances, balances...), figures
	}
	return d, nil
}

func (d draft) last() day.Figures { return d.days[len(d.days)-1] }

// faults says where the days do not balance, or do not lead to the accounts' own balances.
func (d draft) faults(ctx context.Context, tx *db.Tx) (faults []phrase.Message, err error) {
	for _, day := range d.days {
		for _, fault := range day.Trial().Faults() {
			faults = append(faults, phrase.Say("{0}: {1}", day.Day, fault))
		}
	}
	// One that was restarted after these days is made good then.
	accounts := slices.DeleteFunc(slices.Sorted(maps.Keys(d.held)), func(id ledger.AccountID) bool { return d.restarted[id] > d.last().Day })
	own, err := BalancesAt(ctx, tx, d.last().Day, accounts...)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(accounts, func(id ledger.AccountID) bool { return own[id] != d.held[id] }); at >= 0 {
		account, err := ledgerdb.Account(ctx, tx, accounts[at])
		if err != nil {
			return nil, err
		}
		return append(faults, phrase.Say("The entries of {0} do not lead to its balance.", account.Title())), nil
	}
	return faults, nil
}
