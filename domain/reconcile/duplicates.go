package reconcile

import (
	"slices"
	"strings"

	"bursar/domain/discrepancy"
	"bursar/domain/money"
)

// WeighDuplicates returns the possible duplicates whose part of the difference has
// changed. Such lines are in it only if the bank's balance counts them, which shows
// in some of them adding up to just what is left over.
func WeighDuplicates(open []discrepancy.Discrepancy, leftOver money.Amount) (changed []discrepancy.Finding) {
	var (
		duplicates []discrepancy.Finding
		amounts    []money.Amount
	)
	for _, d := range open {
		if strings.HasPrefix(d.Cause, duplicatePrefix) {
			duplicates, amounts, leftOver = append(duplicates, d.Finding), append(amounts, -d.Amount), leftOver+d.Unbooked
		} else if strings.HasPrefix(d.Cause, discrepancy.OmittedPrefix) { // in our books, and perhaps no longer in the bank's
			duplicates, amounts, leftOver = append(duplicates, d.Finding), append(amounts, d.Amount), leftOver+d.Unbooked
		}
	}
	for i, counted := range addingUp(amounts, leftOver) {
		var unbooked money.Amount
		if counted {
			unbooked = amounts[i]
		}
		if finding := duplicates[i]; finding.Unbooked != unbooked {
			finding.Unbooked = unbooked
			changed = append(changed, finding)
		}
	}
	return changed
}

// maxSums bounds the search for lines that add up. Past it, only one line alone or all together are found.
const maxSums = 2000

// addingUp marks amounts whose sum is the total, or none if it finds no such.
func addingUp(amounts []money.Amount, total money.Amount) []bool {
	var (
		marked = make([]bool, len(amounts))
		all    money.Amount
		sums   = []money.Amount{0}
		// endsIn has, for each sum, the last amount of the first way to it.
		endsIn = map[money.Amount]int{0: -1}
	)
	for i, amount := range amounts {
		all += amount
		from := sums
		if len(sums) > maxSums {
			from = sums[:1]
		}
		for _, sum := range from {
			if _, reached := endsIn[sum+amount]; !reached {
				endsIn[sum+amount], sums = i, append(sums, sum+amount)
			}
		}
	}
	if all == total && all != 0 {
		return slices.Repeat([]bool{true}, len(amounts))
	}
	if _, reached := endsIn[total]; reached {
		for ; total != 0; total -= amounts[endsIn[total]] {
			marked[endsIn[total]] = true
		}
	}
	return marked
}
