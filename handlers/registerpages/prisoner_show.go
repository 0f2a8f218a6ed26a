package registerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/gradedb"
	"bursar/db/ledgerdb"
	"bursar/db/registerdb"
	"bursar/domain/ledger"
	"bursar/handlers/ledgerpages"
	"bursar/handlers/page"
	"bursar/views/accountview"
	"bursar/views/registerview"
	"bursar/views/ui"
)

func show(ctx context.Context, tx *db.Tx, r *page.Request) (_ templ.Component, err error) {
	entry := registerview.Entry{Today: tx.Day}
	if entry.Frame, err = ledgerpages.AccountFrame(ctx, tx, r); err != nil {
		return nil, err
	}
	if entry.Account.Kind != ledger.Prisoner {
		return nil, db.ErrNotFound
	}
	if entry.AdmittedOn, err = registerdb.AdmittedOn(ctx, tx, entry.Account.ID); err != nil {
		return nil, err
	}
	entry.Grades, err = gradedb.History(ctx, tx, entry.Account.ID)
	return registerview.Page(entry), err
}

func extendAccount(ctx context.Context, tx *db.Tx, account ledger.Account, extras *ui.Extras) error {
	if account.Kind != ledger.Prisoner {
		return nil
	}
	grades, err := gradedb.On(ctx, tx, tx.Day, []ledger.AccountID{account.ID})
	if err != nil {
		return err
	}
	extras.Facts = append(extras.Facts, ui.Label("Grade", grades[account.ID].Label()))
	extras.Tabs = append(extras.Tabs, ui.Tab{Label: "Register entry", Href: accountview.Path(account, "register")})
	others, err := ledgerdb.Namesakes(ctx, tx, account)
	for _, warning := range accountview.Namesakes(others) {
		extras.Notices = append(extras.Notices, ui.Notice{Tone: ui.Warn, Title: warning})
	}
	return err
}
