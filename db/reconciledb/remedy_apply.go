package reconciledb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// RemedyReview is the second signature on the remedy of a discrepancy.
var RemedyReview = reviewdb.Kind[reconcile.Choice]{
	Name: "remedy", Label: "Remedy of a discrepancy", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, choice reconcile.Choice) error {
		r, err := prepare(ctx, tx, choice)
		if err != nil {
			return err
		}
		return r.carryOut(ctx)
	},
}

// Remedy makes the actor the discrepancy's owner and sends the choice to review. A
// match that moves no money needs none: it is carried out, and the review is zero.
func Remedy(ctx context.Context, tx *db.Tx, key string, choice reconcile.Choice) (review.Review, error) {
	r, err := prepare(ctx, tx, choice)
	if err != nil {
		return review.Review{}, err
	}
	if err := discrepancydb.Take(ctx, tx, choice.Discrepancy); err != nil {
		return review.Review{}, err
	}
	if !r.reviewed() {
		return review.Review{}, r.carryOut(ctx)
	}
	proposal, err := r.describe(ctx)
	if err != nil {
		return review.Review{}, err
	}
	return RemedyReview.Request(ctx, tx, tx.DerivedID("remedy review", tx.Actor.Ref, key, proposal.Link), proposal, choice)
}

// DescribeRemedy says what a choice would post and whether it needs review, or why
// it would be refused. It needs a transaction that can write, and leaves nothing behind.
func DescribeRemedy(ctx context.Context, tx *db.Tx, choice reconcile.Choice) (proposal reviewdb.Proposal, reviewed bool, err error) {
	r, err := prepare(ctx, tx, choice)
	if err != nil {
		return proposal, false, err
	}
	proposal, err = r.describe(ctx)
	return proposal, r.reviewed(), err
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
	r, err := prepare(ctx, system, choice)
	if err != nil {
		return err
	}
	proposal, err := r.describe(ctx)
	if err != nil {
		return err
	}
	_, err = RemedyReview.Request(ctx, system, system.DerivedID("sync review", proposal.Link, strconv.Itoa(d.Version)), proposal, choice)
	if fault.Code(err) == "already_in_review" {
		return nil
	}
	return err
}

// remedy is a choice that has been checked under its locks.
type remedy struct {
	*work
	choice reconcile.Choice
	of     reconcile.Case
	step   reconcile.Step
}

func prepare(ctx context.Context, tx *db.Tx, choice reconcile.Choice) (*remedy, error) {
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
	if r.of, err = Case(ctx, tx, d); err != nil {
		return nil, err
	}
	account, err := r.account(ctx, choice)
	if err != nil {
		return nil, err
	}
	r.step, err = r.of.Decide(choice, account)
	return r, err
}

func (r *remedy) reviewed() bool { return r.choice.Remedy != reconcile.Match || r.step.MovesMoney() }

func (r *remedy) carryOut(ctx context.Context) error {
	err := apply(ctx, r.tx, r.step)
	if err == nil && r.choice.Remedy == reconcile.Deposit {
		err = r.deposit(ctx, r.tx)
	}
	if err == nil && len(r.of.Deposits) > 0 { // so that nobody can assign a credit that has just gone back
		err = depositdb.FollowUndoings(ctx, r.tx)
	}
	if err != nil {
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

func (r *remedy) deposit(ctx context.Context, tx *db.Tx) error {
	left, err := depositdb.Book(ctx, tx, r.bank, []statement.Stored{r.of.Held.Stored})
	if err == nil && len(left) > 0 {
		return fault.Invalid("broken_seal", "This credit cannot be posted while the house account for it is stopped.")
	}
	return err
}

func (r *remedy) describe(ctx context.Context) (reviewdb.Proposal, error) {
	d := r.of.Discrepancy
	facts := []phrase.Fact{phrase.Is("Bank account", r.bank.Number), phrase.Is("What was found", d.Summary)}
	if r.choice.Reason != "" {
		facts = append(facts, phrase.Is("Reason", r.choice.Reason))
	}
	for _, one := range r.of.Candidates() {
		if slices.Contains(r.choice.Picks, one.Key) {
			facts = append(facts, phrase.Is("Matched to", phrase.Say("{0}: {1}", one.What, one.Amount.Grouped()+" "+one.Party)))
		}
	}
	postings, err := r.preview(ctx)
	if len(postings) == 0 {
		postings = append(postings, phrase.Is("Posts", phrase.Say("No balance changes.")))
	}
	content := review.Content{
		Title: phrase.Say("{0}: discrepancy {1}, “{2}”", r.choice.Remedy, d.ID, d.Kind), Facts: append(facts, postings...),
		Link: "/discrepancies/" + strconv.FormatInt(int64(d.ID), 10),
	}
	if len(r.step.Settle) > 0 {
		content.Warnings = append(content.Warnings, phrase.Say("This marks {0|payout|payouts} in transit as paid. Be sure of it: the bank has not said so.", len(r.step.Settle)))
	}
	return reviewdb.Proposal{Subject: discrepancydb.About(d.ID), Amount: d.Amount.Abs(), Content: content}, err
}

var errPreviewed = errors.New("only a preview")

// preview says what the remedy would post.
func (r *remedy) preview(ctx context.Context) (facts []phrase.Fact, err error) {
	if r.choice.Remedy != reconcile.Deposit {
		if len(r.step.Orders) == 0 {
			return nil, nil
		}
		return ledgerdb.Preview(ctx, r.tx, r.step.Orders...)
	}
	err = r.tx.Try(ctx, func(tx *db.Tx) error {
		if err := r.deposit(ctx, tx); err != nil {
			return err
		}
		to, err := db.Only(ledgerdb.AccountsWhere(ctx, tx, `a.id in (
			select t.to_id from line_links k join transactions t on t.id = k.transaction_id where k.line_id = $2)`, r.of.Line))
		facts = append(facts, phrase.Is("Posts", phrase.Say("{0}: {1}", to.Title(), "+"+r.of.Held.Amount.Grouped())))
		return cmp.Or(err, errPreviewed)
	})
	if errors.Is(err, errPreviewed) {
		return facts, nil
	}
	return nil, err
}
