package match

import (
	"cmp"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// cashGroup is cash that may have gone to the bank together: a sheet, all of some days in a row, or one receipt.
type cashGroup struct {
	name     string
	what     phrase.Message
	receipts []*ledger.Transaction
	sheet    bool
}

// maxCashDays is how many days' cash one line is tried for.
const maxCashDays = 31

func (g cashGroup) sum() (sum money.Amount) {
	for _, t := range g.receipts {
		sum += t.Uncleared
	}
	return sum
}

func sheetOf(receipts []*ledger.Transaction) cashGroup {
	first, last := receipts[0], receipts[len(receipts)-1]
	return cashGroup{
		name: first.Batch.String(), receipts: receipts, sheet: true,
		what: phrase.Say("Cash sheet with receipts {0} to {1}", first.Reference, last.Reference),
	}
}

func daysOf(receipts []*ledger.Transaction) cashGroup {
	from, to := receipts[0].ValueDay, receipts[len(receipts)-1].ValueDay
	return cashGroup{name: from.String() + "-" + to.String(), receipts: receipts, what: phrase.Say("All cash taken from {0} to {1}", from, to)}
}

func singleOf(t *ledger.Transaction) cashGroup {
	return cashGroup{name: t.ID.String(), receipts: []*ledger.Transaction{t}, what: phrase.Say("{0} {1}", t.Kind, cmp.Or(t.Reference, t.ID.Short()))}
}

// cashGroupsOf returns the groups of the cash that is not used, by their sums, sheets first and then the oldest.
func cashGroupsOf(all []ledger.Transaction, used map[ref.ID]bool) map[money.Amount][]cashGroup {
	var cash []*ledger.Transaction
	for i := range all {
		if !used[all[i].ID] {
			cash = append(cash, &all[i])
		}
	}
	slices.SortStableFunc(cash, func(a, b *ledger.Transaction) int { return cmp.Compare(a.ValueDay, b.ValueDay) })
	groups := map[money.Amount][]cashGroup{}
	add := func(g cashGroup) {
		sum := g.sum()
		known := groups[sum]
		if len(known) <= MaxCandidates && !slices.ContainsFunc(known, func(other cashGroup) bool { return slices.Equal(other.receipts, g.receipts) }) {
			groups[sum] = append(known, g)
		}
	}
	var (
		starts []int
		order  []ref.ID
		sheets = map[ref.ID][]*ledger.Transaction{}
	)
	for i, t := range cash {
		if i == 0 || t.ValueDay != cash[i-1].ValueDay {
			starts = append(starts, i)
		}
		if !t.Batch.IsZero() && sheets[t.Batch] == nil {
			order = append(order, t.Batch)
		}
		sheets[t.Batch] = append(sheets[t.Batch], t)
	}
	for _, id := range order {
		add(sheetOf(sheets[id]))
	}
	starts = append(starts, len(cash))
	for i, start := range starts {
		for _, end := range starts[i+1 : min(len(starts), i+1+maxCashDays)] {
			if end-start > 1 {
				add(daysOf(cash[start:end]))
			}
		}
	}
	for _, t := range cash {
		add(singleOf(t))
	}
	return groups
}

// offerCash offers a credit the cash that adds up to it.
func (m *Matcher) offerCash(r reading) (offered []Candidate) {
	groups := m.cashGroups[r.Open]
	if len(groups) == 0 || r.Account != "" && !hasAny(r.Memo, cashWords) {
		return nil
	}
	for _, g := range groups {
		if g.receipts[len(g.receipts)-1].ValueDay <= r.BookedOn {
			offered = append(offered, m.asCash(r, g))
		}
	}
	return offered
}

func (m *Matcher) asCash(r reading, g cashGroup) Candidate {
	first := g.receipts[0]
	c := Candidate{Kind: KindCash, Key: key(KindCash, g.name), What: g.what, Day: first.ValueDay, Amount: g.sum(), cash: g.receipts, class: "cash"}
	if len(g.receipts) == 1 {
		c.Party, c.Transaction = first.Party, first.ID
	}
	ofCash := hasAny(r.Memo, cashWords)
	c.noteIf(ofCash, CashWords)
	// Some receipt or some run of days has nearly any round amount, so only a sheet's total stands by itself.
	c.noteIf(c.compareAmount(r.Line) && (g.sheet || ofCash && (len(g.receipts) > 1 || first.Batch.IsZero())), CashTotal)
	c.noteIf(g.receipts[len(g.receipts)-1].ValueDay > r.BookedOn, SentLater)
	if len(g.receipts) == 1 && r.carries(first.Reference) {
		c.quote(OurReference, first.Reference)
		return c
	}
	c.noteIf(r.showsParty() && !ofCash, OtherParty)
	c.noteIf(r.marked, BankUndoes)
	c.noteIf(r.rule != nil || r.speaksOfFee(), LooksLikeFee)
	c.notePrisoner(r, func(id ledger.AccountID) bool {
		return !slices.ContainsFunc(g.receipts, func(t *ledger.Transaction) bool { return t.To != id })
	})
	return c
}
