package daypages

import (
	"cmp"
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/ui"
)

func listDays(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	due, err := daydb.Due(ctx, tx)
	if err != nil {
		return nil, err
	}
	pending, err := daydb.Pending(ctx, tx)
	if err != nil {
		return nil, err
	}
	var upTo calendar.Day
	return page.List[day.SignedSheet]{
		Heading: dayview.DaysHeading(tx.Day, due, pending),
		Above:   dayview.DueNotice(due, pending),
		Filters: ui.Fields{ui.DayField("to", "To", &upTo)},
		Table:   dayview.Closed,
		Fetch: func(after page.Cursor, limit int) ([]day.SignedSheet, error) {
			if day, err := calendar.Parse(string(after)); err == nil {
				return daydb.Sheets(ctx, tx, day-1, limit)
			}
			return daydb.Sheets(ctx, tx, cmp.Or(upTo, tx.Day), limit)
		},
		Cursor: func(s day.SignedSheet) page.Cursor { return page.Cursor(s.Day.String()) },
	}.Show(ctx, tx, r)
}

func showSheet(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	day, err := calendar.Parse(r.Param("day"))
	if err != nil {
		return nil, db.ErrNotFound
	}
	balances := ui.Action{Label: "Closing balances", Href: dayview.Path(day, "balances"), Hidden: day > tx.ClosedThrough}
	return page.Documents{
		Heading: ui.Heading{Name: phrase.Say("Accounting day {0}", day), Back: backToDays, Actions: []ui.Action{balances}},
		Make: func() ([]ui.Document, error) {
			if day <= tx.ClosedThrough {
				sheet, err := daydb.Sheet(ctx, tx, day)
				if err != nil {
					return nil, err
				}
				return []ui.Document{dayview.Sheet(tx.Currency, sheet)}, nil
			}
			outlook, err := daydb.Survey(ctx, tx, day)
			if err != nil {
				return nil, err
			}
			return []ui.Document{dayview.Draft(tx.Currency, outlook.Days[len(outlook.Days)-1], outlook.Standing)}, nil
		},
	}.Show(ctx, tx, r)
}

// listBalances lists what every account held at the end of a closed day.
func listBalances(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	day, err := calendar.Parse(r.Param("day"))
	if err != nil || day > tx.ClosedThrough {
		return nil, db.ErrNotFound
	}
	return page.List[ledger.Account]{
		Heading:  ui.Heading{Title: "Closing balances", Lead: phrase.Say("Accounting day {0}", day), Back: ui.Action{Label: "Day sheet", Href: dayview.Path(day)}},
		FileName: phrase.Say("Closing balances of {0}", day),
		Table:    dayview.ClosingBalances,
		Fetch: func(after page.Cursor, limit int) ([]ledger.Account, error) {
			accounts, err := ledgerdb.ListAccounts(ctx, tx, string(after), limit)
			if err != nil {
				return nil, err
			}
			held, err := daydb.BalancesAt(ctx, tx, day, db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID })...)
			if err != nil {
				return nil, err
			}
			for i := range accounts {
				accounts[i].Balances = held[accounts[i].ID]
			}
			return accounts, nil
		},
		Cursor: func(a ledger.Account) page.Cursor { return page.Cursor(a.Number) },
	}.Show(ctx, tx, r)
}
