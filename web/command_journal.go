package web

import (
	"context"
	"fmt"
	"os"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/views/dayview"
)

type journalCommand struct {
	From   calendar.Day      `required:"" placeholder:"DAY" help:"The first day: YYYY-MM-DD."`
	To     calendar.Day      `required:"" placeholder:"DAY" help:"The last day. One that is yet to come stands for today."`
	Format day.VoucherFormat `required:"" placeholder:"FORMAT" enum:"xlsx,csv,ledger,yonyou,kingdee,custom" help:"One of ${enum}."`
	Output string            `required:"" placeholder:"FILE" help:"The file to write or replace."`
	institutionFlag
}

func (journalCommand) Help() string {
	return `Writes one voucher for each kind of business and day, or month if the settings say so. A voucher has a number
once its days are closed, and keeps it whatever the period. xlsx, csv and ledger mark the others as provisional, and
the rest refuse them. ledger is a plain-text journal with opening balances. yonyou and kingdee have not been tried with
those programs, and custom is the layout in the settings.`
}

type journalReport struct {
	File     string       `json:"file"`
	From     calendar.Day `json:"from"`
	To       calendar.Day `json:"to"`
	Vouchers int          `json:"vouchers"`
	Final    bool         `json:"final"`
	Replaces string       `json:"replaces,omitempty"`
}

func (c journalCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		operator, err := c.operator(ctx, books)
		if err != nil {
			return err
		}
		book, err := db.Read(ctx, books, operator, func(tx *db.Tx) (day.VoucherBook, error) {
			return daydb.Vouchers(ctx, tx, day.Period{From: c.From, To: min(c.To, max(c.From, tx.Day))})
		})
		var file day.VoucherDownload
		if err == nil {
			file, err = dayview.VoucherFile(ctx, book, c.Format)
		}
		if code := fault.Code(err); code == day.CodeUnbalanced || code == daydb.CodeBrokenSheet {
			return fmt.Errorf("%w: %s", errBooksNotRight, err.Error())
		} else if err != nil {
			return err
		}
		if err := os.WriteFile(c.Output, file.Data, 0o600); err != nil {
			return badInput("%w", err)
		}
		err = books.Write(ctx, operator, func(tx *db.Tx) error {
			tx.Audit("installation", "export.vouchers", phrase.Say("The vouchers of {0} to {1} were exported.", book.From, book.To))
			return nil
		})
		if err != nil {
			return err
		}
		text := fmt.Sprintf("Wrote %s of %s to %s to %s.", counted(int64(len(book.Vouchers)), "voucher", "vouchers"), book.From, book.To, c.Output)
		why := book.Provisional()
		if !why.IsZero() {
			text += "\nThe file is provisional. " + why.String()
		}
		report := journalReport{File: c.Output, From: book.From, To: book.To, Vouchers: len(book.Vouchers), Final: why.IsZero()}
		if which := book.Replaces(); !which.IsZero() {
			report.Replaces = which.String()
		}
		return a.report(report, text)
	})
}
