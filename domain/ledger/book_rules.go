package ledger

import (
	"time"

	"bursar/domain/settings"
)

// Case returns what a site's checks see of a transaction and its account.
func (t Transaction) Case(account Account, zone *time.Location) settings.RuleCase {
	c := settings.NewRuleCase(settings.Business(t.Kind), t.Amount, t.Maker, t.CreatedAt.In(zone))
	c.Party, c.Memo, c.Category = t.Party, t.Memo, t.Category
	c.Account, c.Name, c.Wing, c.Prisoner = account.Number, account.Name, account.Wing, account.Kind == Prisoner
	c.Available, c.Frozen, c.Owed, c.Spent = int(account.Available()), int(account.Frozen), int(account.Owed), int(account.SpentIn(t.Day))
	return c
}

// Checked reports whether a site's checks come before the transaction. The top-up
// of a hold, and its unwinding, follow from a credit, and a refund of a balance sync from the bank.
func (t Transaction) Checked() bool {
	return (t.Kind != KindFreeze && t.Kind != KindRelease || t.Original.IsZero()) && (t.Kind != KindRefund || t.From != 0)
}

func (b *Book) applyRules(t *Transaction, account *Account) error {
	if len(b.Terms.Settings.Rules) == 0 || !t.Checked() {
		return nil
	}
	return b.Terms.Settings.Rules.Apply(t.Case(*account, b.Terms.Zone))
}
