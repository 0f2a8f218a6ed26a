package billpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func listHolidays(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	from := billdb.Today(tx).MonthStart()
	return page.List[bill.Holiday]{
		Heading: ui.Heading{
			Title: "Holiday calendar", Back: billview.ToHoldings, Lead: phrase.Say("A bill that matures on a day off is paid on the next working day, and a discount’s interest runs until then."),
			Actions: []ui.Action{{Label: "Mark days", Href: "/bill-holidays/new", Needs: access.HandleBills, Primary: true}},
		},
		Above:   ui.Say(ui.Info, "Published holidays are included until {0}. A day that you mark overrides them.", bill.PublishedThrough()),
		Filters: ui.Fields{ui.DayField("from", "From", &from)},
		Table:   billview.Holidays,
		Fetch:   func(page.Cursor, int) ([]bill.Holiday, error) { return billdb.Holidays(ctx, tx, from) },
	}.Show(ctx, tx, r)
}

func setHolidays(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		first bill.Holiday
		last  calendar.Day
	)
	kinds := ui.OptionsOf([]bill.Holiday{{}, {Working: true}}, func(h bill.Holiday) (bool, phrase.Message) { return h.Working, phrase.Say(h.Label()) })
	return page.Form{
		Heading: ui.Heading{Title: "Mark days", Back: billview.ToHolidays},
		Fields: ui.Fields{
			ui.RadioField("working", "Kind of day", &first.Working, kinds),
			ui.DayField("first", "From", &first.Day),
			ui.DayField("last", "To", &last).Optional(),
			ui.TextField("name", "Occasion", &first.Name),
		},
		Submit: "Mark days",
		Run: func(string) (page.Done, error) {
			return page.Success(billview.ToHolidays.Href, "The calendar is changed. Discounts that are already approved keep their interest."),
				billdb.SetHolidays(ctx, tx, first, last)
		},
	}, nil
}

func clearHoliday(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	day, err := calendar.Parse(r.Param("day"))
	if err != nil {
		return page.Done{}, db.ErrNotFound
	}
	return page.Success(billview.ToHolidays.Href, "{0} is an ordinary day again.", day), billdb.ClearHoliday(ctx, tx, day)
}
