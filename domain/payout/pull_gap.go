package payout

import (
	"cmp"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/statement"
)

const (
	// MaxPages bounds the paging that follows one gap.
	MaxPages = 20
	// MaxFailedRounds is how many rounds in a row may fail for a reason that could pass, before a file is asked for.
	MaxFailedRounds = 3
)

// Two of Farm's reasons to stop scrolling.
const (
	stopDayFloor = "day_floor"
	stopEmpty    = "empty"
)

// Window is an ended pull, with what the books knew of the time behind it.
type Window struct {
	Order  Order
	Result PullResult
	// Days has the bank's day of each line, or zero where that could not be read.
	Days []calendar.Day
	// Pages counts the round's paged pulls so far.
	Pages int

	Today, OpeningDate calendar.Day
	// Anchor is the fingerprint of the newest pulled line with no unreported gap behind it, if there is one.
	Anchor    string
	AnchorDay calendar.Day
	// Earlier is the latest day, up to Behind, on which any line is known.
	Earlier calendar.Day
	Files   statement.Coverage
}

// Behind returns the latest day that lies wholly behind the pull's lines.
func (w Window) Behind() calendar.Day {
	if len(w.Days) == 0 {
		return cmp.Or(w.Order.Through, w.Today)
	}
	return slices.Min(w.Days) - 1
}

// ranOut reports whether the list stopped because the bank's app showed no more. The app may also just have stalled.
func (w Window) ranOut() bool {
	// Farm's list of reasons is open, so one that we do not know may have cut it short.
	return slices.Contains([]string{"", "no_advance", stopEmpty, stopDayFloor}, w.Result.Stop) && w.Result.NextPage == nil &&
		(len(w.Result.Lines) < WindowLines || w.Order.Paging != nil && w.Result.Stop != "")
}

// Joins reports whether the lines reach back to what was known, without a gap. That some of
// them are known is not enough: the pull before may have brought those.
func (w Window) Joins() bool {
	if len(w.Days) == 0 {
		return false
	}
	oldest := slices.Min(w.Days)
	if oldest <= w.OpeningDate || oldest < w.AnchorDay || oldest < w.Files.Last || w.Files.Covers(oldest, oldest) {
		return true
	}
	at := slices.IndexFunc(w.Result.Lines, func(line Line) bool { return line.Fingerprint == w.Anchor })
	if at < 0 || w.Days[at] != w.AnchorDay {
		return false
	}
	// Lines that look alike share a fingerprint. The last of a list that was cut off may be a later one than the anchor.
	return at < len(w.Days)-1 || w.ranOut() && (w.Result.Stop == stopDayFloor || w.Order.Paging != nil || w.Earlier == 0)
}

// Missed returns the last day on which the round's pulls, this one included, may have missed lines.
func (w Window) Missed() calendar.Day {
	through := cmp.Or(w.Order.Through, w.Today)
	if w.Result.Stop == stopDayFloor && w.ranOut() {
		through = min(through, w.Today-1)
	}
	return slices.Min(append([]calendar.Day{through}, w.Days...))
}

// Next decides what follows a pull whose lines were imported and do not join. It returns the pull that could
// close the gap, if there is one. Otherwise gap says whether lines may be missing, which only a file can show.
func (w Window) Next() (next *Order, gap bool) {
	order, lastKnown := w.Order, cmp.Or(w.AnchorDay, w.Earlier)
	deeper := Order{Type: Pull, Device: order.Device, Bank: order.Bank, Account: order.Account, Through: w.Missed()}
	page := func(cursor []byte) (*Order, bool) {
		if w.Pages >= MaxPages {
			return nil, true
		}
		deeper.Paging = &Paging{Month: deeper.Through.String()[:len("2026-08")], Cursor: cursor, RequireDescriptions: true}
		if cursor != nil {
			deeper.Paging.Month = order.Paging.Month
		}
		return &deeper, false
	}
	switch {
	case !order.Recovery && order.Paging == nil: // a daily pull stops at the start of the day
		deeper.Recovery = true
		return &deeper, false
	case order.Bank != PagingBank:
		// A list that runs out before a line that we know has stalled. An empty one says that the bank shows none.
		blank := w.Result.Stop == stopEmpty && len(w.Days) == 0
		return nil, !w.ranOut() || lastKnown != 0 && !blank
	case order.Paging == nil:
		return page(nil)
	case w.Result.NextPage != nil:
		return page(w.Result.NextPage)
	case !w.ranOut():
		return nil, true
	}
	first := deeper.Through.MonthStart()
	beforeHistory := lastKnown == 0 && len(w.Days) == 0 && w.Pages > 1
	if first <= max(lastKnown, w.OpeningDate+1) || beforeHistory {
		return nil, lastKnown >= first
	}
	deeper.Through = first - 1
	return page(nil)
}

// Unread returns the days that a file must show in place of a pull of which no line could be taken.
// listed says that Farm's list was whole, so that days after its newest line had none.
func (w Window) Unread(listed bool) statement.Period {
	through := cmp.Or(w.Order.Through, w.Today)
	if days := slices.DeleteFunc(slices.Clone(w.Days), func(day calendar.Day) bool { return day > through }); listed && len(days) > 0 {
		if slices.Min(days) != 0 {
			through = slices.Max(days)
		}
	}
	return w.Since(through)
}

// NothingUnread reports whether a whole list that could not be taken shows that no line was missed: behind
// what the round has read already, it goes on with the anchor. Its fault is then in older lines.
func (w Window) NothingUnread() bool {
	at := slices.IndexFunc(w.Days, func(day calendar.Day) bool { return day <= cmp.Or(w.Order.Through, w.Today) })
	isAnchor := func(line Line) bool { return line.Fingerprint == w.Anchor }
	return w.Anchor != "" && at >= 0 && at < len(w.Days)-1 && w.Days[at] == w.AnchorDay &&
		isAnchor(w.Result.Lines[at]) && !slices.ContainsFunc(w.Result.Lines[at+1:], isAnchor)
}

// Since returns the days from the last that pulls or files reached, through the given one.
func (w Window) Since(through calendar.Day) statement.Period {
	return statement.Period{From: min(max(w.AnchorDay, w.Files.Last, w.OpeningDate+1), through), Through: through}
}

// Filed says how much of some unread days the files show.
type Filed int

// The degrees of Filed.
const (
	NotFiled Filed = iota
	// FiledSoFar means all but the rest of today, which no file can have yet.
	FiledSoFar
	FiledWholly
)

// Filed reports how much of the days the files show.
func (w Window) Filed(days statement.Period) Filed {
	shown := func(through calendar.Day) bool {
		from := max(days.From, w.OpeningDate+1)
		return from > through || w.Files.Covers(from, through)
	}
	switch {
	case shown(days.Through):
		return FiledWholly
	case days.Through >= w.Today && w.Files.Last >= days.Through && shown(days.Through-1):
		return FiledSoFar
	default:
		return NotFiled
	}
}

// ListedWhole reports whether a pull that gave no usable lines still went through the bank's list. The fault
// is then in the lines themselves, and every pull that shows them will fail too.
func (t Task) ListedWhole() bool {
	return t.Pull.Collision || t.State == Succeeded && len(t.Errors) == 0 && !t.Pull.Incomplete
}
