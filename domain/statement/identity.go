package statement

import (
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// KnownLine is a stored line with the ways in which it has been seen.
type KnownLine struct {
	Stored
	Sightings []Sighting
}

// Batch is the lines of one file or one pull, oldest first.
type Batch struct {
	Source Source
	Lines  []Line
	// Earlier is what the files before this batch cover.
	Earlier Coverage
	// Extents are those of the batch's own statements, and EarlierExtents those of the files before it.
	Extents, EarlierExtents []Extent
	// UTCOffset is that of the bank's clock, if known, and Site the site's zone.
	UTCOffset int32
	Site      *time.Location
}

// Filed reports whether files, this one included, have shown the day and gone past it.
func (b Batch) Filed(day calendar.Day) bool {
	inThis := b.Source != FromFarm && b.Lines[0].BookedOn <= day && day < b.Lines[len(b.Lines)-1].BookedOn
	return inThis || b.Earlier.Covers(day, day)
}

// Days returns the days whose known lines Merge needs, in order.
func (b Batch) Days() []calendar.Day {
	var days []calendar.Day
	for i := range b.Lines {
		if day := b.Lines[i].BookedOn; i == 0 || day != b.Lines[i-1].BookedOn {
			for near := day - MaxLateDays; near <= day+MaxLateDays; near++ {
				days = append(days, near)
			}
		}
	}
	for _, extent := range b.Extents {
		for day := extent.From; day <= extent.To; day++ {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}

// Merged is what a batch does to the stored lines.
type Merged struct {
	// Of is the stored line that each line of the batch is.
	Of []*Stored
	// New are the lines to add, which have no ID yet. Some may be held.
	New []Stored
	// Changed are known lines that gained a detail or moved within their day.
	Changed []Stored
	// Informed are the ids of those of them that now bear other evidence.
	Informed []int64
	// Conflicts are the known lines that the batch contradicts or leaves out.
	Conflicts []Conflict
}

// Merge works a batch into the known lines, which come in the bank's order.
func Merge(bank ledger.BankAccount, known []KnownLine, batch Batch) Merged {
	is, mayBe := pair(known, batch)
	var (
		current = make([]Stored, len(known))
		keys    = keyMaker{bank: bank.Number, used: make(map[ref.ID]bool, len(known)), next: map[ref.ID]int64{}}
		fresh   int
	)
	for k := range known {
		current[k], keys.used[known[k].Key] = known[k].Stored, true
	}
	for _, k := range is {
		fresh += choose(k == none, 1, 0)
	}
	// New never grows past its capacity, so the pointers into it hold.
	merged := Merged{Of: make([]*Stored, len(batch.Lines)), New: make([]Stored, 0, fresh)}
	for i, line := range batch.Lines {
		seen := Sighting{Line: line, Source: batch.Source}
		if k := is[i]; k != none {
			earlier, contradicted := known[k].contradictedBy(seen)
			if contradicted {
				if !known[k].hasSaid(seen) {
					merged.Conflicts = append(merged.Conflicts, Conflict{Line: known[k].Stored, Earlier: earlier, Later: &batch.Lines[i]})
				}
				seen.Name, seen.Account, seen.SubAccount, seen.Memo, seen.Summary, seen.Reference = "", "", "", "", "", ""
			}
			// Sealing a broken line afresh would vouch for what was changed.
			if !current[k].Broken {
				current[k] = batch.onBankDay(current[k], known[k]).With(seen)
			}
			merged.Of[i] = &current[k]
			continue
		}
		added := Stored{BankAccount: bank.ID, Key: keys.of(seen), Status: Unexplained}
		added.BookedOn, added.Amount, added.UTCOffset = line.BookedOn, line.Amount, batch.UTCOffset
		switch {
		case line.BookedOn <= bank.OpeningDate:
			added.Status = BeforeOpening
		case line.Amount == 0:
			added.Status = NoMoney
		case mayBe[i] != none:
			added.Status, added.Twin = Held, known[mayBe[i]].ID
		}
		merged.New = append(merged.New, added.With(seen))
		merged.Of[i] = &merged.New[len(merged.New)-1]
	}
	merged.Conflicts = append(merged.Conflicts, omitted(known, batch, is, mayBe)...)
	arrange(current, merged.Of, batch.Source != FromFarm)
	for k := range current {
		if current[k] != known[k].Stored {
			merged.Changed = append(merged.Changed, current[k])
		}
		if !current[k].SameEvidence(known[k].Stored) {
			merged.Informed = append(merged.Informed, current[k].ID)
		}
	}
	return merged
}

// keyMaker makes SourceKeys: bank account, serial, day, amount and name, and a
// count of the lines that are equal in all of those.
type keyMaker struct {
	bank string
	used map[ref.ID]bool
	next map[ref.ID]int64
}

func (m keyMaker) of(seen Sighting) ref.ID {
	base := ref.ID(seal.Of("source key/1").Text(m.bank).Text(plainSerial(seen.Serial, seen.Source)).
		Int(int64(seen.BookedOn)).Int(int64(seen.Amount)).Text(Normalise(seen.Name)).Hash())
	for {
		m.next[base]++
		if key := ref.ID(seal.Of("source key/1").ID(base).Int(m.next[base]).Hash()); !m.used[key] {
			return key
		}
	}
}
