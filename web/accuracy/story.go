// Package accuracy measures how well Bursar books bank lines.
//
// Its generator plays a bank and careless people, and knows what each line really is.
// It imports nothing of Bursar's, so that the two cannot share a mistake. The tests
// feed a story to the use cases, and judge what the tables then hold.
//
//	make accuracy    ten seeds of 10,000 lines; make test has a short run
//	make accuracy ACCURACY='-seed=7 -lines=10000 -examples=20'
//
// The prisoners have consecutive numbers, so a slip often gives someone else's. Lines come
// as CSV, camt, MT940 and bare Farm pulls, late and twice, and nobody decides on one. The
// rates of each mistake are invented.
//
// A run fails if a line is booked against a clue or on a suggestion alone, if under 99% of
// identified lines are booked unaided, if under 95% of waiting lines with a true clue rank
// the right candidate first, or if a balance or payout disagrees with the lines. A mistyped
// number alone is no true clue. Wrong bookings that left no trace, or whose contrary evidence
// came later, are counted apart, and so are approved receipts and marked returns that were
// booked rightly on their party's name and exact amount.
package accuracy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// The prison and its one pooled bank account.
const (
	Prisoners   = 5000
	BankAccount = "44050100001"
	// OpeningBalance is what each prisoner has at first.
	OpeningBalance = 5000 * yuan
)

// FirstDay is the start of every story, on the bank's clock.
var FirstDay = time.Date(2025, time.December, 1, 0, 0, 0, 0, time.FixedZone("", 8*60*60))

// Fen is an amount. Money in is positive.
type Fen int64

const yuan Fen = 100

func (f Fen) String() string {
	if f < 0 {
		return "-" + (-f).String()
	}
	return fmt.Sprintf("%d.%02d", f/yuan, f%yuan)
}

// ID is the id of one of our records.
type ID [16]byte

func (id ID) String() string { return fmt.Sprintf("%x", id[:]) }

// Story is some weeks of a prison's dealings with its bank.
type Story struct {
	Prisoners []*Prisoner
	Payouts   []*Payout
	// Lines are in the bank's order, and Steps in the order in which Bursar meets them.
	Lines []*Line
	Steps []Step
}

// Step is something that Bursar is told.
type Step struct {
	At    time.Time
	Event Event
}

// Event is one of the types that embed event.
type Event interface{ isEvent() }

type event struct{}

func (event) isEvent() {}

// Evening is when the books are reconciled: once a week, and at the end.
type Evening struct{ event }

type generator struct {
	Story
	dice
	byNumber map[string]*Prisoner
	byName   map[string][]*Prisoner
	met      map[*Prisoner]bool
	// unpaid are those who have had no payout yet.
	unpaid []*Prisoner
	days   []day
	files  []*File
	sheets []*Sheet
}

const (
	linesADay = 500
	maxDays   = 60
	// quietDays follow the last busy one, so that returns and late files can come.
	quietDays = 3
)

// Generate returns the story of a seed, with just over as many lines as are asked for.
func Generate(seed uint64, lines int) Story {
	g := &generator{dice: dice{rand.New(rand.NewPCG(seed, 0))}, met: map[*Prisoner]bool{}}
	busy := min(max(lines/linesADay, len(deliveries)), maxDays)
	g.admit()
	g.planDays(busy + quietDays)
	g.addRules(busy)
	for day := range busy {
		g.payOut(day, lines/busy/30)
		g.exportFile(day)
		g.charge(day, lines/busy/60)
		g.expect(day, lines/busy/150)
		g.takeCash(day)
		for len(g.Lines)*busy <= lines*(day+1) {
			g.deposit(day)
		}
	}
	g.book()
	g.deliver()
	g.weigh()
	slices.SortStableFunc(g.Steps, func(a, b Step) int { return a.At.Compare(b.At) })
	return g.Story
}

func (g *generator) tell(when time.Time, what Event) { g.Steps = append(g.Steps, Step{when, what}) }

// book puts the lines in order, and gives them what the bank adds to each.
func (g *generator) book() {
	slices.SortStableFunc(g.Lines, func(a, b *Line) int { return a.At.Compare(b.At) })
	balance := Prisoners * OpeningBalance
	for i, line := range g.Lines {
		balance += line.Amount
		line.Balance, line.Serial = balance, fmt.Sprintf("9905%08d", i+1)
		line.Fingerprint = fmt.Sprintf("fp-%016x", g.Uint64())
	}
}

// at returns an hour of a day of the story.
func at(day, hour int) time.Time { return FirstDay.Add(time.Duration(day*24+hour) * time.Hour) }

func dayOf(instant time.Time) int { return int(instant.Sub(FirstDay) / (24 * time.Hour)) }

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, among ...T) T { return among[d.IntN(len(among))] }

// between returns an instant from one hour of a day until another.
func (d dice) between(day, from, until int) time.Time {
	return at(day, from).Add(time.Duration(1+d.IntN((until-from)*3600-1)) * time.Second)
}

func (d dice) digits(count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = byte('0' + d.IntN(10))
	}
	return string(text)
}

func (d dice) id() (id ID) {
	for i := range id {
		id[i] = byte(d.IntN(256))
	}
	return id
}

// amount is nearly always round, so that those of every kind of line coincide.
func (d dice) amount() Fen {
	if d.chance(12) {
		return 20*yuan + Fen(d.IntN(int(1500*yuan)))
	}
	return yuan * pick[Fen](d, 50, 100, 100, 200, 200, 200, 300, 300, 500, 500, 500, 600, 800, 1000, 1000, 2000)
}

func orNothing(shown bool, text string) string {
	if shown {
		return text
	}
	return ""
}
