package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/handlers/page"
	"bursar/handlers/prisonerpages"
	"bursar/views/prisonerview"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func showPayers(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	frame, err := prisonerpages.AccountFrame(ctx, tx, r)
	if err != nil {
		return nil, err
	}
	account := frame.Account
	payers, err := reconciledb.Payers(ctx, tx, account.ID)
	if err != nil {
		return nil, err
	}
	subAccounts, err := reconciledb.SubAccounts(ctx, tx, account)
	var notice ui.Notice
	if tx.Settings.RegisteredPayersOnly {
		notice = ui.Say(ui.Info, "A deposit from anyone who is not registered here goes to suspense.")
	}
	payerTable := ui.Table[match.Payer]{
		Title: "Registered payers", Empty: "No payer is registered. Registering one helps to place a deposit that lacks the prisoner’s number.",
		Columns: func(p match.Payer) []ui.Fact {
			return []ui.Fact{
				ui.Text("Payer’s name", p.Name), ui.Code("Payer’s account", p.Number), ui.Text("Relation to the prisoner", p.Relation),
				removal(prisonerview.AccountPath(account, "payers", p.ID, "remove"), access.KeepRegister),
			}
		},
	}
	subAccountTable := ui.Table[string]{
		Title: "Bank sub-accounts", Empty: "There is none. Where the bank gives each prisoner a sub-account, a deposit to it needs no memo.",
		Columns: func(number string) []ui.Fact {
			return []ui.Fact{ui.Code("Bank sub-account", number), removal(prisonerview.AccountPath(account, "sub-accounts", number, "remove"), access.KeepRegister)}
		},
	}
	closed := account.Status == ledger.Closed
	return reconcileview.PayersPage(frame, notice, payerTable.Of(payers), subAccountTable.Of(subAccounts),
		ui.Action{Label: "Register a payer", Href: prisonerview.AccountPath(account, "payers", "new"), Needs: access.KeepRegister, Hidden: closed},
		ui.Action{Label: "Add a sub-account", Href: prisonerview.AccountPath(account, "sub-accounts", "new"), Needs: access.KeepRegister, Hidden: closed}), err
}

func backToPayers(account ledger.Account) ui.Action {
	return ui.Action{Label: "Payers", Href: prisonerview.AccountPath(account, "payers")}
}

func addPayer(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	payer, back := match.Payer{Account: account.ID}, backToPayers(account)
	return page.Form{
		Heading: ui.Heading{Title: "Register a payer", Back: back},
		Above:   prisonerview.AccountHeader(account),
		Fields: ui.Fields{
			ui.TextField("name", "Payer’s name", &payer.Name).Hint("As the bank’s statement spells it."),
			ui.CodeField("number", "Payer’s account", &payer.Number).Optional(),
			ui.TextField("relation", "Relation to the prisoner", &payer.Relation).Optional(),
		},
		Submit: "Register a payer",
		Run: func(string) (page.Done, error) {
			return page.Success(back.Href, "Payer registered: {0}", payer.Name), reconciledb.AddPayer(ctx, tx, payer)
		},
	}, err
}

func removePayer(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(backToPayers(account).Href, "The payer is removed."), reconciledb.RemovePayer(ctx, tx, account, r.Int("id"))
}

func addSubAccount(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	grant, back := reconciledb.SubAccountGrant{Account: account.Number}, backToPayers(account)
	return page.Form{
		Heading: ui.Heading{Title: "Add a sub-account", Back: back},
		Above:   prisonerview.AccountHeader(account),
		Fields:  ui.Fields{ui.CodeField("number", "Bank sub-account", &grant.Number).Hint("As the bank’s statement spells it.")},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			requested, err := reconciledb.RequestSubAccount(ctx, tx, key, grant)
			return sentForReview(back.Href, requested), err
		},
	}, err
}

func removeSubAccount(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(backToPayers(account).Href, "Sub-account {0} removed.", r.Param("id")), reconciledb.RemoveSubAccount(ctx, tx, account, r.Param("id"))
}
