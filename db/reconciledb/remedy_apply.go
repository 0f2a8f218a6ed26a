package reconciledb

import (
	"context"
	"strconv"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// remedyReview is the second signature on the remedy of a discrepancy.
var remedyReview = reviewdb.Kind[reconcile.Choice]{
	Name: "remedy", Label: "Remedy of a discrepancy", Permission: access.Review,
	Posts: func(ctx context.Context, tx *db.Tx, choice reconcile.Choice) ([]phrase.Fact, error) {
		proposal, err := DescribeRemedy(ctx, tx, choice)
		return proposal.Facts, err
	},
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, choice reconcile.Choice) error {
		r, err := prepareRemedy(ctx, tx, choice)
		if err != nil {
			return err
		}
		return r.carryOut(ctx)
	},
}

// Remedy makes the actor the discrepancy's owner and sends the choice to review.
func Remedy(ctx context.Context, tx *db.Tx, key string, choice reconcile.Choice) (review.Review, error) {
	r, err := prepareRemedy(ctx, tx, choice)
	if err != nil {
		return review.Review{}, err
	}
	if err := discrepancydb.Take(ctx, tx, choice.Discrepancy); err != nil {
		return review.Review{}, err
	}
	proposal, err := r.describe(ctx)
	if err != nil {
		return review.Review{}, err
	}
	return remedyReview.Request(ctx, tx, tx.DerivedID("remedy review", tx.Actor.Ref, key, proposal.Link), proposal, choice)
}

// DescribeRemedy says what a choice would post, or why it would be refused. It needs a
// transaction that can write, and leaves nothing behind.
func DescribeRemedy(ctx context.Context, tx *db.Tx, choice reconcile.Choice) (reviewdb.Proposal, error) {
	r, err := prepareRemedy(ctx, tx, choice)
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	return r.describe(ctx)
}

// proposeSync asks a supervisor for a balance sync, once for each amount.
func (w *work) proposeSync(ctx context.Context, key discrepancy.Key) error {
	system, err := w.tx.As(ctx, access.System(w.tx.Institution()))
	if err != nil {
		return err
	}
	d, err := db.Only(discrepancydb.Where(ctx, system, `(d.bank_account_id, d.kind, d.cause) = ($2, $3, $4)`, key.BankAccount, key.Kind, key.Cause))
	if err != nil {
		return err
	}
	choice := reconcile.Choice{Discrepancy: d.ID, Version: d.Version, Remedy: reconcile.TakeSync}
	r, err := prepareRemedy(ctx, system, choice)
	if err != nil {
		return err
	}
	proposal, err := r.describe(ctx)
	if err != nil {
		return err
	}
	_, err = remedyReview.Request(ctx, system, system.DerivedID("sync review", proposal.Link, strconv.Itoa(d.Version)), proposal, choice)
	if fault.Code(err) == reviewdb.CodeAlreadyInReview {
		return nil
	}
	return err
}

// remedy is a choice that has been checked under its locks.
type remedy struct {
	*work
	choice reconcile.Choice
	of     reconcile.Case
	step   match.Step
	// overridden are the clues that it goes against.
	overridden []phrase.Message
}

func prepareRemedy(ctx context.Context, tx *db.Tx, choice reconcile.Choice) (*remedy, error) {
	d, err := discrepancydb.Get(ctx, tx, choice.Discrepancy)
	if err != nil {
		return nil, err
	}
	r := &remedy{work: &work{tx: tx}, choice: choice}
	if r.bank, err = ledgerdb.LockBankAccount(ctx, tx, d.BankAccount); err != nil {
		return nil, err
	}
	if d, err = discrepancydb.Lock(ctx, tx, d.ID); err != nil {
		return nil, err
	}
	if err := choice.Check(d); err != nil {
		return nil, err
	}
	if r.of, err = caseOf(ctx, tx, d); err != nil {
		return nil, err
	}
	account, err := r.account(ctx, choice.House, choice.Prisoner)
	if err != nil {
		return nil, err
	}
	if r.step, err = r.of.Decide(choice, account); err != nil || choice.Remedy != reconcile.Charge {
		return r, err
	}
	line, err := statementdb.Line(ctx, tx, d.Line)
	if err != nil {
		return nil, err
	}
	decision, err := r.decide(ctx, []statement.Stored{line}, choice.AsMatch(d))
	if err != nil {
		return nil, err
	}
	r.step, r.overridden = decision.Step, decision.Overridden()
	return r, nil
}

func (r *remedy) carryOut(ctx context.Context) error {
	if err := prisonerdb.RegatherGroups(ctx, r.tx, r.step); err != nil {
		return err
	}
	if err := apply(ctx, r.tx, r.step); err != nil {
		return err
	}
	if err := r.stopAwaiting(ctx); err != nil {
		return err
	}
	why := phrase.Say(r.choice.Remedy.Label())
	if r.choice.Reason != "" {
		why = phrase.Say("{0}: {1}", why, r.choice.Reason)
	}
	if err := discrepancydb.Rule(ctx, r.tx, why, r.of.ID); err != nil {
		return err
	}
	// The decision may leave only one way to explain other lines.
	if err := r.explain(ctx); err != nil {
		return err
	}
	return r.queueRun(ctx)
}

func (r *remedy) describe(ctx context.Context) (reviewdb.Proposal, error) {
	d := r.of.Discrepancy
	facts := []phrase.Fact{phrase.Is("Bank account", r.bank.Number), phrase.Is("What was found", d.Summary)}
	if r.choice.Reason != "" {
		facts = append(facts, phrase.Is("Reason", r.choice.Reason))
	}
	var postings []phrase.Fact
	err := r.tx.Rehearse(ctx, func(tx *db.Tx) (err error) {
		if err = prisonerdb.RegatherGroups(ctx, tx, r.step); err == nil {
			postings, err = ledgerdb.Preview(ctx, tx, r.step.Orders...)
		}
		return err
	})
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	if len(postings) == 0 {
		postings = append(postings, phrase.Is("Posts", phrase.Say("No balance changes.")))
	}
	content := review.Content{
		Title: phrase.Say("{0}: discrepancy {1}, “{2}”", r.choice.Remedy, d.ID, d.Kind), Facts: append(facts, postings...), Warnings: r.overridden,
		Link: "/discrepancies/" + strconv.FormatInt(int64(d.ID), 10),
	}
	content.Warnings = append(content.Warnings, r.of.NotHandedWarnings()...)
	return reviewdb.Proposal{Subject: discrepancydb.About(d.ID), Amount: d.Amount.Abs(), Content: content}, nil
}
