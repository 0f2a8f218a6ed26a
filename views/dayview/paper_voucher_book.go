package dayview

import (
	"context"

	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/views/i18n"
	"bursar/views/ui"
)

// VouchersPath is the page of the vouchers for the general accounts.
const VouchersPath = "/papers/vouchers"

type voucherRow struct {
	day.Voucher
	line ledger.JournalLine
}

// VoucherBook is a period's vouchers, with the trial balance that they lead to.
func VoucherBook(cover PaperCover, book day.VoucherBook) ui.Document {
	var rows []voucherRow
	for _, voucher := range book.Vouchers {
		for _, line := range voucher.Lines {
			rows = append(rows, voucherRow{voucher, line})
		}
	}
	lines := ui.Table[voucherRow]{Title: "Vouchers for the general accounts", Empty: "Nothing was posted.", Columns: func(r voucherRow) []ui.Fact {
		number := ui.Code("Voucher number", r.Reference())
		if r.Number == 0 {
			number = ui.State("Voucher number", "Provisional", ui.Warn)
		}
		code, name := book.Chart.Account(r.line)
		return []ui.Fact{
			number, ui.Day("Day", r.To), ui.Label("Kind of business", r.Kind.Label()),
			ui.Message("General account", phrase.Say("{0} {1}", code, name)),
			ui.Money("Debit amount", r.line.Debit).BlankZero().Total(), ui.Money("Credit amount", r.line.Credit).BlankZero().Total(),
		}
	}}

	var sections []ui.Section
	for _, fault := range book.Faults() {
		sections = append(sections, ui.Section{Notice: ui.Notice{Tone: ui.Bad, Title: phrase.Say("The books do not balance."), Detail: fault}})
	}
	trial := ui.Section{Title: trialRows.Title, Grid: trialRows.Of(book.Trial())}
	if len(sections) == 0 {
		trial.Text = phrase.Say("Each voucher balances, and together they lead from each opening balance to its closing balance.")
	}
	if why := book.Provisional(); !why.IsZero() {
		sections = append(sections, ui.Section{Notice: ui.Notice{Tone: ui.Warn, Title: phrase.Say("Enter no provisional voucher in the general accounts."), Detail: why}})
	}
	return ui.Document{
		Letterhead: ui.Letterhead{Title: phrase.Say(lines.Title), Facts: cover.facts(), Signatures: accountants},
		Sections:   append(sections, ui.Section{Grid: lines.Of(rows)}, trial),
		Downloads:  voucherDownloads(book),
	}
}

// voucherDownloads offers the formats in which the book can be written. Every paper has the workbook.
func voucherDownloads(book day.VoucherBook) (downloads []ui.Download) {
	for _, format := range day.VoucherFormats {
		if format == day.VouchersXLSX || book.Refusal(format) != nil {
			continue
		}
		downloads = append(downloads, ui.Download{
			Label: format.Label(), Href: ui.Href(VouchersPath, "from", book.From.String(), "to", book.To.String(), "export", string(format)),
		})
	}
	return downloads
}

// VoucherFile is the book in a format. It is the same whoever asks, in whatever language.
func VoucherFile(ctx context.Context, book day.VoucherBook, format day.VoucherFormat) (day.VoucherDownload, error) {
	chinese := i18n.With(ctx, i18n.Chinese)
	return book.Write(format, func(message phrase.Message) string { return i18n.Say(chinese, message) })
}
