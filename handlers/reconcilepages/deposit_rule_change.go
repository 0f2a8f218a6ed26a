package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func listRules(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	rules, err := reconciledb.LineRules(ctx, tx)
	if err != nil {
		return nil, err
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	tabs, err := statementTabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, reconciledb.AboutLineRules(tx))
	if err != nil {
		return nil, err
	}
	return reconcileview.RulesPage(rules, banks, tabs, events), nil
}

func addRule(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	rule := match.Rule{Kind: ledger.KindFee}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	return page.Form{
		Heading: ui.Heading{Title: "Add a rule", Back: ui.Action{Label: "Booking rules", Href: reconcileview.RulesPath}},
		Fields: ui.Fields{
			ui.RadioField("kind", "Booked as", &rule.Kind, ui.Options(match.RuleKinds...)).
				Hint("A rule for wages names nobody. It puts a deposit with its words in the labour of the prisoner whom the line identifies."),
			ui.TextField("words", "Words in the memo or name", &rule.Words).Hint("Copy them from the bank’s line. Spaces and case do not matter."),
			ui.MoneyField("up_to", "Largest amount", &rule.UpTo).Hint("The rule does not apply to a larger line, whatever that says."),
			ui.SelectField("bank_account", "Bank account", &rule.BankAccount, ui.OptionsOf(banks, func(b ledger.BankAccount) (ledger.BankAccountID, phrase.Message) {
				return b.ID, phrase.Literal(b.Number)
			})).Optional().Hint("Leave it empty for every bank account."),
		},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			requested, err := reconciledb.RequestLineRule(ctx, tx, key, rule)
			if err != nil {
				return page.Done{}, err
			}
			return sentForReview(reconcileview.RulesPath, requested), nil
		},
	}, nil
}

func removeRule(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Success(reconcileview.RulesPath, "The rule is removed. What it has booked stays."), reconciledb.RemoveLineRule(ctx, tx, r.Int("id"))
}
