package sitepages

import (
	"context"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/reviewdb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/format/export"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/i18n"
	"bursar/views/reviewview"
	"bursar/views/siteview"
	"bursar/views/ui"
)

var openings = page.ListKind[site.OpeningTerms]{
	Name: admindb.OpeningList, Needs: access.MoveIn, Form: again, About: sitedb.AboutOpening,
	Layout: page.FixedLayout[site.OpeningTerms](admindb.ListLayout{Kind: admindb.OpeningList, Schema: site.BalanceSchema}),
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u admindb.Upload[site.OpeningTerms]) (page.Done, error) {
		u.Terms.Options = u.Options
		return page.Success(ui.Path("/openings", u.ID), "The file has been read. Nothing is posted yet."),
			sitedb.SaveOpening(ctx, tx, u.ID, sitedb.OpeningFile{Terms: u.Terms, Name: u.Name, Data: u.Data})
	},
}

func uploadOpening(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		terms site.OpeningTerms
		sent  ui.Upload
	)
	channels, err := sitedb.UsableChannels(ctx, tx)
	return page.Form{
		Heading: ui.Heading{
			Title:   "Opening balances",
			Lead:    phrase.Say("One file lists everyone whose money a pooled bank account holds. It is checked first, and loaded once a supervisor approves."),
			Actions: []ui.Action{{Label: "Download the template", Href: "/openings/template"}, {Label: "Open a dedicated account", Href: siteview.Dedicated}},
		},
		Fields: ui.Fields{
			ui.CodeField("bank_account", "Bank account", &terms.BankAccount),
			ui.TextField("bank", "Bank", &terms.Bank).Optional().Hint("The bank, channel and device are needed only if the bank account is new."),
			ui.SelectField("channel", "Channel", &terms.Channel, siteview.ChannelOptions(channels)).Optional(),
			ui.CodeField("device", "Device at Farm", &terms.Device).Optional(),
			ui.DayField("day", "Balances at the end of", &terms.Day),
			ui.SignedMoneyField("balance", "Balance at the bank", &terms.Balance).Hint("From the bank’s statement. It must equal the prisoners’ money plus the three sums below."),
			ui.MoneyField("canteen", "Canteen takings held", &terms.Canteen).Optional(),
			ui.MoneyField("payroll", "Payroll funding held", &terms.Payroll).Optional(),
			ui.MoneyField("interest", "Interest held", &terms.Interest).Optional(),
			ui.NumberField("count", "Control count", &terms.Count).Hint("The number of rows, from the signed paper that came with the file."),
			ui.SignedMoneyField("total", "Control total", &terms.Total),
			ui.CheckField("parallel", "Start a parallel run: the old system goes on making all payments", &terms.Parallel),
			ui.FileField("file", "File", &sent).Hint("XLSX or CSV, with up to {0} rows.", site.MaxBalanceRows),
		},
		Submit: "Check the file",
		Run: func(key string) (page.Done, error) {
			return openings.Receive(ctx, tx, key, terms, sent)
		},
	}, err
}

func template(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	const title phrase.Text = "Opening balances"
	name := i18n.T(ctx, title)
	return page.Spreadsheet(tx, siteview.OpeningTemplate(name, name != string(title)), export.XLSX)
}

func showOpening(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	id := r.ID("id")
	upload, err := sitedb.GetOpening(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	opening := site.Opening{OpeningTerms: upload.Terms}
	if upload.Loaded {
		opening.BalanceList, err = site.ReadBalances(upload.Data, upload.Terms.Options)
	} else {
		opening, err = sitedb.PreviewOpening(ctx, tx, upload.OpeningFile)
	}
	if err != nil {
		return nil, err
	}
	reviews, err := reviewdb.Of(ctx, tx, sitedb.AboutOpening(id))
	if err != nil {
		return nil, err
	}
	reading, err := openings.Panel(ctx, tx, id, !upload.Loaded && !slices.ContainsFunc(reviews, pending))
	if err != nil {
		return nil, err
	}
	notices, ready := standing(opening, upload.Loaded, reviews)
	rows := opening.Rows
	if bad := opening.Bad(); len(bad) > 0 {
		rows = bad
	}
	return page.List[site.BalanceRow]{
		Heading: ui.Heading{
			Name: phrase.Say("Opening balances of {0}", opening.BankAccount), Lead: phrase.Say("{0}, at the end of {1}.", upload.Name, opening.Day),
			Actions: []ui.Action{
				{Label: "Send for review", Href: ui.Path("/openings", id, "submit"), Post: true, Primary: true, Needs: access.MoveIn, Hidden: !ready},
				{Label: "Upload the corrected file", Href: again(upload.Terms), Needs: access.MoveIn, Hidden: len(opening.Obstacles()) == 0},
			},
		},
		Above: templ.Join(append(notices, ui.Stats(siteview.OpeningControls(opening)...), reading)...),
		Table: siteview.OpeningRows,
		Fetch: func(after page.Cursor, limit int) ([]site.BalanceRow, error) {
			rest := slices.DeleteFunc(slices.Clone(rows), func(row site.BalanceRow) bool { return int64(row.No) <= after.Int() })
			return rest[:min(limit, len(rest))], nil
		},
		Cursor: func(row site.BalanceRow) page.Cursor { return page.IntCursor(row.No) },
	}.Show(ctx, tx, r)
}

func pending(r review.Review) bool { return r.State == review.Pending }

// standing says how far an upload has got, and whether it can go to review.
func standing(opening site.Opening, loaded bool, reviews []review.Review) (notices []templ.Component, ready bool) {
	if loaded {
		return []templ.Component{ui.Say(ui.Good, "These balances have been loaded.")}, false
	}
	if obstacles := opening.Obstacles(); len(obstacles) > 0 {
		return db.Map(obstacles, func(obstacle phrase.Message) templ.Component { return ui.Notice{Tone: ui.Bad, Title: obstacle} }), false
	}
	if slices.ContainsFunc(reviews, pending) {
		return []templ.Component{ui.Say(ui.Info, "A supervisor has been asked to decide.")}, false
	}
	return []templ.Component{ui.Say(ui.Good, "Every row is good, and the file agrees with the control figures and the bank.")}, true
}

// again is the address of the form, filled in as before.
func again(t site.OpeningTerms) string {
	pairs := []string{
		"bank_account", t.BankAccount, "bank", t.Bank, "channel", t.Channel, "device", t.Device, "day", t.Day.String(),
		"balance", t.Balance.String(), "count", strconv.Itoa(t.Count), "total", t.Total.String(),
	}
	for field, amount := range map[string]money.Amount{"canteen": t.Canteen, "payroll": t.Payroll, "interest": t.Interest} {
		if amount != 0 {
			pairs = append(pairs, field, amount.String())
		}
	}
	if t.Parallel {
		pairs = append(pairs, "parallel", "on")
	}
	return ui.Href("/openings/new", pairs...)
}

func submitOpening(ctx context.Context, tx *db.Tx, r *page.Request, key string) (page.Done, error) {
	asked, err := sitedb.RequestOpening(ctx, tx, key, r.ID("id"))
	return page.Success(reviewview.Path(asked), "A supervisor has been asked to decide."), err
}
