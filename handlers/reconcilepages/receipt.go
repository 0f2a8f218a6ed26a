package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/reconcileview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func listReceipts(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter statementdb.ReceiptFilter
	return page.List[reconcileview.Receipt]{
		Heading: ui.Heading{
			Title: "Expected receipts", Lead: phrase.Say("Money that is on its way. Nothing is posted until its statement line arrives."),
			Actions: []ui.Action{{Label: "Expect a receipt", Href: reconcileview.ReceiptsPath + "/new", Needs: access.Reconcile, Primary: true}},
		},
		Above: reconcileview.Tabs(), Table: reconcileview.Receipts(tx.Day),
		Filters: ui.Fields{ui.SelectField("state", "State", &filter.State, ui.Options(ledger.ReceiptStates...))},
		Fetch: func(after page.Cursor, limit int) ([]reconcileview.Receipt, error) {
			receipts, err := statementdb.Receipts(ctx, tx, filter, after.Int(), limit)
			if err != nil {
				return nil, err
			}
			accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(receipts, func(r ledger.Receipt) ledger.AccountID { return r.Account })...)
			if err != nil {
				return nil, err
			}
			return db.Map(receipts, func(r ledger.Receipt) reconcileview.Receipt {
				return reconcileview.Receipt{Receipt: r, Into: accounts[r.Account]}
			}), nil
		},
		Cursor: func(r reconcileview.Receipt) page.Cursor { return page.IntCursor(r.No) },
	}.Show(ctx, tx, r)
}

func showReceipt(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	expected, err := statementdb.GetReceipt(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	into, err := ledgerdb.Account(ctx, tx, expected.Account)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, statementdb.AboutReceipt(expected.ID))
	if err != nil {
		return nil, err
	}
	return reconcileview.ReceiptPage(reconcileview.Receipt{Receipt: expected, Into: into}, events), nil
}

func expectReceipt(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var (
		prisoner, house string
		terms           ledger.ReceiptTerms
		into            ledger.Account
	)
	houses, err := ledgerdb.PooledHouseAccounts(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	choices := ui.OptionsOf(houses, func(a ledger.Account) (string, phrase.Message) {
		return a.Number, prisonerview.HouseName(a)
	})
	find := func() (err error) {
		if (prisoner == "") == (house == "") {
			return fault.Invalid("invalid_account", "Name either a house account or a prisoner, and not both.").On("house")
		}
		into, err = ledgerdb.AccountByNumber(ctx, tx, prisoner+house)
		return fault.On("account", err)
	}
	return page.Form{
		Heading: ui.Heading{
			Title: "Expect a receipt", Back: ui.Action{Label: "Expected receipts", Href: reconcileview.ReceiptsPath},
			Lead: phrase.Say("A line of this amount is credited to the account when it carries the reference or shows the payer."),
		},
		Fields: ui.Fields{
			ui.SelectField("house", "House account", &house, choices).Optional(), ui.CodeField("account", "Or a prisoner’s number", &prisoner).Optional(),
			ui.MoneyField("amount", "Amount", &terms.Amount),
			ui.MoneyField("labour", "Labour", &terms.Labour).Optional().Hint("How much of it goes to a prisoner’s labour."),
			ui.TextField("payer", "Payer", &terms.Payer),
			ui.CodeField("payer_account", "Payer’s account", &terms.PayerAccount).Optional(),
			ui.TextField("reference", "Reference", &terms.Reference).Optional(), ui.DayField("due_on", "Expected by", &terms.DueOn).Optional(),
			ui.TextField("memo", "Memo", &terms.Memo).Optional(),
		},
		Confirm: true, Rehearse: true, Submit: "Send for review",
		Summary: func(summary *ui.Summary) error {
			if err := find(); err != nil {
				return err
			}
			summary.Facts = append([]ui.Fact{ui.Message("Account", into.Title()).Strong()}, summary.Facts...)
			return nil
		},
		Run: func(key string) (page.Done, error) {
			if err := find(); err != nil {
				return page.Done{}, err
			}
			terms.ID, terms.Account = tx.CallerID(key), into.ID
			asked, err := statementdb.RequestReceipt(ctx, tx, terms)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(reviewview.Path(asked), "The receipt awaits review."), nil
		},
	}, nil
}

func cancelReceipt(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	var reason string
	expected, err := statementdb.GetReceipt(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	if err := expected.CheckExpected(); err != nil {
		return page.Form{}, err
	}
	path := ui.Path(reconcileview.ReceiptsPath, expected.ID)
	return page.Form{
		Heading: ui.Heading{
			Title: "Stop expecting it", Back: ui.Action{Label: "Back to the receipt", Href: path},
			Lead: phrase.Say("If the {0} comes after all, it is treated like any other credit.", expected.Amount),
		},
		Fields: ui.Fields{ui.TextField("reason", "Reason", &reason).MaxLength(ledger.MaxTextLength).Focused()},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := statementdb.RequestCancelReceipt(ctx, tx, tx.CallerID(key), expected, reason)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(path, "Nothing changes until a supervisor approves.").Link("See the review", reviewview.Path(asked)), nil
		},
	}, nil
}
