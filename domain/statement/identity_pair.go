package statement

import (
	"math"
	"slices"
	"strconv"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/money"
)

// MaxCompared is how many known lines of its day and amount a line is compared
// with, once nothing that it carries has singled one out. It keeps the work in step
// with the file. A line that leaves some uncompared is held.
const MaxCompared = 200

// MaxLateDays is how long after Farm saw a movement the bank may book it.
const MaxLateDays = 3

const none = -1

// pairing finds, for each line of a batch, the known line that it is or may be.
// A known line is at most one of them, since the rows of a batch are all distinct.
type pairing struct {
	batch   Batch
	lines   []traits
	known   [][]traits // each known line's sightings
	is      []int      // by line: a known line, or none
	mayBe   []int
	taken   []bool // by known line
	steady  map[calendar.Day]bool
	looped  map[calendar.Day]bool
	sharing map[Source]bool
	// naming are the sides on which some line shows another party.
	naming map[side]bool
}

// A clue is something that a pair has in common besides day and amount. Lines
// without it return false.
type clue func(*traits) (string, bool)

func balanceText(t *traits) string { return strconv.FormatInt(int64(t.balance), 10) }

func bySerial(t *traits) (string, bool)  { return t.serial, t.serial != "" }
func byBalance(t *traits) (string, bool) { return balanceText(t), t.hasBalance }
func byNothing(*traits) (string, bool)   { return "", true }

func byEverything(t *traits) (string, bool) {
	return t.serial + "\n" + balanceText(t) + "\n" + t.name + "\n" + t.account + "\n" + t.memo + "\n" + t.time.String(), true
}

// unmasked is how many of an account's last digits a mask usually leaves.
const unmasked = 4

// softClues come strongest first, so that no line takes one that fits another better.
var softClues = []clue{
	func(t *traits) (string, bool) { return t.name + "\n" + t.memo, t.memo != "" },
	func(t *traits) (string, bool) { number := longNumber.FindString(t.memo); return number, number != "" },
	func(t *traits) (string, bool) {
		return t.time.SinceMidnight.Truncate(time.Minute).String(), !t.time.IsZero()
	},
	func(t *traits) (string, bool) { return t.account, t.account != "" },
	func(t *traits) (string, bool) { return t.account[max(0, len(t.account)-unmasked):], t.account != "" },
	func(t *traits) (string, bool) { return t.name, t.name != "" },
	byNothing,
}

func pair(known []KnownLine, batch Batch) (is, mayBe []int) {
	p := pairing{
		batch: batch, is: slices.Repeat([]int{none}, len(batch.Lines)), mayBe: slices.Repeat([]int{none}, len(batch.Lines)),
		taken: make([]bool, len(known)), sharing: map[Source]bool{},
	}
	if len(known) == 0 {
		return p.is, p.mayBe
	}
	p.lines, p.known = make([]traits, len(batch.Lines)), make([][]traits, len(known))
	for i := range batch.Lines {
		p.lines[i] = traitsOf(&batch.Lines[i], batch.Source)
	}
	for k := range known {
		for _, seen := range known[k].Sightings {
			seen = batch.onBankClock(seen)
			p.known[k] = append(p.known[k], traitsOf(&seen.Line, seen.Source))
		}
		// Sightings are not sealed. Losing them must not make a sealed line look new.
		if len(p.known[k]) == 0 && known[k].Status != Duplicate {
			p.known[k] = []traits{traitsOf(&known[k].Line, "")}
		}
	}

	// A file that shows a withdrawn line again may be an old one, so a person is asked.
	setAsideWithdrawn := func(aside bool) {
		for k := range known {
			if known[k].Status == Withdrawn && batch.Source != FromFarm {
				p.taken[k] = aside
			}
		}
	}
	setAsideWithdrawn(true)
	p.findNamingSides()
	p.match(byEverything, false)
	p.findSharedSerials()
	p.match(byBalance, false)
	p.findSteadyDays()
	p.match(func(t *traits) (string, bool) { return t.serial + "\n" + t.name, t.serial != "" }, false)
	p.match(bySerial, false)
	for _, soft := range softClues {
		p.match(soft, true)
	}
	p.findLoopedDays(known)
	setAsideWithdrawn(false)
	p.doubt(bySerial, false)
	p.doubt(byBalance, false)
	p.doubt(byNothing, true)
	p.doubtOtherDays()
	p.doubtRedated()
	p.doubtSiteDays(known)
	p.doubtOtherAmounts()
	p.doubtSplitDays(known)
	return p.is, p.mayBe
}

type bucket struct {
	day    calendar.Day
	amount money.Amount
	clue   string
	// numbered lines have a serial that can be compared with the batch's.
	numbered bool
}

// search shows each unpaired line the free known lines that share a clue with it,
// until visit returns true. A soft clue skips pairs that their serials have settled.
func (p *pairing) search(by clue, soft bool, visit func(line, known int, last bool) bool) {
	buckets := map[bucket][]int{}
	for k, sightings := range p.known {
		if p.taken[k] {
			continue
		}
		numbered := soft && slices.ContainsFunc(sightings, func(t traits) bool {
			return t.serial != "" && (t.source == p.batch.Source || p.sharing[t.source])
		})
		for i := range sightings {
			text, ok := by(&sightings[i])
			key := bucket{sightings[i].day, sightings[i].amount, text, numbered}
			if in := buckets[key]; ok && (len(in) == 0 || in[len(in)-1] != k) {
				buckets[key] = append(in, k)
			}
		}
	}
	scan := func(line int, key bucket) bool {
		in := buckets[key]
		for at, k := range in[:min(len(in), MaxCompared)] {
			if !p.taken[k] && visit(line, k, at == MaxCompared-1 && len(in) > MaxCompared) {
				if p.taken[k] {
					copy(in[1:at+1], in[:at])
					buckets[key] = in[1:]
				}
				return true
			}
		}
		return false
	}
	for i := range p.lines {
		if len(buckets) == 0 || p.is[i] != none || p.mayBe[i] != none {
			continue
		}
		line := &p.lines[i]
		if text, ok := by(line); ok && !scan(i, bucket{line.day, line.amount, text, false}) && soft && line.serial == "" {
			scan(i, bucket{line.day, line.amount, text, true})
		}
	}
}

func (p *pairing) match(by clue, soft bool) {
	p.search(by, soft, func(line, k int, _ bool) bool {
		if p.judge(line, k) != same {
			return false
		}
		p.is[line], p.taken[k] = k, true
		return true
	})
}

func (p *pairing) doubt(by clue, soft bool) {
	p.search(by, soft, func(line, k int, last bool) bool {
		if p.judge(line, k) == different && !last {
			return false
		}
		p.mayBe[line] = k
		return true
	})
}

// judge weighs all the sightings of a known line: one that is the line's very
// image decides, and otherwise one that rules it out.
func (p *pairing) judge(line, k int) verdict {
	t, best, ruledOut := &p.lines[line], unsure, false
	for i := range p.known[k] {
		seen := &p.known[k][i]
		found := judge(t, seen, evidence{
			sharedSerials: p.sharing[seen.source], steadyBalances: p.steady[t.day], oneChain: p.looped[t.day],
			partiesShown: p.naming[sideOf(choose(t.hasParty(), seen, t))],
		})
		if *t == *seen || found == same && t.serial != "" && t.serial == seen.serial {
			return same
		}
		best, ruledOut = max(best, found), ruledOut || found == different
	}
	return choose(ruledOut, different, best)
}

func (p *pairing) findSharedSerials() {
	serials := map[bucket]bool{}
	for i := range p.lines {
		if t := &p.lines[i]; p.is[i] == none && t.serial != "" {
			serials[bucket{day: t.day, amount: t.amount, clue: t.serial}] = true
		}
	}
	for _, sightings := range p.known {
		for i := range sightings {
			if t := &sightings[i]; serials[bucket{day: t.day, amount: t.amount, clue: t.serial}] {
				p.sharing[t.source] = true
			}
		}
	}
}

// side is a source's debits or its credits. Some banks name payers, and no payees.
type side struct {
	source Source
	debit  bool
}

func sideOf(t *traits) side { return side{t.source, t.amount < 0} }

func (p *pairing) findNamingSides() {
	p.naming = map[side]bool{}
	for _, sightings := range append([][]traits{p.lines}, p.known...) {
		for i := range sightings {
			if t := &sightings[i]; t.hasParty() {
				p.naming[sideOf(t)] = true
			}
		}
	}
}

// findSteadyDays finds the days on which the batch's balances meet the known ones.
// Two unpaired lines that start from one balance mean that the bank has changed
// its order or slipped a line in, and from there on a balance tells nothing apart.
func (p *pairing) findSteadyDays() {
	type point struct {
		day     calendar.Day
		balance money.Amount
	}
	points, loose := map[point]bool{}, map[money.Amount]calendar.Day{}
	for k, sightings := range p.known {
		for i := range sightings {
			if t := &sightings[i]; t.hasBalance {
				points[point{t.day, t.balance}], points[point{t.day, t.balance - t.amount}] = true, true
				if !p.taken[k] {
					loose[t.balance-t.amount] = t.day
				}
			}
		}
	}
	p.steady = map[calendar.Day]bool{}
	forked := calendar.Day(math.MaxInt32)
	for i := range p.lines {
		t := &p.lines[i]
		if !t.hasBalance {
			continue
		}
		if day, ok := loose[t.balance-t.amount]; ok && p.is[i] == none {
			forked = min(forked, day, t.day)
		}
		p.steady[t.day] = p.steady[t.day] || points[point{t.day, t.balance}] || points[point{t.day, t.balance - t.amount}]
	}
	for day := range p.steady {
		p.steady[day] = p.steady[day] && day < forked
	}
}

// lateEvening is the time from which a bank may book a movement on the next day.
const lateEvening = 21 * time.Hour

// doubtOtherDays catches a movement that Farm dates by the clock and a file by
// the bank's next working day.
func (p *pairing) doubtOtherDays() {
	pulled := p.batch.Source == FromFarm
	others := map[bucket][]int{}
	for k, sightings := range p.known {
		seenAlike := slices.ContainsFunc(sightings, func(t traits) bool { return (t.source == FromFarm) == pulled })
		if !p.taken[k] && !seenAlike && len(sightings) > 0 {
			key := bucket{day: sightings[0].day, amount: sightings[0].amount}
			others[key] = append(others[key], k)
		}
	}
	for i := range p.lines {
		line := &p.lines[i]
		for late := calendar.Day(1); late <= MaxLateDays && p.is[i] == none && p.mayBe[i] == none; late++ {
			in := others[bucket{day: line.day + choose(pulled, late, -late), amount: line.amount}]
			for _, k := range in[:min(len(in), MaxCompared)] {
				other := &p.known[k][0]
				farm := choose(pulled, line, other)
				overdue := p.batch.Filed(farm.day) || late == 1 && farm.time.SinceMidnight >= lateEvening
				if overdue && !accountsDiffer(line.account, other.account) && !numbersDiffer(line.memo, other.memo) {
					p.mayBe[i] = k
					break
				}
			}
		}
	}
}
