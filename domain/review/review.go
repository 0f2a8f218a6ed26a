// Package review has the rules of a second person's approval.
package review

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// State is where a review stands.
type State string

// The states.
const (
	Pending   State = "pending"
	Approved  State = "approved"
	Rejected  State = "rejected"
	Withdrawn State = "withdrawn"
)

var stateLabels = map[State]phrase.Text{Pending: "Awaiting review", Approved: "Approved", Rejected: "Rejected", Withdrawn: "Withdrawn"}

// Label names the state for people.
func (s State) Label() phrase.Text { return stateLabels[s] }

// Content is what the reviewer is shown, and so what they approve.
type Content struct {
	Title phrase.Message `json:"title"`
	Facts []phrase.Fact  `json:"facts,omitempty"`
	// Warnings are what the reviewer must not overlook.
	Warnings []phrase.Message `json:"warnings,omitempty"`
	// Link is the path of the page of the record concerned.
	Link string `json:"link,omitempty"`
}

// Review is one request for approval. What it asks never changes: to ask for
// something else, withdraw it and make another.
type Review struct {
	ID      ref.ID
	No      int64 // its place in the inbox
	Kind    string
	Subject string
	Amount  money.Amount
	Content
	Maker string
	// Shapers are the other staff who had a hand in it, such as by uploading its file.
	Shapers   []string
	MadeAt    time.Time
	State     State
	Decider   string
	DecidedAt time.Time
	Reason    string
	// Broken means that its seal did not fit, so it cannot be approved.
	Broken bool
	// MakerDisabled means that its maker is a disabled login or a revoked API client, so it cannot be approved.
	MakerDisabled bool
}

// MaxReasonLength is the longest reason for a decision, in characters.
const MaxReasonLength = 500

// Refusals that a review's page also shows beforehand.
var (
	ErrShaped        = fault.Forbidden("own_request", "You helped to prepare this request, so someone else must review it.")
	ErrMakerDisabled = fault.Conflict("maker_gone", "Whoever asked for this has been disabled, so it cannot be approved. Reject it; if it is still wanted, someone else can ask again.")
)

// MayDecide refuses an actor who cannot approve or reject the review.
func (r Review) MayDecide(actor access.Actor, needs access.Permission) error {
	if err := r.checkPending(); err != nil {
		return err
	}
	if actor.Ref == r.Maker {
		return fault.Forbidden("own_request", "You made this request, so someone else must review it.")
	}
	if slices.Contains(r.Shapers, actor.Ref) {
		return ErrShaped
	}
	return actor.Require(needs)
}

// Stranded reports whether the review awaits a decision that none of the staff may make.
func (r Review) Stranded(staff []access.Actor, needs access.Permission) bool {
	return r.State == Pending && !slices.ContainsFunc(staff, func(member access.Actor) bool { return r.MayDecide(member, needs) == nil })
}

// Signers returns the maker and the approver of an approved review.
func (r Review) Signers() access.Signers { return access.Signers{Maker: r.Maker, Approver: r.Decider} }

// Decide returns the review as the actor's decision leaves it.
func (r Review) Decide(actor access.Actor, needs access.Permission, outcome State, reason string, now time.Time) (Review, error) {
	if err := r.Allows(actor, needs, outcome); err != nil {
		return r, err
	}
	check := fault.CheckText
	if outcome == Rejected {
		check = fault.RequireText
	}
	if err := check("reason", reason, MaxReasonLength); err != nil {
		return r, err
	}
	r.State, r.Decider, r.DecidedAt, r.Reason = outcome, actor.Ref, now, reason
	return r, nil
}

// Allows refuses an actor who cannot give the review this outcome.
func (r Review) Allows(actor access.Actor, needs access.Permission, outcome State) error {
	switch {
	case outcome == Withdrawn && actor.Ref != r.Maker:
		return fault.Forbidden("not_own_request", "Only whoever made a request can withdraw it.")
	case outcome == Withdrawn:
		return r.checkPending()
	case outcome == Approved && r.Broken:
		return fault.Invalid(seal.CodeBroken, "This request was changed outside Bursar, and cannot be approved.")
	case outcome == Approved && r.MakerDisabled:
		return cmp.Or[error](r.MayDecide(actor, needs), ErrMakerDisabled)
	default:
		return r.MayDecide(actor, needs)
	}
}

func (r Review) checkPending() error {
	if r.State != Pending {
		return fault.Conflict("already_decided", "This request is no longer open: {0}. Nothing was changed.", r.State)
	}
	return nil
}
