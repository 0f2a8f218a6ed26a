package prisonerdb_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func heir(account, amount string) prisoner.Share {
	return prisoner.Share{Payee: payout.Payee{Bank: "SCB", Account: account, Name: "示例继承人" + account[len(account)-1:]}, Amount: money.MustParse(amount)}
}

func among(others ...prisoner.Share) prisoner.SettlementTerms {
	return prisoner.SettlementTerms{Kind: prisoner.Death, Others: others}
}

func TestHeirsShareAnAccountToTheFen(t *testing.T) {
	r := newSettlementRig(t)
	_, err := r.request(among(heir("9300000001", "150"), heir("9300000002", "50")))
	require.Equal(t, "invalid_amount", fault.Code(err), "nothing is left for the first payee")

	done := r.settle(among(heir("9300000001", "66.67"), heir("9300000002", "66.67")))
	for i, want := range []string{"66.66", "66.67", "66.67"} {
		require.Equal(t, want, r.Transaction(done.Payouts()[i]).Amount.String())
	}
	require.Zero(t, r.Account("1").Book)
	r.cancel(done.Payouts()[2])
	require.Equal(t, "66.67", r.Account("1").Book.String())
}

func TestEachHeirIsPaidOnceHoweverOftenItIsApproved(t *testing.T) {
	r := newSettlementRig(t)
	asked, err := r.request(among(heir("9300000001", "50"), heir("9300000002", "30")))
	require.NoError(t, err)

	var (
		group    sync.WaitGroup
		outcomes = make([]error, 2)
	)
	for i := range outcomes {
		group.Go(func() { outcomes[i] = r.approve(asked.ID) })
	}
	group.Wait()
	require.Contains(t, outcomes, nil)
	require.ElementsMatch(t, []string{"", "already_decided"}, db.Map(outcomes, fault.Code))
	require.Equal(t, "already_decided", fault.Code(r.approve(asked.ID)))

	payouts := dbtest.Get(r.Books, func(tx *db.Tx) ([]payout.Payout, error) { return payoutdb.Where(t.Context(), tx, `true order by t.no`) })
	require.Equal(t, []string{"9100000001 120.00", "9300000001 50.00", "9300000002 30.00"},
		db.Map(payouts, func(p payout.Payout) string { return p.Payee.Account + " " + p.Amount.String() }))
	require.Equal(t, ledger.Balances{InTransit: 200 * money.Yuan}, r.Account("1").Balances)
	require.Empty(t, r.Faults())
}

func TestTheNextReviewSaysWhoseShareCameBack(t *testing.T) {
	r := newSettlementRig(t)
	pay := func(id ref.ID) {
		r.MustPost(r.Transaction(id).Move(ledger.BankSubmitted, phrase.Message{}))
		r.MustPost(r.Transaction(id).Move(ledger.Success, phrase.Message{}))
	}
	comeBack := func(id ref.ID) {
		r.MustPost(ledger.Clear{Transaction: id, Amount: r.Transaction(id).Uncleared})
		r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: id, Returned: r.Transaction(id).Amount})
	}
	remainder := func() (shares, warnings []string) {
		asked, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Remainder})
		require.NoError(t, err)
		require.NoError(t, r.approve(asked.ID))
		for _, fact := range asked.Facts {
			if fact.Label == "Share that came back" {
				shares = append(shares, fact.Value.String())
			}
		}
		return shares, db.Map(asked.Warnings, phrase.Message.String)
	}
	payouts := r.settle(among(heir("9300000001", "50"), heir("9300000002", "30"))).Payouts()
	for _, id := range payouts {
		pay(id)
	}

	comeBack(payouts[2])
	shares, warnings := remainder()
	require.Equal(t, []string{fmt.Sprintf("30.00 for 示例继承人2, at SCB 9300000002 (payout %s)", payouts[2].Short())}, shares)
	require.Equal(t, []string{"The share of 30.00 was meant for 示例继承人2, who is not a payee now."}, warnings)

	// Another comes back after the first was paid out again.
	pay(r.latest().ID)
	comeBack(payouts[0])
	shares, warnings = remainder()
	require.Equal(t, []string{fmt.Sprintf("120.00 for 示例1, at SCB 9100000001 (payout %s)", payouts[0].Short())}, shares)
	require.Empty(t, warnings)
}
