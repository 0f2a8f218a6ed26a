package registerpages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/listdb"
	"bursar/db/registerdb"
	"bursar/domain/access"
	"bursar/domain/export"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/register"
	"bursar/handlers/listpages"
	"bursar/handlers/page"
	"bursar/views/registerview"
	"bursar/views/ui"
)

var rosters = listpages.Kind[ledger.BankAccountID]{
	Name: listdb.Roster, Needs: access.KeepRegister,
	Form:   func(ledger.BankAccountID) string { return "/rosters/new" },
	Layout: listpages.Always[ledger.BankAccountID](listdb.Layout{Kind: listdb.Roster, Schema: register.RosterSchema}),
	Accept: func(_ context.Context, _ *db.Tx, _ string, u listdb.Upload[ledger.BankAccountID]) (page.Done, error) {
		_, err := register.ReadRoster(u.Data, u.Options)
		return page.Success(ui.Path("/rosters", u.ID), "The roster was read. Nothing is imported yet."), fault.On("file", err)
	},
}

func upload(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		pool ledger.BankAccountID
		sent ui.Upload
	)
	pools, err := registerdb.Pools(ctx, tx)
	return page.Form{
		Heading: ui.Heading{
			Title:   "Import the roster",
			Lead:    phrase.Say("A roster admits new prisoners and changes wings and grades. It closes nobody’s account."),
			Back:    ui.Action{Label: "Accounts", Href: "/accounts"},
			Actions: []ui.Action{{Label: "Download an empty roster", Href: "/rosters/template"}},
		},
		Fields: ui.Fields{
			ui.FileField("file", "Roster file", &sent).Hint("XLSX, XLS or CSV, with a number and a name in each row. Wing, grade and day of admission are optional."),
			bankField(pools, &pool),
		},
		Submit: "Preview the roster",
		Run: func(key string) (page.Done, error) {
			return rosters.Receive(ctx, tx, key, pool, sent)
		},
	}, err
}

func template(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	return page.Spreadsheet(tx, registerview.Template(ctx), export.XLSX)
}

func planned(ctx context.Context, tx *db.Tx, r *page.Request) (registerdb.File, register.Roster, error) {
	u, err := rosters.Settled(ctx, tx, r.ID("id"))
	file := registerdb.File{BankAccount: u.Terms, Name: u.Name, Data: u.Data, Options: u.Options}
	if err != nil {
		return file, nil, err
	}
	roster, err := registerdb.Plan(ctx, tx, file)
	return file, roster, err
}

func preview(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, roster, err := planned(ctx, tx, r)
	if err != nil {
		return nil, err
	}
	reading, err := rosters.Panel(ctx, tx, r.ID("id"), true)
	if err != nil {
		return nil, err
	}
	var (
		only  register.Effect
		above []templ.Component
	)
	bad := len(roster.With(register.Bad))
	if bad > 0 {
		only = register.Bad
		above = append(above, ui.Notice{
			Tone: ui.Bad, Title: phrase.Say("Nothing was imported: {0|row|rows} must be corrected first.", bad),
			Link: ui.Action{Label: "Upload the corrected file", Href: "/rosters/new"},
		})
	}
	return page.List[register.Row]{
		Heading: ui.Heading{
			Name: phrase.Say("Roster {0}", file.Name), Back: ui.Action{Label: "Import the roster", Href: "/rosters/new"},
			Actions: []ui.Action{{
				Label: "Import this roster", Href: ui.Href(ui.Path("/rosters", r.ID("id"), "import"), "seen", roster.Digest()),
				Needs: access.KeepRegister, Primary: true, Hidden: bad > 0 || len(roster.With(register.Unchanged)) == len(roster),
			}},
		},
		Above:   templ.Join(append(above, ui.Stats(registerview.Counts(roster)...), reading)...),
		Filters: ui.Fields{ui.SelectField("effect", "Effect of the row", &only, ui.Options(register.Effects...))},
		Table:   registerview.Roster,
		Fetch: func(after page.Cursor, limit int) ([]register.Row, error) {
			rows := slices.DeleteFunc(slices.Clone(roster), func(row register.Row) bool {
				return int64(row.No) <= after.Int() || only != "" && row.Effect != only
			})
			return rows[:min(limit, len(rows))], nil
		},
		Cursor: func(row register.Row) page.Cursor { return page.IntCursor(row.No) },
	}.Show(ctx, tx, r)
}

func importRoster(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	file, roster, err := planned(ctx, tx, r)
	seen := roster.Digest()
	return page.Form{
		Heading: ui.Heading{Title: "Import this roster", Back: ui.Action{Label: "Back to the roster", Href: ui.Path("/rosters", r.ID("id"))}},
		Above:   ui.Stats(registerview.Counts(roster)...),
		Fields:  ui.Fields{ui.HiddenField("seen", &seen)},
		Submit:  "Update the register",
		Run: func(string) (page.Done, error) {
			done, err := registerdb.Import(ctx, tx, file, seen)
			return page.Success("/accounts", "Roster {0} imported: {1} admitted, {2} changed.",
				file.Name, len(done.With(register.Admit)), len(done.With(register.Change))), err
		},
	}, err
}
