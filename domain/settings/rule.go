package settings

import (
	"cmp"
	"reflect"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Business is a kind of work that a check can come before. What the bank has
// already done is not among them, since refusing it would only hide it.
type Business string

// The businesses. All but Bill have the name of their kind of transaction.
const (
	ForPurchase  Business = "purchase"
	ForPayout    Business = "payout"
	ForCash      Business = "cash"
	ForCharge    Business = "charge"
	ForWage      Business = "wage"
	ForAllowance Business = "allowance"
	ForTransfer  Business = "transfer"
	ForFreeze    Business = "freeze"
	ForRefund    Business = "refund"
	ForBill      Business = "bill"
)

// Businesses lists them all.
var Businesses = []Business{ForPurchase, ForPayout, ForCash, ForCharge, ForWage, ForAllowance, ForTransfer, ForFreeze, ForRefund, ForBill}

var businessLabels = map[Business]phrase.Text{
	ForPurchase: "Purchase", ForPayout: "Payout", ForCash: "Cash deposit", ForCharge: "Charge", ForWage: "Wage", ForAllowance: "Allowance",
	ForTransfer: "Internal transfer", ForFreeze: "Freeze", ForRefund: "Refund", ForBill: "Bill business",
}

// Label names the business for people.
func (b Business) Label() phrase.Text { return businessLabels[b] }

// Limits on checks.
const (
	MaxRules           = 50
	MaxConditionLength = 1000
	maxNameLength      = 60
	maxMessageLength   = 200
)

// Rule is one check.
type Rule struct {
	Name       string     `json:"name"`
	Businesses []Business `json:"businesses"`
	// Condition must be true of a case for it to go ahead.
	Condition string `json:"condition"`
	// Message is what whoever is refused is told.
	Message string `json:"message"`
}

// Check refuses a rule that is incomplete or does not compile.
func (r Rule) Check() error {
	if len(r.Businesses) == 0 || slices.ContainsFunc(r.Businesses, func(b Business) bool { return b.Label() == "" }) {
		return fault.Invalid("invalid_rule", "Choose what the check applies to.").On("businesses")
	}
	err := cmp.Or(
		fault.RequireText("name", r.Name, maxNameLength), fault.RequireText("condition", r.Condition, MaxConditionLength),
		fault.RequireText("message", r.Message, maxMessageLength))
	if err != nil {
		return err
	}
	_, err = compiled(r.Condition)
	return fault.On("condition", err)
}

// Say puts all but the rule's name in words.
func (r Rule) Say() phrase.Message {
	said := phrase.Say("only if {0}, or else “{1}”", r.Condition, r.Message)
	for _, business := range slices.Backward(r.Businesses) {
		said = phrase.Say("{0}, {1}", business, said)
	}
	return said
}

// Rules are an institution's checks, in the order in which they run.
type Rules []Rule

// CodeRuleFailed is the code of a refusal by a rule that gave no answer.
const CodeRuleFailed = "rule_failed"

// Apply returns the first refusal. A rule that fails to give an answer refuses.
func (rules Rules) Apply(c RuleCase) error {
	for _, r := range rules {
		if !slices.Contains(r.Businesses, Business(c.Business)) {
			continue
		}
		allowed, err := evaluate(r.Condition, c)
		if err != nil {
			return fault.Invalid(CodeRuleFailed, "The check “{0}” could not be worked out, so this is refused: {1}", r.Name, err)
		}
		if !allowed {
			return fault.Invalid("refused_by_rule", "Refused by the check “{0}”: {1}", r.Name, r.Message)
		}
	}
	return nil
}

// Find returns the rule with the name.
func (rules Rules) Find(name string) (Rule, bool) {
	if at := slices.IndexFunc(rules, func(r Rule) bool { return r.Name == name }); at >= 0 {
		return rules[at], true
	}
	return Rule{}, false
}

// Without returns the rules less the one with the name.
func (rules Rules) Without(name string) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.Name == name })
}

// With returns the rules with this one last, in place of any of its name.
func (rules Rules) With(r Rule) (Rules, error) {
	next := append(rules.Without(r.Name), r)
	if len(next) > MaxRules {
		return nil, fault.Invalid("too_many_rules", "An institution can have at most {0} checks.", MaxRules)
	}
	if err := r.Check(); err != nil {
		return nil, err
	}
	return next, nil
}

// Changes says how the next rules differ, each with what it was and what it becomes.
func (rules Rules) Changes(next Rules) (changes []phrase.Message) {
	for _, was := range rules {
		if _, kept := next.Find(was.Name); !kept {
			changes = append(changes, phrase.Say("Check “{0}” removed: {1}", was.Name, was.Say()))
		}
	}
	for _, now := range next {
		if was, found := rules.Find(now.Name); !found {
			changes = append(changes, phrase.Say("Check “{0}” added: {1}", now.Name, now.Say()))
		} else if !reflect.DeepEqual(was, now) {
			changes = append(changes, phrase.Say("{0}: {1}", now.Name, phrase.Say("was {0}, becomes {1}", was.Say(), now.Say())))
		}
	}
	return changes
}
