package camt

import (
	"strconv"
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/format/xmlscan"
)

// page says whether other pages come before and after this one.
type page struct{ later, more bool }

func pageOf(pagination *xmlscan.Node) page {
	number, _ := strconv.Atoi(pagination.Text("PgNb"))
	last := pagination.Text("LastPgInd")
	return page{later: number > 1, more: last == "false" || last == "0"}
}

func (d *draft) setPeriod(period *xmlscan.Node) {
	from, to := period.Text("FrDtTm"), period.Text("ToDtTm")
	d.From, d.To = dayOrNone(from), dayOrNone(to)
	d.StartsMidDay, d.EndsMidDay = minuteOf(from) > "00:00", endsMidDay(to)
}

func (d *draft) openWith(opening balance) {
	d.OpenedOn = dayOrNone(opening.at)
	// An interim balance at a stated time of day only starts the period.
	d.LaterPage = d.LaterPage || opening.interim && !d.StartsMidDay
}

func (d *draft) closeWith(closing balance) {
	d.ClosedOn = dayOrNone(closing.at)
	d.EndsMidDay = d.EndsMidDay || d.To == 0 && endsMidDay(closing.at)
	d.MorePages = d.MorePages || closing.interim && !d.EndsMidDay
}

func endsMidDay(text string) bool {
	minute := minuteOf(text)
	return minute != "" && minute < "23:59"
}

// minuteOf returns the "15:04" of an ISO date and time as it is written, or "".
func minuteOf(text string) string {
	_, clock, _ := strings.Cut(text, "T")
	return clock[:min(len(clock), len("15:04"))]
}

func dayOrNone(text string) calendar.Day {
	day, _, _ := moment(text)
	return day
}
