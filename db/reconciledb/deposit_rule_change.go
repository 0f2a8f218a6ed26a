package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// lineRuleReview is the review of a new rule, which will post without anyone looking.
var lineRuleReview = reviewdb.Kind[match.Rule]{
	Name: "line_rule", Label: "Booking rule", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, rule match.Rule) error {
		return AddLineRule(ctx, tx, rule)
	},
}

// AboutLineRules is the subject of the timeline of an institution's rules.
func AboutLineRules(tx *db.Tx) db.Subject { return db.About("line_rules", tx.Institution()) }

// RequestLineRule sends a new rule to review.
func RequestLineRule(ctx context.Context, tx *db.Tx, key string, rule match.Rule) (review.Review, error) {
	if err := rule.Check(); err != nil {
		return review.Review{}, err
	}
	where := phrase.Say("Every bank account")
	if rule.BankAccount != 0 {
		bank, err := ledgerdb.BankAccount(ctx, tx, rule.BankAccount)
		if err != nil {
			return review.Review{}, err
		}
		where = phrase.Literal(bank.Number)
	}
	waiting, err := statementdb.LinesWhere(ctx, tx, `l.status in ('unexplained', 'suspense') and abs(l.amount) <= $2`, rule.UpTo)
	if err != nil {
		return review.Review{}, err
	}
	fitting := 0
	for _, line := range waiting {
		if rule.Fits(line) {
			fitting++
		}
	}
	return lineRuleReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Content: review.Content{
		Title: rule.Describe(), Link: "/statements/rules",
		Facts: []phrase.Fact{phrase.Is("Bank account", where), phrase.Is("Waiting lines that it fits", fitting)},
	}}, rule)
}

// AddLineRule stores a rule that has been approved, and has the waiting lines weighed again.
func AddLineRule(ctx context.Context, tx *db.Tx, rule match.Rule) error {
	rules, err := LineRules(ctx, tx)
	if err != nil {
		return err
	}
	if len(rules) >= match.MaxRules {
		return fault.TooLarge("too_many_rules", "There can be at most {0} rules. Remove one first.", match.MaxRules)
	}
	if err := rule.Check(); err != nil {
		return err
	}
	tx.Audit(AboutLineRules(tx), "line_rule.added", phrase.Say("Rule added: {0}", rule.Describe()))
	_, err = tx.Exec(ctx, `insert into line_rules (institution_id, bank_account_id, kind, words, up_to, seal) values ($1, nullif($2::bigint, 0), $3, $4, $5, $6)`,
		tx.Institution(), rule.BankAccount, rule.Kind, rule.Words, rule.UpTo, ruleSeals.Of(tx, rule))
	if err != nil {
		return err
	}
	return statementdb.WeighAgain(ctx, tx, rule.BankAccount)
}

// RemoveLineRule needs no review: without it, lines wait for a person. What it booked stays.
func RemoveLineRule(ctx context.Context, tx *db.Tx, id int64) error {
	rule, err := db.One[match.Rule](ctx, tx, `
		delete from line_rules where institution_id = $1 and id = $2 returning id, coalesce(bank_account_id, 0), kind, words, up_to`, tx.Institution(), id)
	if err != nil {
		return err
	}
	tx.Audit(AboutLineRules(tx), "line_rule.removed", phrase.Say("Rule removed: {0}", rule.Describe()))
	return nil
}
