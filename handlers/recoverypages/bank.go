package recoverypages

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/db/recoverydb"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/recovery"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/recoveryview"
	"bursar/views/ui"
)

func fetch(ctx context.Context, tx *db.Tx, _ *page.Request, _ string) (page.Done, error) {
	count, err := recoverydb.FetchLines(ctx, tx)
	return page.Success(recoveryview.Path, "Bursar is asking Farm about {0|bank account|bank accounts}. Reload this page for the answer.", count), err
}

// confirmBalances is for the bank account in the query, or else takes a list.
func confirmBalances(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	const maxLineLength = 64
	var (
		one  = recovery.Balance{Number: r.Query("bank_account")}
		list string
	)
	field := ui.TextArea("balances", "Bank accounts and balances", &list).MaxLength(recovery.MaxBalances * maxLineLength).
		Hint("One on each line, with a space between. Two columns of a spreadsheet can be pasted.")
	if one.Number != "" {
		field = ui.SignedMoneyField("balance", "Bank accounts and balances", &one.Amount).Named(phrase.Say("Balance of {0} at the bank", one.Number))
	}
	return page.Form{
		Heading: ui.Heading{
			Title: "Enter the bank’s balance", Back: back,
			Lead: phrase.Say("Where no statement reaches today, read the balance at the bank’s portal or counter, and see that it shows no later line."),
		},
		Fields: ui.Fields{field.Focused()},
		Submit: "Record the balance",
		Run: func(string) (page.Done, error) {
			balances, err := recovery.ParseBalances(list)
			if err != nil {
				return page.Done{}, err
			}
			if one.Number != "" {
				balances = append(balances, one)
			}
			return page.Success(recoveryview.Path, "The bank’s balance agrees with its known lines."), recoverydb.ConfirmBalances(ctx, tx, balances)
		},
	}, nil
}

func markSent(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	ticked, err := r.Ticked()
	if err != nil {
		return page.Form{}, err
	}
	doubted, err := filedb.MayHaveLeft(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	doubted = slices.DeleteFunc(doubted, func(p payout.Payout) bool { return !slices.Contains(ticked, p.ID.String()) })
	if len(doubted) != len(ticked) {
		return page.Form{}, fault.Conflict("stale", "Some of these payouts are no longer in doubt. Tick the others again.")
	}
	return page.Form{
		Heading: ui.Heading{
			Title: "Mark as sent", Back: back,
			Lead: phrase.Say("They are never exported again. Their outcome is unknown until the statement shows them, or two people rule on them."),
		},
		Above:  recoveryview.Payouts(false).Of(doubted),
		Submit: "The portal has these payouts",
		Run: func(string) (page.Done, error) {
			ids := db.Map(doubted, func(p payout.Payout) ref.ID { return p.ID })
			return page.Success(recoveryview.Path, "Marked as sent: {0|payout|payouts}.", len(ids)), filedb.MarkSent(ctx, tx, ids)
		},
	}, nil
}
