package sitepages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/sitedb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

// requestSetup is a form that ends in a review.
func requestSetup(title, lead phrase.Message, fields ui.Fields, send func(key string) (review.Review, error)) page.Form {
	return page.Form{
		Heading: ui.Heading{Name: title, Lead: lead, Back: siteview.BackToSetup},
		Fields:  fields, Confirm: true, Rehearse: true, Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			return page.SentForReview(send(key))
		},
	}
}

func codeField(into *string) *ui.Field {
	return ui.CodeField("code", "Short code", into).Hint("Letters and digits of your choice. It cannot be changed afterwards.")
}

func addChannel(kind payout.ChannelKind, allowed site.AllowList) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
		asked := sitedb.NewChannel{Kind: kind}
		send := func(key string) (review.Review, error) { return sitedb.RequestChannel(ctx, tx, key, allowed, asked) }
		if kind == payout.ByFile {
			lead := phrase.Say("Clerks carry files of payouts to the bank’s portal. The file’s columns can be changed once the channel is approved.")
			return requestSetup(phrase.Say("Add a file channel"), lead, ui.Fields{codeField(&asked.Code)}, send), nil
		}
		asked.APIKeyEnv, asked.Currency = payout.DefaultSettings(kind).APIKeyEnv, tx.Currency
		form := requestSetup(phrase.Say("Add a Farm channel"), phrase.Say("Bursar sends payouts to Farm, and reads the bank’s lines from it."), ui.Fields{
			codeField(&asked.Code),
			ui.TextField("base_url", "Farm’s address", &asked.BaseURL),
			ui.TextField("api_key_env", "Variable that holds the key", &asked.APIKeyEnv).Hint("The name of a variable on the server, never the key itself."),
			ui.CodeField("currency", "Currency that Farm pays in", &asked.Currency).Hint(site.CurrencyHint),
		}, send)
		form.Above = siteview.AllowedAddresses(allowed)
		return form, nil
	}
}

func routeFields(ctx context.Context, tx *db.Tx, route *sitedb.Route) (ui.Fields, error) {
	channels, err := sitedb.UsableChannels(ctx, tx)
	if err != nil {
		return nil, err
	}
	return ui.Fields{
		ui.SelectField("channel", "Channel", &route.Channel, siteview.ChannelOptions(channels)).Optional().Hint("Without one, no payout can be made from it."),
		ui.CodeField("device", "Device at Farm", &route.Device).Optional().Hint("Needed only with a Farm channel."),
	}, nil
}

func bankFields(ctx context.Context, tx *db.Tx, bank *sitedb.NewBankAccount) (ui.Fields, error) {
	bank.Day = tx.Day - 1
	route, err := routeFields(ctx, tx, &bank.Route)
	if err != nil {
		return nil, err
	}
	fields := append(ui.Fields{
		ui.CodeField("bank_account", "Bank account", &bank.Number),
		ui.TextField("bank", "Bank", &bank.Bank).Hint("With a Farm channel, the bank’s code as Farm knows it."),
	}, route...)
	return append(fields, ui.DayField("day", "Opening date", &bank.Day).Hint("Statement lines up to this day are recorded, and never posted.")), nil
}

func addBankAccount(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	asked := sitedb.NewBankAccount{Kind: ledger.Pooled}
	fields, err := bankFields(ctx, tx, &asked)
	if err != nil {
		return page.Form{}, err
	}
	fields = append(fields, ui.RadioField("kind", "Kind", &asked.Kind, ui.Options(ledger.Pooled, ledger.Dedicated)).
		Hint("A pooled account holds many prisoners’ money, and a dedicated one a single prisoner’s."))
	lead := phrase.Say("It opens at zero. For one that holds money already, use Opening balances.")
	return requestSetup(phrase.Say("Add a bank account"), lead, fields, func(key string) (review.Review, error) {
		return sitedb.RequestBankAccount(ctx, tx, key, asked)
	}), nil
}

func addDedicated(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var asked sitedb.NewDedicated
	fields, err := bankFields(ctx, tx, &asked.NewBankAccount)
	if err != nil {
		return page.Form{}, err
	}
	fields = append(fields,
		ui.MoneyField("balance", "Balance at the bank", &asked.Balance).Hint("At the end of the opening date, from the bank’s statement."),
		ui.CodeField("number", "Prisoner number", &asked.Prisoner),
		ui.TextField("name", "Name", &asked.Name),
		ui.TextField("wing", "Wing", &asked.Wing).Optional(),
		ui.MoneyField("personal", "Personal", &asked.Personal).Optional(),
		ui.MoneyField("labour", "Labour", &asked.Labour).Optional(),
		ui.MoneyField("frozen", "Frozen", &asked.Frozen).Optional(),
	)
	lead := phrase.Say("A bank account that holds one prisoner’s money already. It and the prisoner’s account are opened once a supervisor approves.")
	form := requestSetup(phrase.Say("Opening of a dedicated account"), lead, fields, func(key string) (review.Review, error) {
		return sitedb.RequestDedicated(ctx, tx, key, asked)
	})
	form.Heading.Back = ui.Action{Label: "Opening balances", Href: "/openings/new"}
	return form, nil
}

func reroute(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	inForce := sitedb.Route{Channel: bank.Channel, Device: bank.DeviceCode}
	asked := sitedb.Reroute{BankAccount: bank.Number, From: inForce, To: inForce}
	fields, err := routeFields(ctx, tx, &asked.To)
	if err != nil {
		return page.Form{}, err
	}
	fields = append(fields, reasonField(&reason))
	return requestSetup(phrase.Say("Change the channel of {0}", bank.Number), phrase.Message{}, fields, func(key string) (review.Review, error) {
		return sitedb.RequestRoute(ctx, tx, key, asked, reason)
	}).From(tx, inForce.Channel, inForce.Device), nil
}

func addHolder(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var asked sitedb.NewHolder
	pools, err := prisonerdb.Pools(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	return requestSetup(phrase.Say("Add a holder"), phrase.Say("The institution or one of its enterprises, as an owner of bills."), ui.Fields{
		codeField(&asked.Code),
		ui.TextField("name", "Name as on the bills", &asked.Name),
		ui.SelectField("bank_account", "Bank account", &asked.BankAccount, ui.OptionsOf(pools, func(b ledger.BankAccount) (string, phrase.Message) {
			return b.Number, phrase.Literal(b.Bank + " " + b.Number)
		})).Hint("The pooled bank account through which its bills are paid."),
	}, func(key string) (review.Review, error) { return sitedb.RequestHolder(ctx, tx, key, asked) }), nil
}
