package prisoner

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// A batch's month can be stated this far back, and this far ahead.
const (
	maxMonthsBack  = 120
	maxMonthsAhead = 12
)

// NearDays is how close in time two batches must be to count as of one period when
// either states none. A file may be corrected across the end of a month.
const NearDays = 10

const monthLayout = "2006-01"

// ParsePeriod reads a month such as 2026-03. Empty is none.
func ParsePeriod(text string) (calendar.Day, error) {
	if text == "" {
		return 0, nil
	}
	month, err := time.Parse("2006-1", text)
	if err != nil {
		return 0, fault.Invalid("invalid_period", "Write the month like 2026-03.").On("period")
	}
	return calendar.Date(month.Date()), nil
}

// CheckPeriod refuses a month that is more likely mistyped than meant.
func (t BatchTerms) CheckPeriod(today calendar.Day) error {
	first, last := today.MonthStart().AddMonths(-maxMonthsBack), today.MonthStart().AddMonths(maxMonthsAhead)
	if t.Period != 0 && (t.Period < first || t.Period > last || t.Period != t.Period.MonthStart()) {
		return fault.Invalid("invalid_period", "Choose a month from {0} to {1}.", monthOf(first), monthOf(last)).On("period")
	}
	return nil
}

func monthOf(day calendar.Day) string { return day.String()[:len(monthLayout)] }

// Month is the month that the batch is for: as stated, or else that of its posting.
func (b Batch) Month(today calendar.Day) string { return monthOf(cmp.Or(b.Period, b.PostedOn, today)) }

// SharesPeriod reports whether the two batches may be for the same month. Pay often comes in arrears, so
// one that states none may be for the month of any other that is posted near it or in the same month.
func (b Batch) SharesPeriod(other Batch, today calendar.Day) bool {
	ours, theirs := cmp.Or(b.PostedOn, today), cmp.Or(other.PostedOn, today)
	near := ours.MonthStart() == theirs.MonthStart() || max(ours-theirs, theirs-ours) <= NearDays
	return b.Month(today) == other.Month(today) || (b.Period == 0 || other.Period == 0) && near
}

// EarlierBatch is another batch of the same kind and period, with those of its lines that
// are posted and not undone, or on their way to be.
type EarlierBatch struct {
	Batch
	Lines []BatchLine
}

// Repeated reports whether the line is left out because another batch has it.
func (l BatchLine) Repeated() bool { return l.Repeats != "" && l.Confirmed == "" }

// accepts reports whether the line was confirmed as a repeat of that very batch.
func (l BatchLine) accepts(other Batch) bool {
	return l.Confirmed != "" && slices.Contains(strings.Split(l.Repeats, repeatSeparator), strconv.FormatInt(other.No, 10))
}

const repeatSeparator = ", "

// LeaveOutRepeats leaves out each good line that an earlier batch has, unless it was
// confirmed as a repeat of every such batch.
func (b Batch) LeaveOutRepeats(lines []BatchLine, earlier []EarlierBatch) {
	repeats, problems := map[int][]string{}, map[int]phrase.Message{}
	for _, other := range earlier {
		for i, first := range b.repeatsOf(lines, other) {
			repeats[i] = append(repeats[i], strconv.FormatInt(other.No, 10))
			if !lines[i].accepts(other.Batch) {
				problems[i] = b.sayAlreadyIn(other.Batch, first)
			}
		}
	}
	for i, problem := range problems {
		line := &lines[i]
		line.LeftOut, line.Problem, line.Repeats, line.Confirmed = true, problem, strings.Join(repeats[i], repeatSeparator), ""
	}
}

func (b Batch) sayAlreadyIn(other Batch, first BatchLine) phrase.Message {
	if !b.mayName(other) {
		return phrase.Say("Batch {0}, which is not this wing’s, already has {1} for this prisoner and period.", other.No, first.Amount)
	}
	return phrase.Say("Batch {0}, “{1}”, already has {2} for this prisoner and period.", other.No, other.Title, first.Amount)
}

// repeatsOf returns the other batch's line for the place of each line that repeats one.
//
// Wages and allowances come once a month, so any amount is a repeat. Charges and
// adjustments come often, so only the same amount is, unless half of the other batch
// comes again: this is then its corrected file, and a changed row is a repeat too.
// A wing's list may correct only its own part of a longer one, so half of itself is enough.
func (b Batch) repeatsOf(lines []BatchLine, other EarlierBatch) map[int]BatchLine {
	theirs := make(map[ledger.AccountID][]BatchLine, len(other.Lines))
	for _, line := range other.Lines {
		if !line.accepts(b) {
			theirs[line.Account] = append(theirs[line.Account], line)
		}
	}
	same, changed := map[int]BatchLine{}, map[int]BatchLine{}
	for i, line := range lines {
		for _, first := range theirs[line.Account] {
			switch {
			case !line.Good() || line.Category != first.Category || onOtherDays(line, first):
			case line.Amount == first.Amount:
				same[i] = first
			default:
				changed[i] = first
			}
		}
	}
	whole := other.Good.Count
	if len(b.Wings) > 0 {
		whole = min(whole, TallyLines(lines).Good.Count)
	}
	if b.Kind != Wages && b.Kind != Allowances && 2*len(same) < whole {
		return same
	}
	maps.Copy(changed, same)
	return changed
}

// onOtherDays reports whether the dates of their items tell two charges apart.
func onOtherDays(a, b BatchLine) bool {
	return len(a.Items) > 0 && len(b.Items) > 0 && !slices.ContainsFunc(a.Items, func(one ChargeItem) bool {
		return slices.ContainsFunc(b.Items, func(two ChargeItem) bool { return one.Day == "" || two.Day == "" || one.Day == two.Day })
	})
}

// SayRepeat names a confirmed line, what it repeats, and why.
func (l BatchLine) SayRepeat() phrase.Message {
	if l.Charge != 0 {
		return phrase.Say("{0} {1}, {2}, as well as an earlier refund: {3}", l.Number, l.Name, l.Amount, l.Confirmed)
	}
	if l.Repeats == tillRepeat {
		return phrase.Say("{0} {1}, {2}, as well as at a till: {3}", l.Number, l.Name, l.Amount, l.Confirmed)
	}
	return phrase.Say("{0} {1}, {2}, as well as in batch {3}: {4}", l.Number, l.Name, l.Amount, l.Repeats, l.Confirmed)
}

// SayRepeated sums up the lines that are left out as repeats.
func SayRepeated(lines []BatchLine) phrase.Message {
	return phrase.Say("Left out, as another batch has them for this period: {0}.", TallyLines(lines).File().Say())
}

// SayConfirmed sums up the repeats that were confirmed.
func SayConfirmed(lines []BatchLine) phrase.Message {
	return phrase.Say("To be posted although another batch has them for this period: {0}. Approval accepts each duplicate.", TallyLines(lines).File().Say())
}

// CheckStillGood refuses lines of which one has gone bad, or has come to be in another batch.
func CheckStillGood(lines []BatchLine) error {
	if at := slices.IndexFunc(lines, BatchLine.Repeated); at >= 0 {
		return fault.Conflict("already_paid", "{0}: {1}", lines[at].Say(), lines[at].Problem)
	}
	for _, line := range lines {
		if !line.Good() {
			return fault.Conflict(CodeBadRows, "Since the batch was checked, a row has gone bad. {0}: {1}", line.Say(), line.Problem)
		}
	}
	return nil
}
