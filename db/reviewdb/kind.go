// Package reviewdb is the one review mechanism. An area declares a Kind, which
// says what approval does, and lists it in its Reviews.
package reviewdb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// Kind is one thing that a second person approves. P, stored as JSON, is all
// that is needed to carry it out.
type Kind[P any] struct {
	Name       string // stored, so it never changes
	Label      phrase.Text
	Permission access.Permission // the reviewer's
	// Draft says that the subject is prepared for this review, as a batch is. Then
	// nobody on its timeline decides it.
	Draft bool
	// Approve carries it out, as the last reviewer and in the transaction of their
	// approval. It checks the rules again: a refusal leaves the review pending.
	Approve func(ctx context.Context, tx *db.Tx, decided review.Review, payload P) error
	// Abandon, if set, frees what the request had set aside, once it is rejected
	// or withdrawn.
	Abandon func(ctx context.Context, tx *db.Tx, decided review.Review, payload P) error
	// Party, if set, says whom a request concerns. After lost work it finds the twin of a
	// request that has a subject of its own, however its title was typed.
	Party func(ctx context.Context, tx *db.Tx, payload P) (string, error)
	// Lines, if set, names the statement lines that a request books. Requests that share none are no twins.
	Lines func(payload P) []int64
	// Unreviewed, if set, finds the twins of a request that took no review.
	Unreviewed func(ctx context.Context, tx *db.Tx, asked review.Review, payload P) ([]review.Twin, error)
	// Posts works out afresh the postings among a request's facts. A kind whose facts have any must set it.
	Posts func(ctx context.Context, tx *db.Tx, payload P) ([]phrase.Fact, error)
	// Troubled, if set, returns the subjects whose requests call for care as things stand now. The inbox shows them first.
	Troubled func(ctx context.Context, tx *db.Tx) ([]db.Subject, error)
}

// Proposal is what a maker puts to a reviewer.
type Proposal struct {
	// Subject is the record concerned. Its timeline shows the review, and it has
	// at most one pending review of a kind. Empty is the review itself.
	Subject db.Subject
	Amount  money.Amount
	// Shapers are any others whose work the request rests on, by their Refs. None of them decides it.
	Shapers []string
	// PaysOut says that approval makes payouts, so the request takes the steps of a payout of its amount too.
	PaysOut bool
	// Steps are any that it takes besides those of its own kind and amount.
	Steps review.Steps
	review.Content
}

// CodeAlreadyInReview is the code of the refusal of a second pending request about one record.
const CodeAlreadyInReview = "already_in_review"

// Request opens a review. The same id again gives the first one.
func (k Kind[P]) Request(ctx context.Context, tx *db.Tx, id ref.ID, proposal Proposal, payload P) (review.Review, error) {
	shapedBy, err := shapers(ctx, tx, proposal, k.Draft)
	if err != nil {
		return review.Review{}, err
	}
	proposal.Warnings = withWarned(tx, proposal.Warnings)
	content, err := json.Marshal(proposal.Content)
	if err != nil {
		return review.Review{}, err
	}
	encoded, err := json.Marshal(payload)
	if err != nil {
		return review.Review{}, err
	}
	asked := row{content: string(content), payload: string(encoded), Review: review.Review{
		ID: id, Kind: k.Name, Subject: string(cmp.Or(proposal.Subject, db.About("review", id))), Amount: proposal.Amount,
		Content: proposal.Content, Maker: tx.Actor.Ref, Shapers: shapedBy, MadeAt: tx.Now, State: review.Pending,
		Steps: tx.Settings.ApprovalSteps.For(k.Name, proposal.PaysOut, proposal.Amount).With(proposal.Steps), PaysOut: proposal.PaysOut,
	}}
	inserted, err := tx.Exec(ctx, `
		insert into reviews (id, institution_id, kind, subject, amount, content, payload, maker, made_at, state, seal, shapers, steps, pays_out)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, coalesce($13::text[], '{}'), $14) on conflict do nothing`,
		id, tx.Institution(), asked.Kind, asked.Subject, asked.Amount, asked.content, asked.payload,
		asked.Maker, asked.MadeAt, asked.State, tx.Keys.Seal(asked.sealed(tx)), asked.Shapers, asked.Steps, asked.PaysOut)
	if err != nil {
		return review.Review{}, err
	}
	if inserted.RowsAffected() == 1 {
		tx.Audit(db.Subject(asked.Subject), "review.requested", phrase.Say("Sent for review: {0}", proposal.Title))
		return asked.Review, nil
	}

	first, err := one(ctx, tx, `id = $2`, id)
	if errors.Is(err, db.ErrNotFound) {
		return review.Review{}, fault.Conflict(CodeAlreadyInReview, "A request of this kind already awaits review for this record.")
	}
	if err != nil {
		return review.Review{}, err
	}
	if first.Kind != asked.Kind || first.payload != asked.payload {
		return review.Review{}, fault.ErrKeyReused
	}
	return first.Review, nil
}

// Approved returns what an intact review of this kind approved, for work that is
// carried out after the approval.
func (k Kind[P]) Approved(ctx context.Context, tx *db.Tx, id ref.ID) (payload P, err error) {
	found, err := one(ctx, tx, `id = $2`, id)
	if errors.Is(err, db.ErrNotFound) {
		return payload, errNotApproved
	}
	if err != nil {
		return payload, err
	}
	if found.Broken || found.Kind != k.Name || found.State != review.Approved {
		return payload, errNotApproved
	}
	err = json.Unmarshal([]byte(found.payload), &payload)
	return payload, err
}

var errNotApproved = fault.Conflict("not_approved", "No intact approval of this is on record.")

// Handler is a Kind without its payload's type, as a Desk holds it.
type Handler struct {
	Name       string
	Label      phrase.Text
	Permission access.Permission
	act        func(ctx context.Context, tx *db.Tx, decided row) error
	twins      func(ctx context.Context, tx *db.Tx, asked row) ([]review.Twin, error)
	posts      func(ctx context.Context, tx *db.Tx, payload string) ([]phrase.Fact, error)
	troubled   func(ctx context.Context, tx *db.Tx) ([]db.Subject, error)
}

// Handler returns the kind for a Desk.
func (k Kind[P]) Handler() Handler {
	return Handler{Name: k.Name, Label: k.Label, Permission: k.Permission, twins: k.twins, posts: k.posts(), troubled: k.Troubled, act: func(ctx context.Context, tx *db.Tx, decided row) error {
		act := k.Abandon
		if decided.State == review.Approved {
			act, tx = k.Approve, tx.Carrying(decided.Signers())
			tx.ApprovalSteps = decided.Steps
		}
		// A changed payload could point anywhere, so it is never acted on.
		if act == nil || decided.Broken {
			return nil
		}
		var payload P
		if err := json.Unmarshal([]byte(decided.payload), &payload); err != nil {
			return err
		}
		return act(ctx, tx, decided.Review, payload)
	}}
}
