package table

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"bursar/domain/calendar"
	"bursar/domain/format/sheet"
)

// Clock is a time of day. The zero value is none.
type Clock struct {
	SinceMidnight time.Duration
	Precision     time.Duration // time.Minute or time.Second
}

// writtenDate is a date taken apart, before the order of its parts is known.
type writtenDate struct {
	parts            [3]datePart
	serial           int // a spreadsheet's day number, in place of the parts
	clock            Clock
	yearFirst        bool // the spelling says so
	thai             bool
	dayFirstByCustom bool // nobody puts the month first with dots or a Buddhist year
}

type datePart struct {
	value, digits int
	named         bool // a month in words
}

// unambiguous reports whether the date needs no order to be read.
func (w writtenDate) unambiguous() bool {
	return w.serial != 0 || w.yearFirst || w.parts[0].named || w.parts[1].named
}

const buddhistEra = 543

func fullYear(year datePart, buddhist bool) int {
	switch {
	case year.digits == 4 && year.value >= 1900+buddhistEra:
		return year.value - buddhistEra
	case year.digits == 4:
		return year.value
	case year.digits != 2:
		return 0
	case buddhist && year.value >= 50:
		return 2500 + year.value - buddhistEra
	case year.value >= 69:
		return 1900 + year.value
	}
	return 2000 + year.value
}

func realDay(year, month, day int) calendar.Day {
	if year < 1900 || year > 2199 || month < 1 || month > 12 || day < 1 {
		return 0
	}
	if found := calendar.Date(year, time.Month(month), day); day <= 28 || found < calendar.Date(year, time.Month(month+1), 1) {
		return found
	}
	return 0
}

func fromSerial(serial int, from1904 bool) calendar.Day {
	epoch := calendar.Date(1899, time.December, 30)
	if from1904 {
		epoch = calendar.Date(1904, time.January, 1)
	}
	year, month, day := (epoch + calendar.Day(serial)).Date()
	return realDay(fullYear(datePart{value: year, digits: 4}, false), int(month), day)
}

func splitDate(cell sheet.Cell) (written writtenDate, ok bool) {
	if cell.Text == "" || len(cell.Text) > 2*longestValueBytes {
		return written, false
	}
	text := plain(cell.Text)
	if len(text) == len("20,261,201") && text[2] == text[6] && !allDigits(text[2:3]) { // formatted as a quantity
		text = text[:2] + text[3:6] + text[7:]
	}
	if whole, fraction, _ := strings.Cut(strings.Replace(text, ",", ".", 1), "."); allDigits(whole) && allDigits(fraction) {
		return splitNumber(whole, fraction)
	}
	if text, written.clock, ok = cutClock(text); !ok {
		return written, false
	}
	if digits, clock, _ := strings.Cut(text, " "); len(digits) == len("20261201") && allDigits(digits) && allDigits(clock) {
		packed, ok := splitNumber(digits+clock, "")
		if clock == "" {
			packed.clock = written.clock
		}
		return packed, ok
	}
	return written, written.readParts(text)
}

// splitNumber reads a day number, or a date without separators.
func splitNumber(whole, fraction string) (written writtenDate, ok bool) {
	number := func(from, to int) datePart { return datePart{value: atoi(whole[from:to]), digits: to - from} }
	// Excel takes a Buddhist year as it is typed; no such day number spells YYMMDD.
	if len(whole) == 5 && whole >= "10000" && whole < "73051" || len(whole) == 6 && whole >= "241300" && whole < "250000" {
		written.serial, written.clock = atoi(whole), clockOfFraction(fraction)
		return written, true
	}
	switch len(whole) {
	case len("261201"):
		written.parts = [3]datePart{number(0, 2), number(2, 4), number(4, 6)}
	case len("20261201"), len("202612010930"), len("20261201093015"):
		written.parts = [3]datePart{number(0, 4), number(4, 6), number(6, 8)}
		written.yearFirst = realDay(fullYear(written.parts[0], false), written.parts[1].value, written.parts[2].value) != 0
		if !written.yearFirst {
			written.parts = [3]datePart{number(0, 2), number(2, 4), number(4, 8)}
		}
		written.clock = clockOfDigits(whole[8:])
	default:
		return written, false
	}
	return written, strings.Trim(fraction, "0") == ""
}

func (w *writtenDate) readParts(text string) bool {
	count := 0
	for rest := text; ; {
		rest = strings.TrimLeft(rest, " -/.,()")
		if rest == "" {
			break
		}
		numeric := allDigits(rest[:1])
		end := strings.IndexFunc(rest, func(r rune) bool {
			return numeric != (r >= '0' && r <= '9') || strings.ContainsRune(" -/,()", r)
		})
		if end < 0 {
			end = len(rest)
		}
		word := rest[:end]
		rest = rest[end:]
		part := datePart{digits: len(word)}
		if numeric && len(word) <= 4 {
			part.value = atoi(word)
		} else if word = strings.ToLower(strings.ReplaceAll(word, ".", "")); months[word] != 0 {
			part = datePart{value: months[word], named: true}
			w.thai = word[0] > unicode.MaxASCII
		} else if slices.Contains(dateFillers, word) || strings.HasPrefix(strings.TrimPrefix(word, "日"), "星期") {
			w.yearFirst = w.yearFirst || word == "年" && count == 1
			continue
		} else {
			return false
		}
		if count == len(w.parts) {
			return false
		}
		w.parts[count] = part
		count++
	}
	w.yearFirst = w.yearFirst || w.parts[0].digits == 4
	w.dayFirstByCustom = w.parts[2].value >= 1900+buddhistEra || w.parts[2].digits == 4 && strings.Count(text, ".") >= 2
	if w.parts[1].named && !w.yearFirst {
		// 01-Dec-26 has the day first. Four digits keep the year from being tried as the day.
		w.parts[2] = datePart{value: fullYear(w.parts[2], w.thai), digits: 4}
	}
	return count == len(w.parts)
}

var dateFillers = strings.Fields(`年 月 日 号 st nd rd th of at t พศ คศ น เวลา 周一 周二 周三 周四 周五 周六 周日
	mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday`)

var months = func() map[string]int {
	byName := map[string]int{"sept": 9}
	thai := strings.Fields("มกราคม กุมภาพันธ์ มีนาคม เมษายน พฤษภาคม มิถุนายน กรกฎาคม สิงหาคม กันยายน ตุลาคม พฤศจิกายน ธันวาคม")
	short := strings.Fields("มค กพ มีค เมย พค มิย กค สค กย ตค พย ธค")
	for at := range 12 {
		english := strings.ToLower(time.Month(at + 1).String())
		for _, name := range []string{english, english[:3], thai[at], short[at]} {
			byName[name] = at + 1
		}
	}
	return byName
}()

var (
	clockSpelling = regexp.MustCompile(`(?i)^(\d{1,2})[:时](\d{2})(?:[:分](\d{2})(?:[.,:]\d+)?)?[分秒]? ?([ap]\.?m\.?|น\.?)? ?(?:z|utc|gmt|cst|ict)? ?(?:[+-]\d{1,2}:?(?:\d{2})?)?$`)
	dottedClock   = regexp.MustCompile(`^(.*\d[-/]\d+[-/]\d+[ -]\d{1,2})\.(\d{2})(\.\d{2})?(?:\.\d+)?$`)
)

// cutClock takes a time off the end of text. A zone is ignored: the day is the
// one that the file shows.
func cutClock(text string) (rest string, clock Clock, ok bool) {
	mark := strings.IndexAny(text, ":时")
	if mark < 0 {
		if strings.Contains(text, ".") {
			if found := dottedClock.FindStringSubmatch(text); found != nil {
				return cutClock(found[1] + ":" + found[2] + strings.Replace(found[3], ".", ":", 1))
			}
		}
		return text, clock, true
	}
	start := max(mark-2, len(strings.TrimRight(text[:mark], "0123456789")))
	rest, text = strings.TrimSpace(text[:start]), text[start:]
	if len(text) == len("09:30:15") && text[2] == ':' && text[5] == ':' && !strings.HasSuffix(rest, "午") {
		clock = clockOfDigits(text[:2] + text[3:5] + text[6:])
		return rest, clock, clock.Precision != 0
	}
	found := clockSpelling.FindStringSubmatch(text)
	if found == nil {
		return rest, clock, false
	}
	rest, morning := strings.CutSuffix(rest, "上午")
	rest, afternoon := strings.CutSuffix(rest, "下午")
	hour, half := atoi(found[1]), strings.ToLower(found[4])
	if afternoon || strings.HasPrefix(half, "p") {
		hour = hour%12 + 12
	} else if morning || strings.HasPrefix(half, "a") {
		hour %= 12
	}
	clock = clockOf(hour, found[2], found[3])
	return strings.TrimSpace(rest), clock, clock.Precision != 0
}

func clockOf(hour int, minute, second string) Clock {
	if hour > 23 || atoi(minute) > 59 || atoi(second) > 59 {
		return Clock{}
	}
	clock := Clock{SinceMidnight: time.Duration(hour*3600+atoi(minute)*60+atoi(second)) * time.Second, Precision: time.Second}
	if second == "" {
		clock.Precision = time.Minute
	}
	return clock
}

func clockOfDigits(digits string) Clock {
	if len(digits) != len("0930") && len(digits) != len("093015") || !allDigits(digits) {
		return Clock{}
	}
	return clockOf(atoi(digits[:2]), digits[2:4], digits[4:])
}

func clockOfFraction(fraction string) Clock {
	const secondsPerDay = 24 * 60 * 60
	if strings.Trim(fraction, "0") == "" {
		return Clock{}
	}
	seconds := decimal.RequireFromString("0." + fraction).Mul(decimal.NewFromInt(secondsPerDay)).Round(0).IntPart()
	return Clock{SinceMidnight: time.Duration(min(seconds, secondsPerDay-1)) * time.Second, Precision: time.Second}
}

// Clock reads a cell that holds a time alone. Anything else is no time.
func (r Row) Clock(key Key) Clock {
	text := plain(r.cell(key).Text)
	if len(text) > longestValueBytes {
		return Clock{}
	}
	if fraction, found := strings.CutPrefix(text, "0."); found && allDigits(fraction) {
		return clockOfFraction(fraction)
	}
	if len(text) == len("93015") && allDigits(text) { // a spreadsheet dropped the zero
		text = "0" + text
	}
	if len(text) == len("093015") && allDigits(text) {
		return clockOfDigits(text)
	}
	if !strings.Contains(text, ":") {
		text = strings.Replace(text, ".", ":", 2)
	}
	if rest, clock, _ := cutClock(text); rest == "" || rest == "1899-12-31T" {
		return clock
	}
	return Clock{}
}
