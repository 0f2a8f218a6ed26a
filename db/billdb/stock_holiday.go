package billdb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
)

var aboutHolidays = db.About("bills", "holidays")

// Holidays returns the exceptions to the week from a day on: staff's own and, for
// books kept in yuan, China's published ones.
func Holidays(ctx context.Context, tx *db.Tx, from calendar.Day) ([]bill.Holiday, error) {
	listed, err := db.All[bill.Holiday](ctx, tx, `select day, working, name, false from bill_holidays where institution_id = $1 order by day`, tx.Institution())
	if err != nil {
		return nil, err
	}
	if tx.Currency == bill.Currency {
		listed = bill.WithPublished(listed)
	}
	return slices.DeleteFunc(listed, func(h bill.Holiday) bool { return h.Day < from }), nil
}

// Calendar returns the institution's working days.
func Calendar(ctx context.Context, tx *db.Tx) (calendar.Workdays, error) {
	listed, err := Holidays(ctx, tx, 0)
	if err != nil {
		return nil, err
	}
	days := calendar.Workdays{}
	for _, holiday := range listed {
		days[holiday.Day] = holiday.Working
	}
	return days, nil
}

// SetHolidays marks each day from first.Day to last as first is marked.
func SetHolidays(ctx context.Context, tx *db.Tx, first bill.Holiday, last calendar.Day) error {
	last = cmp.Or(last, first.Day)
	if err := first.CheckThrough(last); err != nil {
		return err
	}
	tx.Audit(aboutHolidays, "holidays.set", phrase.Say("{0} to {1} marked: {2} ({3}).", first.Day, last, first, first.Name))
	_, err := tx.Exec(ctx, `
		insert into bill_holidays (institution_id, day, working, name)
		select $1, $2::date + n, $4, $5 from generate_series(0, $3::integer) n
		on conflict (institution_id, day) do update set working = excluded.working, name = excluded.name`,
		tx.Institution(), first.Day, int(last-first.Day), first.Working, first.Name)
	return err
}

// ClearHoliday makes a day an ordinary one of its week again.
func ClearHoliday(ctx context.Context, tx *db.Tx, day calendar.Day) error {
	tx.Audit(aboutHolidays, "holidays.cleared", phrase.Say("{0} is an ordinary day again.", day))
	_, err := tx.Exec(ctx, `delete from bill_holidays where institution_id = $1 and day = $2`, tx.Institution(), day)
	return err
}
