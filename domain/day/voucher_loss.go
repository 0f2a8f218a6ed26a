package day

import (
	"bursar/domain/calendar"
	"bursar/domain/phrase"
)

// VoucherLoss is lost work, in which vouchers may have been exported that the books no longer know.
type VoucherLoss struct {
	// From is the first day that the books kept no close of, and Found the day when that was noticed.
	From, Found calendar.Day
	// TakenOut means that someone has said that the general accounts are rid of those vouchers.
	TakenOut bool
}

// Instruction says what the accountant must do about it.
func (l VoucherLoss) Instruction() phrase.Message {
	return phrase.Say("Work was found lost on {0}. Take out of the general accounts any voucher that was exported before then and covers {1} or a later day, and confirm that on the page of the vouchers.",
		l.Found, l.From)
}

// VoucherLosses are in the order in which they were found.
type VoucherLosses []VoucherLoss

// Awaited returns as one the losses whose vouchers are still to be taken out.
func (all VoucherLosses) Awaited() (awaited VoucherLoss, waits bool) {
	for _, loss := range all {
		if loss.TakenOut {
			continue
		}
		if !waits || loss.From < awaited.From {
			awaited.From = loss.From
		}
		awaited.Found, waits = loss.Found, true
	}
	return awaited, waits
}

// A month's numbers come in series of a thousand. The last ends below 32,768, for programs that keep them in 16 bits.
const (
	seriesLength = 1000
	lastSeries   = 31
)

// series returns what the numbers of a day's vouchers count on from. After a loss, each month that had begun
// takes the series of the day on which it was found, which differs even from that of a loss since forgotten.
func (all VoucherLosses) series(date calendar.Day) int {
	var current int
	used := map[int]bool{}
	for _, loss := range all {
		if loss.Found < date.MonthStart() || loss.From.MonthStart() > date {
			continue
		}
		next := int(loss.Found-loss.Found.MonthStart()) + 1
		for used[next] && len(used) < lastSeries {
			next = next%lastSeries + 1
		}
		if used[next] = true; loss.From <= date {
			current = next
		}
	}
	return current * seriesLength
}
