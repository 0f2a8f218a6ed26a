package paperpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/courtdb"
	"bursar/db/ledgerdb"
	"bursar/db/paperdb"
	"bursar/domain/paper"
	"bursar/handlers/page"
	"bursar/views/accountview"
	"bursar/views/paperview"
	"bursar/views/ui"
)

// settlingDays is how far into a month the papers still open on the month before.
const settlingDays = 10

func usualMonth(tx *db.Tx) paper.Period { return paper.MonthOf(tx.Day-settlingDays, tx.Day) }

func showStatement(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var number string
	period := paper.Period{From: usualMonth(tx).From, To: tx.Day}
	return ofPeriod(tx, "Prisoner’s statement", period, ui.Fields{ui.CodeField("account", "Prisoner number", &number)},
		func(cover paperview.Cover) ([]ui.Document, error) {
			if number == "" {
				return nil, nil
			}
			statement, err := paperdb.Statement(ctx, tx, number, cover.Period)
			return []ui.Document{paperview.Statement(cover, statement)}, err
		}).Show(ctx, tx, r)
}

func showCertificate(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	const usualMonths, maxOrders = 12, 1000
	var number, court string
	period := paper.Period{From: tx.Day.MonthStart().AddMonths(1 - usualMonths), To: tx.Day}
	fields := ui.Fields{ui.CodeField("account", "Prisoner number", &number), ui.TextField("court", "Addressed to", &court)}
	return ofPeriod(tx, "Income and spending certificate", period, fields, func(cover paperview.Cover) ([]ui.Document, error) {
		if number == "" {
			return nil, nil
		}
		certificate, err := paperdb.Certificate(ctx, tx, number, cover.Period)
		if err != nil {
			return nil, err
		}
		orders, err := courtdb.List(ctx, tx, courtdb.Filter{Account: certificate.Account.ID}, 0, maxOrders)
		return []ui.Document{paperview.Certificate(cover, certificate, orders, court)}, err
	}).Show(ctx, tx, r)
}

func showWings(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	names, err := ledgerdb.Wings(ctx, tx)
	if err != nil {
		return nil, err
	}
	var wing string
	return ofPeriod(tx, "Wing sheet", usualMonth(tx), ui.Fields{accountview.WingField(names, &wing)},
		func(cover paperview.Cover) ([]ui.Document, error) {
			wings, err := paperdb.Wings(ctx, tx, wing, cover.Period)
			return db.Map(wings, func(w paper.Wing) ui.Document { return paperview.Wing(cover, w) }), err
		}).Show(ctx, tx, r)
}

func showTrial(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return ofPeriod(tx, "Trial balance", paper.MonthOf(tx.Day, tx.Day), nil, func(cover paperview.Cover) ([]ui.Document, error) {
		trial, err := paperdb.Trial(ctx, tx, cover.Period)
		return []ui.Document{paperview.Trial(cover, trial)}, err
	}).Show(ctx, tx, r)
}

func showJournal(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return ofPeriod(tx, "Journal totals", usualMonth(tx), nil, func(cover paperview.Cover) ([]ui.Document, error) {
		lines, err := paperdb.Journal(ctx, tx, cover.Period)
		return []ui.Document{paperview.Journal(cover, lines)}, err
	}).Show(ctx, tx, r)
}
