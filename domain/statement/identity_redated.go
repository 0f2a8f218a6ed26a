package statement

// longSerial is the length from which a serial is taken not to start again each day.
const longSerial = 10

// doubtRedated catches a movement that one export dates by its transaction and
// another by its booking, which its serial gives away.
func (p *pairing) doubtRedated() {
	type candidate struct {
		known int
		seen  *traits
	}
	free := map[bucket]candidate{}
	for k, sightings := range p.known {
		for i := range sightings {
			if t := &sightings[i]; !p.taken[k] && t.serial != "" && t.source != FromFarm {
				free[bucket{day: t.day, amount: t.amount, clue: t.serial}] = candidate{k, t}
			}
		}
	}
	for i := range p.lines {
		line := &p.lines[i]
		for day := line.day - MaxLateDays; day <= line.day+MaxLateDays && p.is[i] == none && p.mayBe[i] == none; day++ {
			other, found := free[bucket{day: day, amount: line.amount, clue: line.serial}]
			if found && redated(line, other.seen) {
				p.mayBe[i] = other.known
			}
		}
	}
}

func redated(a, b *traits) bool {
	if a.day == b.day || accountsDiffer(a.account, b.account) || numbersDiffer(a.memo, b.memo) {
		return false
	}
	if a.hasBalance && b.hasBalance {
		return a.balance == b.balance
	}
	return len(a.serial) >= longSerial
}

// doubtOtherAmounts catches a serial that comes again with another amount, where the
// line that first bore it is not in the batch as well, as a transfer is beside its fee.
func (p *pairing) doubtOtherAmounts() {
	free := map[bucket]int{}
	for k, sightings := range p.known {
		for i := range sightings {
			if t := &sightings[i]; !p.taken[k] && t.serial != "" && t.source == p.batch.Source {
				free[bucket{day: t.day, clue: t.serial}] = k
			}
		}
	}
	for i := range p.lines {
		line := &p.lines[i]
		if k, found := free[bucket{day: line.day, clue: line.serial}]; found && p.is[i] == none && p.mayBe[i] == none {
			if other := &p.known[k][0]; other.amount > 0 == (line.amount > 0) && !accountsDiffer(line.account, other.account) {
				p.mayBe[i] = k
			}
		}
	}
}
