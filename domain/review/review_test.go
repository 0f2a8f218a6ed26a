package review_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/review"
)

var (
	maker  = access.Staff(1, "maker", access.Supervisor)
	shaper = access.Staff(1, "shaper", access.Supervisor)
	other  = access.Staff(1, "other", access.Supervisor)
	clerk  = access.Staff(1, "clerk", access.Clerk)
)

func pending() review.Review {
	return review.Review{State: review.Pending, Maker: maker.Ref, Shapers: []string{shaper.Ref}}
}

func TestWhoCanGiveAReviewWhichOutcome(t *testing.T) {
	broken, orphaned, decided := pending(), pending(), pending()
	broken.Broken, orphaned.MakerDisabled, decided.State = true, true, review.Rejected
	forbidden := fault.Code(clerk.Require(access.Review))
	for name, c := range map[string]struct {
		review                    review.Review
		actor                     access.Actor
		approve, reject, withdraw string
	}{
		"another supervisor":    {pending(), other, "", "", "not_own_request"},
		"its maker":             {pending(), maker, "own_request", "own_request", ""},
		"whoever shaped it":     {pending(), shaper, "own_request", "own_request", "not_own_request"},
		"a clerk":               {pending(), clerk, forbidden, forbidden, "not_own_request"},
		"with a broken seal":    {broken, other, "broken_seal", "", "not_own_request"},
		"its maker disabled":    {orphaned, other, "maker_gone", "", "not_own_request"},
		"decided, by another":   {decided, other, "already_decided", "already_decided", "not_own_request"},
		"decided, by its maker": {decided, maker, "already_decided", "already_decided", "already_decided"},
	} {
		for outcome, code := range map[review.State]string{review.Approved: c.approve, review.Rejected: c.reject, review.Withdrawn: c.withdraw} {
			after, err := c.review.Decide(c.actor, access.Review, outcome, "why", time.Unix(5, 0))
			assert.Equal(t, code, fault.Code(err), "%s: %s", name, outcome)
			want := c.review
			if code == "" {
				want.State, want.Decider, want.DecidedAt, want.Reason = outcome, c.actor.Ref, time.Unix(5, 0), "why"
			}
			assert.Equal(t, want, after, "%s: %s", name, outcome)
		}
	}
	assert.NotEmpty(t, forbidden)
}

func TestOnlyARejectionNeedsAReason(t *testing.T) {
	_, err := pending().Decide(other, access.Review, review.Approved, "", time.Time{})
	assert.NoError(t, err)
	_, err = pending().Decide(other, access.Review, review.Rejected, "", time.Time{})
	assert.ErrorContains(t, err, "must be filled in")
}

func TestAReviewIsStrandedWhileNobodyMayDecideIt(t *testing.T) {
	staff := []access.Actor{maker, shaper, clerk}
	assert.True(t, pending().Stranded(staff, access.Review))
	assert.False(t, pending().Stranded(append(staff, other), access.Review))
	assert.False(t, review.Review{State: review.Approved}.Stranded(nil, access.Review))
}
