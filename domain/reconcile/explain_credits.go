package reconcile

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/receipt"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// earlyDays is how long before a receipt was entered its money may have come.
const earlyDays = 7

// matchReceipts takes the credits that carry an expected receipt's reference or
// show its payer. One that has only the amount is taken if it shows no payer at all.
func (m *matcher) matchReceipts() {
	byAmount := map[money.Amount][]*receipt.Receipt{}
	for i, expected := range m.Receipts {
		if !expected.Broken {
			byAmount[expected.Amount] = append(byAmount[expected.Amount], &m.Receipts[i])
		}
	}
	received := map[*receipt.Receipt]bool{}
	pair := pairing[*receipt.Receipt]{
		sure: func(receipts []*receipt.Receipt, lines int) bool { return lines == len(receipts) },
		take: func(line *Line, expected *receipt.Receipt) {
			var step Step
			step.explain(line, statement.AsReceipt)
			step.receive(line, *expected, m.IDs)
			received[expected] = true
			m.do(step, line)
		},
		ask: func(line *Line, receipts []*receipt.Receipt) {
			var ids []string
			for _, expected := range receipts {
				ids = append(ids, expected.ID.String())
			}
			m.ask(line, ids)
		},
	}
	round := func(evidence func(*Line, *receipt.Receipt) bool) (choices []choice[*receipt.Receipt]) {
		for line := range m.undecided(credits) {
			fits := keep(byAmount[line.Amount], func(expected *receipt.Receipt) bool {
				return !received[expected] && line.BookedOn >= expected.MadeOn-earlyDays && evidence(line, expected)
			})
			if len(fits) > 0 {
				choices = append(choices, choice[*receipt.Receipt]{line, fits})
			}
		}
		return choices
	}
	// Nothing else claims the line: no other prisoner's number, no rule, no payout.
	free := func(line *Line, expected *receipt.Receipt) bool {
		return (line.Prisoner == 0 || line.Prisoner == expected.Account) && !line.Routine && !line.MarkedReturn() && len(m.named(line)) == 0
	}
	payer := func(line *Line, expected *receipt.Receipt) agreement {
		return line.party().compare(newParty(expected.Payer, expected.PayerAccount))
	}

	pair.settle(round(func(l *Line, r *receipt.Receipt) bool { return l.carries(r.Reference) && !l.MarkedReturn() }))
	pair.settle(round(func(l *Line, r *receipt.Receipt) bool { return free(l, r) && payer(l, r) == agrees }))
	pair.settle(round(func(l *Line, r *receipt.Receipt) bool { return free(l, r) && !l.showsParty() && !l.says(cashWords) }))
	for _, unsure := range round(func(l *Line, r *receipt.Receipt) bool {
		return free(l, r) && (l.Prisoner == 0 || payer(l, r) == silent)
	}) {
		pair.ask(unsure.line, unsure.fits)
	}
}

// matchCash takes the credits with which cash was banked: one deposit, a batch of
// them, or all those of some days in a row. That moves no money, so of equal ones
// the oldest is taken.
func (m *matcher) matchCash() {
	if len(m.Cash) == 0 {
		return
	}
	unbanked := slices.Clone(m.Cash)
	slices.SortStableFunc(unbanked, func(a, b ledger.Transaction) int { return int(a.ValueDay - b.ValueDay) })
	banked := map[ref.ID]bool{}
	pass := func(groups map[money.Amount][][]ledger.Transaction) (progress bool) {
		for line := range m.undecided(credits) {
			fits := keep(groups[line.Amount], func(group []ledger.Transaction) bool {
				return every(group, func(t ledger.Transaction) bool { return !banked[t.ID] }) && line.couldBank(group)
			})
			if len(fits) == 0 {
				continue
			}
			var step Step
			step.explain(line, statement.AsReceipt)
			for _, cash := range prefer(fits, line.namesCash)[0] {
				step.clear(line, cash.ID, cash.Uncleared)
				banked[cash.ID], progress = true, true
			}
			m.do(step, line)
		}
		unbanked = slices.DeleteFunc(unbanked, func(t ledger.Transaction) bool { return banked[t.ID] })
		return progress
	}
	// What one line has taken changes the sums that are left for the next.
	for progress := true; progress; {
		progress = pass(cashGroups(slices.Clone(unbanked)))
	}

	for line := range m.undecided(credits) {
		if line.Prisoner != 0 || line.Account != "" || !line.says(cashWords) {
			continue
		}
		var candidates []string
		for _, cash := range unbanked {
			if cash.ValueDay <= line.BookedOn && len(candidates) < MaxCandidates {
				candidates = append(candidates, cash.ID.String())
			}
		}
		if len(candidates) > 0 {
			m.ask(line, candidates)
		}
	}
}

func (l *Line) namesCash(group []ledger.Transaction) bool {
	return len(group) == 1 && l.carries(group[0].Reference) || !group[0].Batch.IsZero() && l.carries(group[0].Batch.Short())
}

func (l *Line) couldBank(group []ledger.Transaction) bool {
	if group[len(group)-1].ValueDay > l.BookedOn || l.Routine || l.MarkedReturn() {
		return false
	}
	ofItsPrisoner := every(group, func(t ledger.Transaction) bool { return l.Prisoner == 0 || t.To == l.Prisoner })
	return l.namesCash(group) || ofItsPrisoner && (l.says(cashWords) || !l.showsParty())
}

// maxCashDays is how many days' cash one line is tried for.
const maxCashDays = 31

// cashGroups returns, by their sums, the ways in which cash may go to the bank
// together, the likeliest first. The cash is in the order of its days.
func cashGroups(cash []ledger.Transaction) map[money.Amount][][]ledger.Transaction {
	groups := map[money.Amount][][]ledger.Transaction{}
	add := func(group []ledger.Transaction) {
		var sum money.Amount
		for _, t := range group {
			sum += t.Uncleared
		}
		groups[sum] = append(groups[sum], group)
	}
	var (
		starts  []int
		day     calendar.Day
		order   []ref.ID
		batches = map[ref.ID][]ledger.Transaction{}
	)
	for i, t := range cash {
		if t.ValueDay != day {
			starts, day = append(starts, i), t.ValueDay
		}
		if !t.Batch.IsZero() {
			if batches[t.Batch] == nil {
				order = append(order, t.Batch)
			}
			batches[t.Batch] = append(batches[t.Batch], t)
		}
	}
	for _, id := range order {
		add(batches[id])
	}
	starts = append(starts, len(cash))
	for i, start := range starts {
		for _, end := range starts[i+1 : min(len(starts), i+1+maxCashDays)] {
			add(cash[start:end])
		}
	}
	for i := range cash {
		add(cash[i : i+1])
	}
	return groups
}
