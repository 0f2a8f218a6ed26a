package reviewdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

var desk = reviewdb.Desk{ledgerdb.ReversalReview.Handler()}

// scene is a purchase of 80.00 out of 500.00, whose reversal a supervisor has asked for.
type scene struct {
	*dbtest.Books
	t        *testing.T
	maker    access.Actor
	purchase ref.ID
	review   review.Review
}

func setup(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	s := scene{Books: dbtest.NewBooks(t, dbtest.Prisoner("1", "500", "0")), t: t}
	s.maker = access.Staff(s.Clerk.Institution, "maker", access.Supervisor)
	s.purchase = s.MustPost(ledger.Transfer{
		ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: s.Account("1").ID, To: s.House(ledger.Canteen).ID, Amount: 80 * money.Yuan,
	}).ID
	var err error
	s.review, err = s.request("k", "wrong account")
	require.NoError(t, err)
	return s
}

func (s scene) request(key, reason string) (review.Review, error) {
	return db.Write(s.t.Context(), s.DB, s.maker, func(tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestReversal(s.t.Context(), tx, key, ledgerdb.Reversal{Transaction: s.purchase, Reason: reason})
	})
}

func (s scene) decide(actor access.Actor, decide func(context.Context, *db.Tx, ref.ID, string) (review.Review, error), reason string) string {
	_, err := db.Write(s.t.Context(), s.DB, actor, func(tx *db.Tx) (review.Review, error) { return decide(s.t.Context(), tx, s.review.ID, reason) })
	require.Equal(s.t, err == nil, fault.Code(err) == "", "%v", err)
	return fault.Code(err)
}

func TestOnlyAnotherSupervisorOfTheInstitutionApproves(t *testing.T) {
	s := setup(t)
	require.Equal(t, "own_request", s.decide(s.maker, desk.Approve, ""))
	require.Equal(t, "forbidden", s.decide(s.Clerk, desk.Approve, ""))
	require.Equal(t, "not_found", s.decide(s.Another("P02", "2").Supervisor, desk.Approve, ""))
	require.Equal(t, 420*money.Yuan, s.Account("1").Book)

	require.Empty(t, s.decide(s.Supervisor, desk.Approve, ""))
	require.Equal(t, "already_decided", s.decide(s.Supervisor, desk.Approve, ""))
	require.Equal(t, 500*money.Yuan, s.Account("1").Book)
}

func TestARejectedRequestCannotBeApprovedFromAnOldTab(t *testing.T) {
	s := setup(t)
	require.Equal(t, "required", s.decide(s.Supervisor, desk.Reject, " "))
	require.Equal(t, "not_own_request", s.decide(s.Supervisor, desk.Withdraw, ""))
	require.Empty(t, s.decide(s.Supervisor, desk.Reject, "it was right"))
	require.Equal(t, "already_decided", s.decide(s.Supervisor, desk.Approve, ""))
	require.Equal(t, 420*money.Yuan, s.Account("1").Book)
}

func TestARequestIsMadeOnce(t *testing.T) {
	s := setup(t)
	again, err := s.request("k", "wrong account")
	require.NoError(t, err)
	require.Equal(t, s.review.ID, again.ID)
	_, err = s.request("k", "another reason")
	require.Equal(t, "idempotency_conflict", fault.Code(err))
	_, err = s.request("other", "wrong account")
	require.Equal(t, "already_in_review", fault.Code(err))
}

func TestApprovalChecksTheRulesAgain(t *testing.T) {
	s := setup(t)
	takings := s.MustPost(ledger.Payout{ID: dbtest.NewID(), Account: s.House(ledger.Canteen).ID, Amount: 80 * money.Yuan})
	require.Equal(t, "insufficient_funds", s.decide(s.Supervisor, desk.Approve, ""))

	s.MustPost(takings.Move(ledger.Failed, phrase.Message{}))
	require.Empty(t, s.decide(s.Supervisor, desk.Approve, ""), "the refusal left it pending")
}

func TestARequestChangedInTheDatabaseIsNotCarriedOut(t *testing.T) {
	s := setup(t)
	_, err := s.DB.Pool.Exec(t.Context(), `update reviews set maker = 'staff:clerk'`)
	require.NoError(t, err)
	require.Equal(t, "broken_seal", s.decide(s.maker, desk.Approve, ""))
}
