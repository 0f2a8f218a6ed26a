package reviewdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/settings"
)

// stepped is a prisoner of wing A, with an officer for each of two wings, a supervisor and a head.
type stepped struct {
	*dbtest.Books
	t                                   *testing.T
	officer, stranger, supervisor, head access.Actor
	kind                                reviewdb.Kind[string]
	desk                                reviewdb.Desk
	carriedOut                          *int
}

func setupSteps(t *testing.T) stepped {
	t.Helper()
	t.Parallel()
	prisoner := dbtest.Prisoner("1", "500", "0")
	prisoner.Wing = "A"
	s := stepped{Books: dbtest.NewBooks(t, prisoner), t: t, carriedOut: new(int)}
	add := func(login string, role access.Role, wings ...string) (actor access.Actor) {
		s.Do(s.System, func(tx *db.Tx) error {
			member, err := admindb.AddStaff(t.Context(), tx, login, role, "sample-password", wings...)
			actor = member.Actor()
			return err
		})
		return actor
	}
	s.officer, s.stranger = add("officer", access.WingOfficer, "A"), add("stranger", access.WingOfficer, "B")
	s.supervisor, s.head = add("second", access.Supervisor), add("head", access.Head)
	s.kind = reviewdb.Kind[string]{Name: "settlement", Permission: access.Review, Approve: func(context.Context, *db.Tx, review.Review, string) error {
		*s.carriedOut++
		return nil
	}}
	s.desk = reviewdb.Desk{s.kind.Handler()}
	return s
}

func (s stepped) setRule(line string) {
	rule, err := review.ParseStepRule(line)
	require.NoError(s.t, err)
	s.Set(func(next *settings.Settings) { next.ApprovalSteps = review.StepRules{rule} })
}

func (s stepped) ask(subject db.Subject, amount money.Amount) ref.ID {
	id := dbtest.NewID()
	s.Do(s.Clerk, func(tx *db.Tx) error {
		_, err := s.kind.Request(s.t.Context(), tx, id, reviewdb.Proposal{Subject: subject, Amount: amount, PaysOut: true}, "")
		return err
	})
	return id
}

func (s stepped) approve(actor access.Actor, id ref.ID) string {
	_, err := db.Write(s.t.Context(), s.DB, actor, func(tx *db.Tx) (review.Review, error) { return s.desk.Approve(s.t.Context(), tx, id, "") })
	require.Equal(s.t, err == nil, fault.Code(err) == "", "%v", err)
	return fault.Code(err)
}

// inbox returns how many requests the actor sees, and in how many it is their turn.
func (s stepped) inbox(actor access.Actor) (counts [2]int) {
	s.Do(actor, func(tx *db.Tx) error {
		for i, filter := range []reviewdb.Filter{{}, {Turn: true}} {
			listed, err := s.desk.Inbox(s.t.Context(), tx, filter, 0, 10)
			require.NoError(s.t, err)
			counts[i] = len(listed)
		}
		groups, err := s.desk.PendingGroups(s.t.Context(), tx)
		require.Equal(s.t, counts[1], groups.Awaiting(s.desk.Decidable(actor)...).Count)
		return err
	})
	return counts
}

func TestOnlyTheLastStepCarriesOutHoweverTheSettingsChange(t *testing.T) {
	s := setupSteps(t)
	account := s.Account("1").ID
	purchase := s.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: account, To: s.House(ledger.Canteen).ID, Amount: money.Yuan})
	large := s.ask(ledgerdb.AboutTransaction(purchase.ID), 101*money.Yuan)
	s.ask(ledgerdb.AboutAccount(account), 100*money.Yuan)
	require.Equal(t, [2]int{0, 0}, s.inbox(s.officer))

	s.setRule("payout over 100 = wing, supervisor, head")
	require.Equal(t, [2]int{1, 1}, s.inbox(s.officer))
	require.Equal(t, [2]int{0, 0}, s.inbox(s.stranger))
	require.Equal(t, [2]int{2, 1}, s.inbox(s.supervisor))
	require.Equal(t, "not_your_turn", s.approve(s.supervisor, large))
	require.Equal(t, "not_found", s.approve(s.stranger, large))
	require.Empty(t, s.approve(s.officer, large))
	require.Equal(t, "already_signed", s.approve(s.officer, large))

	s.setRule("batch over 0 = head")
	require.Equal(t, [2]int{1, 0}, s.inbox(s.officer))
	require.Equal(t, [2]int{2, 2}, s.inbox(s.supervisor))
	require.Equal(t, "not_your_turn", s.approve(s.head, large))
	require.Empty(t, s.approve(s.supervisor, large))
	require.Zero(t, *s.carriedOut)
	require.Empty(t, s.approve(s.head, large))
	require.Equal(t, 1, *s.carriedOut)
}

func TestStepsAndSignaturesAreSealed(t *testing.T) {
	s := setupSteps(t)
	s.setRule("payout over 0 = supervisor, head")
	for _, edit := range []string{`steps = '{}'`, `pays_out = false`, `signatures = '[{"step":"supervisor","by":"staff:second"}]'`} {
		id := s.ask("", money.Yuan)
		_, err := s.DB.Pool.Exec(t.Context(), `update reviews set `+edit+` where id = $1`, id)
		require.NoError(t, err)
		require.Equal(t, "broken_seal", s.approve(s.head, id), edit)
	}
}

func TestARequestWithNoWingIsStrandedWithoutASecondSupervisor(t *testing.T) {
	s := setupSteps(t)
	s.setRule("payout over 0 = wing, supervisor, head")
	s.ask(ledgerdb.AboutAccount(s.Account("1").ID), money.Yuan)
	s.ask("", money.Yuan)
	require.Equal(t, 1, dbtest.Get(s.Books, func(tx *db.Tx) (int, error) {
		_, stranded, err := s.desk.Survey(t.Context(), tx)
		return stranded[access.Review], err
	}))
}
