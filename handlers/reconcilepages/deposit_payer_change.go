package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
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
	if err != nil {
		return nil, err
	}
	return reconcileview.PayersPage(frame, payers, subAccounts, tx.Settings.RegisteredPayersOnly), nil
}

func backToPayers(account ledger.Account) ui.Action {
	return ui.Action{Label: "Payers", Href: prisonerview.AccountPath(account, "payers")}
}

func addPayer(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Form{}, err
	}
	payer, back := match.Payer{Account: account.ID}, backToPayers(account)
	return page.Form{
		Heading: ui.Heading{Title: "Register a payer", Back: back},
		Above:   prisonerview.AccountHeader(account),
		Fields: ui.Fields{
			ui.TextField("name", "Payer’s name", &payer.Name).Hint("As the bank’s statement spells it."),
			ui.CodeField("number", "Payer’s account", &payer.Number).Optional(),
			ui.TextField("relation", "Relation to the prisoner", &payer.Relation).Optional(),
			ui.CodeField("identity", "Identity number", &payer.Identity).Optional().MaxLength(match.IdentityEnd).Hint("Only its last {0} characters.", match.IdentityEnd),
		},
		Submit: "Register a payer",
		Run: func(string) (page.Done, error) {
			typed, err := payer.Typed()
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(back.Href, "Payer registered: {0}", typed.Name), reconciledb.AddPayer(ctx, tx, typed)
		},
	}, nil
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
	if err != nil {
		return page.Form{}, err
	}
	grant, back := reconciledb.SubAccountGrant{Account: account.Number}, backToPayers(account)
	return page.Form{
		Heading: ui.Heading{Title: "Add a sub-account", Back: back},
		Above:   prisonerview.AccountHeader(account),
		Fields:  ui.Fields{ui.CodeField("number", "Bank sub-account", &grant.Number).Hint("As the bank’s statement spells it.")},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			requested, err := reconciledb.RequestSubAccount(ctx, tx, key, grant)
			if err != nil {
				return page.Done{}, err
			}
			return sentForReview(back.Href, requested), nil
		},
	}, nil
}

func removeSubAccount(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(backToPayers(account).Href, "Sub-account {0} removed.", r.Param("id")), reconciledb.RemoveSubAccount(ctx, tx, account, r.Param("id"))
}
