package daypages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/day"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/ui"
)

func showVoucherBook(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	period := day.UsualMonth(tx.Day)
	if tx.ClosedThrough >= period.From {
		period.To = min(period.To, tx.ClosedThrough)
	}
	var file day.VoucherDownload
	papers := ofPeriod(tx, "Vouchers for the general accounts", period, nil, func(cover dayview.PaperCover) ([]ui.Document, error) {
		book, err := daydb.Vouchers(ctx, tx, cover.Period)
		if err != nil {
			return nil, err
		}
		if format := day.VoucherFormat(r.Query("export")); slices.Contains(day.VoucherFormats, format) {
			file, err = dayview.VoucherFile(ctx, book, format)
			return nil, err
		}
		return []ui.Document{dayview.VoucherBook(cover, book)}, nil
	})
	papers.Heading.Actions = []ui.Action{{Label: "Account codes", Href: "/settings/account-codes"}, {Label: "Numbering and layout of vouchers", Href: "/settings/vouchers"}}
	losses, err := daydb.VoucherLosses(ctx, tx)
	if _, waits := losses.Awaited(); waits {
		papers.Heading.Actions = append(papers.Heading.Actions, takenOut)
	} else if err != nil {
		return nil, err
	}
	shown, err := papers.Show(ctx, tx, r)
	if err != nil || file.Name == "" {
		return shown, err
	}
	return page.File{Name: file.Name, Data: file.Data}, nil
}
