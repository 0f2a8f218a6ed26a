package daydb

import (
	"cmp"
	"context"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/site"
)

// Vouchers returns a period's vouchers for the general accounts. Those of closed days come from the signed sheets.
func Vouchers(ctx context.Context, tx *db.Tx, period day.Period) (day.VoucherBook, error) {
	if err := period.Check(tx.Day); err != nil {
		return day.VoucherBook{}, err
	}
	first, err := firstPosting(ctx, tx)
	if err != nil {
		return day.VoucherBook{}, err
	}
	// The months before the books began cost nothing, so they do not count against the limit.
	used := day.Period{From: max(period.From, min(cmp.Or(first, tx.Day).MonthStart(), period.To)), To: period.To}
	if err := used.CheckShort(tx.Day); err != nil {
		return day.VoucherBook{}, err
	}
	institution, err := admindb.OwnInstitution(ctx, tx)
	if err != nil {
		return day.VoucherBook{}, err
	}
	book := day.VoucherBook{
		Period: period, Institution: institution.Name, Currency: tx.Currency, ClosedThrough: tx.ClosedThrough, Chart: day.Chart(tx.Settings.Vouchers),
	}
	if book.Opening, err = headsAt(ctx, tx, used.From-1); err != nil {
		return day.VoucherBook{}, err
	}
	if book.Closing, err = headsAt(ctx, tx, used.To); err != nil {
		return day.VoucherBook{}, err
	}
	if book.Losses, err = VoucherLosses(ctx, tx); err != nil {
		return day.VoucherBook{}, err
	}
	versions, err := admindb.SettingsVersions(ctx, tx)
	if err != nil {
		return day.VoucherBook{}, err
	}
	for month := used.From.MonthStart(); month <= used.To; month = month.AddMonths(1) {
		monthly, err := vouchedMonthly(ctx, tx, month, versions)
		if err != nil {
			return day.VoucherBook{}, err
		}
		spans := day.VoucherSpans(used, month, monthly)
		for i, span := range spans {
			if spans[i].Lines, err = journal(ctx, tx, span.From, span.To); err != nil {
				return day.VoucherBook{}, err
			}
		}
		book.AddMonth(spans)
	}
	return book, nil
}

// vouchedMonthly holds a month to the setting under which its first day was closed. From then on its
// vouchers may have been imported, and another choice would give the same money new numbers.
func vouchedMonthly(ctx context.Context, tx *db.Tx, month calendar.Day, versions []site.SettingsVersion) (monthly bool, err error) {
	first, err := sheetsWhere(ctx, tx, publicKey(tx), `day between $2 and $3 order by day limit 1`, month, month.AddMonths(1)-1)
	if err != nil || len(first) == 0 {
		return tx.Settings.Vouchers.Monthly, err
	}
	if first[0].Broken {
		return false, brokenSheet(first[0].Day)
	}
	for _, version := range versions {
		if !version.Broken && !version.At.After(first[0].ClosedAt) {
			monthly = version.Settings.Vouchers.Monthly
		}
	}
	return monthly, nil
}
