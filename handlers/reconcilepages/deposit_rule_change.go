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
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

const rulesPath = "/statements/rules"

func listRules(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	rules, err := reconciledb.LineRules(ctx, tx)
	if err != nil {
		return nil, err
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	names := map[ledger.BankAccountID]phrase.Message{0: phrase.Say("Every bank account")}
	for _, bank := range banks {
		names[bank.ID] = phrase.Literal(bank.Number)
	}
	table := ui.Table[match.Rule]{
		Title: "Booking rules", Empty: "There is no rule, so fees and interest wait for a person, and no deposit goes to labour.",
		Columns: func(rule match.Rule) []ui.Fact {
			return []ui.Fact{
				ui.Text("Words in the memo or name", rule.Words), ui.Label("Booked as", rule.Kind.Label()),
				ui.Message("Bank account", names[rule.BankAccount]), ui.Money("Largest amount", rule.UpTo),
				removal(ui.Path(rulesPath, rule.ID, "remove"), access.Reconcile),
			}
		},
	}
	tabs, err := statementTabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, reconciledb.AboutLineRules(tx))
	return reconcileview.RulesPage(ui.Heading{
		Title: "Booking rules", Actions: []ui.Action{{Label: "Add a rule", Href: rulesPath + "/new", Needs: access.Reconcile, Primary: true}},
	}, tabs, table.Of(rules), events), err
}

func removal(path string, needs access.Permission) ui.Fact {
	return ui.Custom("", ui.Action{Label: "Remove", Href: path, Needs: needs, Post: true})
}

func addRule(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	rule := match.Rule{Kind: ledger.KindFee}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	return page.Form{
		Heading: ui.Heading{Title: "Add a rule", Back: ui.Action{Label: "Booking rules", Href: rulesPath}},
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
			return sentForReview(rulesPath, requested), err
		},
	}, err
}

func removeRule(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Success(rulesPath, "The rule is removed. What it has booked stays."), reconciledb.RemoveLineRule(ctx, tx, r.Int("id"))
}
