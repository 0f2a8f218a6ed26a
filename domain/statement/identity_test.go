package statement_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

var (
	day  = calendar.MustParse("2026-03-02")
	bank = ledger.BankAccount{ID: 1, Number: "1000000001", OpeningDate: day - 10}
)

// store keeps lines as the database does.
type store struct {
	known   []statement.KnownLine
	extents []statement.Extent
}

// add merges the lines, and returns the new ones.
func (s *store) add(source statement.Source, lines ...statement.Line) []statement.Stored {
	return s.merge(statement.Batch{Source: source, Lines: lines}).New
}

// file merges a table that states the period, or none for zeros.
func (s *store) file(from, to calendar.Day, lines ...statement.Line) statement.Merged {
	extent, _ := statement.Statement{From: from, To: to, Lines: lines}.Extent(day + 30)
	merged := s.merge(statement.Batch{Source: statement.FromTable, Lines: lines, Extents: []statement.Extent{extent}, EarlierExtents: s.extents})
	s.extents = append(s.extents, extent)
	return merged
}

func (s *store) merge(batch statement.Batch) statement.Merged {
	merged := statement.Merge(bank, s.known, batch)
	for i := range merged.New {
		merged.New[i].ID = int64(len(s.known) + 1)
		s.known = append(s.known, statement.KnownLine{Stored: merged.New[i]})
	}
	find := func(id int64) *statement.KnownLine {
		return &s.known[slices.IndexFunc(s.known, func(k statement.KnownLine) bool { return k.ID == id })]
	}
	for _, changed := range merged.Changed {
		find(changed.ID).Stored = changed
	}
	for i, line := range merged.Of {
		known := find(line.ID)
		known.Sightings = append(known.Sightings, statement.Sighting{Line: batch.Lines[i], Source: batch.Source})
	}
	slices.SortStableFunc(s.known, func(a, b statement.KnownLine) int {
		return cmp.Or(cmp.Compare(a.BookedOn, b.BookedOn), a.Position-b.Position)
	})
	return merged
}

func statuses(lines []statement.Stored) (all []statement.Status) {
	for _, line := range lines {
		all = append(all, line.Status)
	}
	return all
}

func at(hour, minute int) statement.TimeOfDay {
	return statement.TimeOfDay{SinceMidnight: time.Duration(hour*60+minute) * time.Minute, Precision: time.Minute}
}

func TestSecondSighting(t *testing.T) {
	type line = statement.Line
	const table, camt, farm = statement.FromTable, statement.FromCamt, statement.FromFarm
	balance := func(yuan money.Amount) *money.Amount { return new(yuan * money.Yuan) }
	for _, c := range []struct {
		name          string
		first, second statement.Source
		a, b          line
		want          string
	}{
		{"one serial, two spellings", table, table, line{Serial: "A1", Name: "王五"}, line{Serial: "A1", Name: "WANG WU"}, "known"},
		{"a spreadsheet dropped the zeros", table, table, line{Serial: "000123"}, line{Serial: "123"}, "known"},
		{"two serials", table, table, line{Serial: "A1", Name: "王五"}, line{Serial: "A2", Name: "王五"}, "new"},
		{"two serials with one balance", table, table, line{Serial: "A1", Balance: balance(1200)}, line{Serial: "77", Balance: balance(1200)}, "held"},
		{"a filler is no serial", table, table, line{Serial: "0000", Name: "王五"}, line{Serial: "0000", Name: "赵六"}, "held"},
		{"wide letters and spaces", table, table, line{Name: "ｗａｎｇ　wu"}, line{Name: "WANGWU"}, "known"},
		{"a name cut short", table, table, line{Name: "示例贸易有限公司"}, line{Name: "示例贸易"}, "known"},
		{"a masked name", table, camt, line{Name: "王*五"}, line{Name: "王小五"}, "known"},
		{"balances follow on", table, table, line{Balance: balance(1200)}, line{Balance: balance(1400)}, "new"},
		{"balances do not meet", table, table, line{Balance: balance(1200)}, line{Balance: balance(1270)}, "held"},
		{"one serial, restated balance", table, table, line{Serial: "A1", Balance: balance(1200)}, line{Serial: "A1", Balance: balance(1270)}, "known"},
		{"one payer, another prisoner", table, table, line{Name: "王五", Memo: "4401000001"}, line{Name: "王五", Memo: "4401000002"}, "held"},
		{"pulled for another prisoner", table, farm, line{Serial: "A1", Name: "王五", Memo: "4401000001"}, line{Serial: "f1", Name: "王五", Memo: "4401000002"}, "new"},
		{"each source quotes its serial", table, farm, line{Serial: "70001", Memo: "转账 70001"}, line{Serial: "f1", Memo: "转账 88002"}, "held"},
		{"each source quotes another number", table, farm, line{Serial: "A1", Memo: "4401000001"}, line{Serial: "f1", Memo: "网银 20260302"}, "held"},
		{"pulled for another account", table, farm, line{Serial: "A1", Account: "620001"}, line{Serial: "f1", Account: "620002"}, "held"},
		{"an account and a card", table, farm, line{Serial: "A1", Account: "620001"}, line{Serial: "f1", Account: "45000002"}, "held"},
		{"another account and number", table, farm, line{Serial: "A1", Account: "620001", Memo: "退汇 70001"}, line{Serial: "f1", Account: "45000002", Memo: "4401000001"}, "new"},
		{"another account, one prisoner", table, farm, line{Serial: "A1", Account: "620001", Memo: "4401000001"}, line{Serial: "f1", Account: "620002", Memo: "4401000001"}, "held"},
		{"another account, one name", table, farm, line{Serial: "A1", Account: "620001", Name: "王五"}, line{Serial: "f1", Account: "620002", Name: "王五"}, "held"},
		{"each format has its serials", table, camt, line{Serial: "A1", Name: "王五"}, line{Serial: "X9", Name: "王五"}, "known"},
		{"each format has its words", table, camt, line{Memo: "网银 4401000001"}, line{Memo: "4401000001 TRANSFER"}, "known"},
		{"one serial, two balances on a chain", table, table, line{Serial: "A1", Balance: balance(1200)}, line{Serial: "A1", Balance: balance(1400)}, "held"},
		{"one source, another account", table, table, line{Account: "620001"}, line{Account: "620002"}, "new"},
		{"one source, another time", table, table, line{Time: at(10, 0)}, line{Time: at(10, 1)}, "new"},
		{"one source, another name and number", table, table, line{Name: "王五", Memo: "4401000001"}, line{Name: "赵六", Memo: "4401000002"}, "new"},
		{"one source, another memo", table, table, line{Memo: "生活费"}, line{Memo: "医药费"}, "held"},
		{"another reference", table, camt, line{Reference: "R-1"}, line{Reference: "R-2"}, "held"},
		{"another sub-account", table, camt, line{SubAccount: "880001"}, line{SubAccount: "880002"}, "held"},
		{"two fingerprints", farm, farm, line{Serial: "f1"}, line{Serial: "f2"}, "new"},
		{"clocks differ a little", farm, table, line{Serial: "f1", Time: at(10, 0)}, line{Time: at(10, 3)}, "known"},
		{"clocks differ much", farm, table, line{Serial: "f1", Time: at(10, 0)}, line{Time: at(15, 0)}, "held"},
		{"another script", farm, table, line{Serial: "f1", Name: "WANG WU"}, line{Name: "王五"}, "held"},
		{"another script, one account", farm, table, line{Name: "WANG WU", Account: "6200-01"}, line{Name: "王五", Account: "620001"}, "known"},
		{"another payer", farm, table, line{Name: "赵六", Account: "620002"}, line{Name: "王五", Account: "620001"}, "new"},
		{"booked after midnight", farm, table, line{Serial: "f1", Time: at(23, 50)}, line{BookedOn: 1}, "held"},
		{"pulled after it was booked", table, farm, line{BookedOn: 1}, line{Serial: "f1", Time: at(23, 50)}, "held"},
		{"again the next day", farm, table, line{Serial: "f1", Time: at(10, 0)}, line{BookedOn: 1}, "new"},
		{"one long serial, dated two ways", table, table, line{Serial: "2026030200017"}, line{Serial: "2026030200017", BookedOn: 2}, "held"},
		{"one serial and balance, dated two ways", table, camt, line{Serial: "4", Balance: balance(1200), BookedOn: 1}, line{Serial: "4", Balance: balance(1200)}, "held"},
		{"a serial that starts again each day", table, table, line{Serial: "A0001"}, line{Serial: "A0001", BookedOn: 1}, "new"},
		{"a long serial used again", table, table, line{Serial: "2026030200017", Balance: balance(1200)}, line{Serial: "2026030200017", Balance: balance(1400), BookedOn: 1}, "new"},
	} {
		var s store
		c.a.BookedOn, c.b.BookedOn, c.a.Amount, c.b.Amount = day+c.a.BookedOn, day+c.b.BookedOn, 200*money.Yuan, 200*money.Yuan
		s.add(c.first, c.a)
		got := "known"
		for _, added := range s.add(c.second, c.b) {
			got = map[statement.Status]string{statement.Held: "held", statement.Unexplained: "new"}[added.Status]
		}
		assert.Equal(t, c.want, got, c.name)
	}
}

func TestLateLineDoesNotMakeThoseAfterItNew(t *testing.T) {
	line := func(on calendar.Day, amount, balance money.Amount) statement.Line {
		return statement.Line{BookedOn: on, Amount: amount, Balance: &balance, Name: "王五"}
	}
	var s store
	s.add(statement.FromTable, line(day+1, 200, 1200))
	added := s.add(statement.FromTable, line(day, 200, 1200), line(day+1, 200, 1400))
	require.Len(t, added, 2)
	assert.Equal(t, []statement.Status{statement.Unexplained, statement.Held}, []statement.Status{added[0].Status, added[1].Status})
}

func TestPullAfterAGapPutsNoLineInsideAChainOfBalances(t *testing.T) {
	line := func(serial string, amount money.Amount, balance *money.Amount) statement.Line {
		return statement.Line{BookedOn: day, Serial: serial, Amount: amount, Balance: balance}
	}
	var s store
	s.add(statement.FromTable, line("A1", 10, new(money.Amount(10))), line("A2", 200, new(money.Amount(210))), line("A3", 30, new(money.Amount(240))))
	// The second of these is a later movement that nothing tells from A2.
	s.add(statement.FromFarm, line("f1", 7, nil), line("f2", 200, nil), line("f3", 9, nil))
	var order []money.Amount
	for _, known := range s.known {
		order = append(order, known.Amount)
	}
	assert.Equal(t, []money.Amount{10, 200, 30, 7, 9}, order)
}

// history makes a few days of movements that are as alike as can be. Row numbers them.
func history(random *rand.Rand) (movements []statement.Line) {
	balance := 1000 * money.Yuan
	for i := range 40 {
		payer := random.IntN(3)
		amount := []money.Amount{200, 200, 50, -200}[random.IntN(4)] * money.Yuan
		balance += amount
		movements = append(movements, statement.Line{
			Row: i, BookedOn: day + calendar.Day(i/10), Time: at(8+i%10, 0), Amount: amount, Balance: new(balance), Serial: "S" + strconv.Itoa(i),
			Name: []string{"示例甲贸易公司", "示例乙运输公司", "Somchai Example"}[payer], Account: "620000000" + strconv.Itoa(payer),
			Memo: "440100000" + strconv.Itoa(random.IntN(2)),
		})
	}
	return movements
}

// export shows movements as one of a bank's sources would.
func export(random *rand.Rand, movements []statement.Line) (statement.Source, []statement.Line) {
	source := []statement.Source{statement.FromTable, statement.FromTable, statement.FromCamt, statement.FromMT940, statement.FromFarm}[random.IntN(5)]
	drop := func() bool { return random.IntN(2) == 0 }
	filler, cut, noBalance, noTime, noAccount := drop(), drop(), drop() || source != statement.FromTable, drop(), drop()
	lines := slices.Clone(movements)
	for i := range lines {
		line := &lines[i]
		if line.Serial = string(source) + line.Serial; filler && source != statement.FromFarm {
			line.Serial = "0000"
		}
		if cut {
			line.Name = string([]rune(line.Name)[:4])
		}
		if noBalance {
			line.Balance = nil
		}
		if noTime {
			line.Time = statement.TimeOfDay{}
		}
		if noAccount {
			line.Account = ""
		}
	}
	return source, lines
}

// Whole days from any sources, in any order: no movement is posted twice, and none is
// lost, since each is posted or held.
func TestEachMovementIsStoredOnce(t *testing.T) {
	held, stored := 0, 0
	for seed := range uint64(150) {
		var (
			random    = rand.New(rand.NewPCG(seed, 4))
			movements = history(random)
			s         store
			shown     = map[int]bool{}
		)
		for range 6 {
			first := random.IntN(4)
			source, lines := export(random, movements[first*10:(first+1+random.IntN(4-first))*10])
			s.add(source, lines...)
			require.Empty(t, s.add(source, lines...), "seed %d: the same lines again", seed)
			for _, line := range lines {
				shown[line.Row] = true
			}
		}
		what := func(line statement.Line) string { return fmt.Sprint(line.BookedOn, line.Amount, line.Memo) }
		actual, posted, waiting, keys := map[string]int{}, map[string]int{}, map[string]int{}, map[ref.ID]bool{}
		for row := range shown {
			actual[what(movements[row])]++
		}
		for _, line := range s.known {
			if keys[line.Key] = true; line.Status == statement.Held {
				waiting[what(line.Line)]++
				held++
			} else {
				posted[what(line.Line)]++
			}
		}
		stored += len(s.known)
		require.Len(t, keys, len(s.known), "seed %d", seed)
		for kind, count := range actual {
			require.LessOrEqual(t, posted[kind], count, "seed %d: %s was posted twice", seed, kind)
			require.GreaterOrEqual(t, posted[kind]+waiting[kind], count, "seed %d: %s was lost", seed, kind)
		}
	}
	assert.Less(t, held*100, stored, "holding must be rare")
}

// Files with serials may be cut anywhere, and come in any order.
func TestPiecesMakeUpTheWhole(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 5))
		movements := history(random)
		var s store
		for range 5 {
			from := random.IntN(len(movements))
			s.add(statement.FromTable, movements[from:from+1+random.IntN(len(movements)-from)]...)
		}
		s.add(statement.FromTable, movements...)
		require.Len(t, s.known, len(movements), "seed %d", seed)
		for i, line := range s.known {
			require.Equal(t, movements[i].Serial, line.Serial, "seed %d", seed)
		}
	}
}

func TestEqualLinesAreCountedAndSomeAreNeverPosted(t *testing.T) {
	equal := statement.Line{BookedOn: day, Amount: 200, Name: "王五"}
	var s store
	s.file(day, day, equal, equal)
	assert.Equal(t, []statement.Status{statement.Unexplained}, statuses(s.file(day, day, equal, equal, equal).New))
	assert.Equal(t, []statement.Status{statement.BeforeOpening, statement.NoMoney},
		statuses(s.add(statement.FromTable, statement.Line{BookedOn: bank.OpeningDate, Amount: 5}, statement.Line{BookedOn: bank.OpeningDate + 1})))
}

func TestSerialWithAnotherAmountIsHeldUnlessTheFileHasBoth(t *testing.T) {
	transfer, fee := statement.Line{BookedOn: day, Serial: "A1", Amount: -200}, statement.Line{BookedOn: day, Serial: "A1", Amount: -2}
	var alone, both store
	alone.add(statement.FromTable, transfer)
	both.add(statement.FromTable, transfer)
	assert.Equal(t, []statement.Status{statement.Held}, statuses(alone.add(statement.FromTable, fee)))
	assert.Equal(t, []statement.Status{statement.Unexplained}, statuses(both.add(statement.FromTable, transfer, fee)))
}

func TestWithdrawnLineIsHeldWhenAFileShowsItAgain(t *testing.T) {
	line := statement.Line{BookedOn: day, Serial: "A1", Amount: 200}
	var s store
	s.add(statement.FromTable, line)
	s.known[0].Status = statement.Withdrawn
	assert.Equal(t, []statement.Status{statement.Held}, statuses(s.add(statement.FromTable, line)))
}

func TestLineIsHeldIfTooManyAreLeftToCompare(t *testing.T) {
	for count, want := range map[int]statement.Status{statement.MaxCompared: statement.Unexplained, statement.MaxCompared + 1: statement.Held} {
		var many []statement.Line
		for i := range count {
			many = append(many, statement.Line{BookedOn: day, Amount: 200, Account: strconv.Itoa(6_200_000 + i)})
		}
		var s store
		s.add(statement.FromTable, many...)
		assert.Equal(t, []statement.Status{want}, statuses(s.add(statement.FromTable, statement.Line{BookedOn: day, Amount: 200, Account: "4500001"})), count)
	}
}

func TestDayThatTwoExportsMayHaveSplitIsHeld(t *testing.T) {
	on := func(day calendar.Day, amount money.Amount) statement.Line {
		return statement.Line{BookedOn: day, Amount: amount, Name: "王五"}
	}
	type lines = []statement.Line
	const held, fresh = statement.Held, statement.Unexplained
	for name, c := range map[string]struct {
		through       calendar.Day // as the first export states it
		first, second lines
		want          []statement.Status
	}{
		"they only meet":          {0, lines{on(day-1, 1), on(day, 200)}, lines{on(day, 200), on(day+1, 2)}, []statement.Status{held, fresh}},
		"the second lacks a line": {0, lines{on(day, 1), on(day, 200)}, lines{on(day, 200), on(day, 2)}, []statement.Status{held, fresh}},
		"the first has it whole":  {day, lines{on(day-1, 1), on(day, 200)}, lines{on(day, 200), on(day+1, 2)}, []statement.Status{fresh}},
		"unlike lines overlap":    {0, lines{on(day-1, 1), on(day, 200), on(day, 3)}, lines{on(day, 200), on(day, 3), on(day+1, 2)}, []statement.Status{fresh}},
		"the later file first":    {0, lines{on(day, 200), on(day+1, 2)}, lines{on(day-1, 1), on(day, 200)}, []statement.Status{fresh, held}},
		"nothing else follows":    {0, lines{on(day-1, 1), on(day, 200)}, lines{on(day, 200)}, []statement.Status{held}},
		"a longer export":         {0, lines{on(day, 200)}, lines{on(day, 200), on(day+1, 2)}, []statement.Status{fresh}},
		"the same days again":     {0, lines{on(day-1, 1), on(day, 200)}, lines{on(day-1, 1), on(day, 200)}, nil},
	} {
		var s store
		s.file(0, c.through, c.first...)
		assert.Equal(t, c.want, statuses(s.file(0, 0, c.second...).New), name)
	}
}

func TestPullOnTheSitesClockMeetsTheBanksDay(t *testing.T) {
	const hour = 3600
	site := time.FixedZone("", 8*hour)
	pulled := statement.Line{BookedOn: day + 1, Time: at(0, 30), Amount: 200, Serial: "f1"}
	filed := []statement.Line{{BookedOn: day, Time: at(23, 30), Amount: 200, Serial: "A1"}}

	var known, unknown store
	known.add(statement.FromFarm, pulled)
	assert.Empty(t, known.merge(statement.Batch{Source: statement.FromTable, Lines: filed, Site: site, UTCOffset: 7 * hour}).New)
	assert.Equal(t, day, known.known[0].BookedOn)

	unknown.add(statement.FromFarm, pulled)
	assert.Equal(t, []statement.Status{statement.Held}, statuses(unknown.merge(statement.Batch{Source: statement.FromTable, Lines: filed, Site: site}).New))
}

func TestBatchNeedsTheKnownLinesOfNearbyDaysAndOfItsPeriod(t *testing.T) {
	batch := statement.Batch{Lines: []statement.Line{{BookedOn: 100}, {BookedOn: 101}}, Extents: []statement.Extent{{From: 100, To: 106}}}
	assert.Equal(t, []calendar.Day{97, 98, 99, 100, 101, 102, 103, 104, 105, 106}, batch.Days())
}
