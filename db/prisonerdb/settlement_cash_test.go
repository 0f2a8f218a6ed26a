package prisonerdb_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
)

// withCash puts a float in the box, and the institution's money in the travel allowances.
func (r settlementRig) withCash(float, travel money.Amount) settlementRig {
	r.Do(r.Clerk, func(tx *db.Tx) error {
		box, err := ledgerdb.OpenPoolHouse(r.t.Context(), tx, r.Bank, ledger.CashBox)
		require.NoError(r.t, err)
		fund, err := ledgerdb.OpenPoolHouse(r.t.Context(), tx, r.Bank, ledger.Travel)
		require.NoError(r.t, err)
		_, err = ledgerdb.Post(r.t.Context(), tx,
			ledger.Debit{ID: dbtest.NewID(), Kind: ledger.KindFloat, Account: box, Amount: float * money.Yuan},
			ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: fund, Amount: travel * money.Yuan})
		return err
	})
	return r
}

func (r settlementRig) handOver(signed bool) error {
	return r.DB.Write(r.t.Context(), r.Clerk, func(tx *db.Tx) error { return prisonerdb.HandOverCash(r.t.Context(), tx, r.id, signed) })
}

func (r settlementRig) cashDue() []prisoner.CashDue {
	return dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.CashDue, error) { return prisonerdb.CashDue(r.t.Context(), tx) })
}

func releaseWith(cash, travel money.Amount) prisoner.SettlementTerms {
	return prisoner.SettlementTerms{Kind: prisoner.Release, Cash: cash * money.Yuan, Travel: travel * money.Yuan}
}

func TestCashAtReleaseIsHandedOverOnceAndAgainstASignature(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	done := r.settle(releaseWith(150, 40))
	assert.Equal(t, "50.00", r.Transaction(done.ID).Amount.String(), "the rest goes through the bank")
	assert.Equal(t, "150.00", r.Account("1").Book.String(), "the cash is the prisoner's until it is signed for")
	assert.Len(t, r.cashDue(), 1)
	assert.Equal(t, "required", fault.Code(r.handOver(false)))

	var (
		clerks  sync.WaitGroup
		results [3]string
	)
	for i := range results {
		clerks.Go(func() {
			if err := r.handOver(true); err != nil {
				results[i] = fault.Code(err) + "!"
			}
		})
	}
	clerks.Wait()
	assert.ElementsMatch(t, []string{"", "handed_over!", "handed_over!"}, results[:])
	assert.Zero(t, r.Account("1").Book)
	assert.Equal(t, "-310.00 50.00", r.House(ledger.CashBox).Book.String()+" "+r.House(ledger.Travel).Book.String())
	assert.Empty(t, r.cashDue())
}

func TestAReleaseIsRefusedCashThatIsNotThere(t *testing.T) {
	r := newSettlementRig(t)
	refusal := func(terms prisoner.SettlementTerms) string {
		_, err := r.request(terms)
		return fault.Code(err)
	}
	assert.Equal(t, "cash_short", refusal(releaseWith(1, 0)))
	r.withCash(220, 30)
	assert.Equal(t, "invalid_amount", refusal(releaseWith(201, 0)))
	assert.Equal(t, "cash_short", refusal(releaseWith(200, 21)))
	assert.Equal(t, ledger.CodeInsufficientFunds, refusal(releaseWith(0, 31)))
	assert.Equal(t, "invalid_settlement", refusal(prisoner.SettlementTerms{Kind: prisoner.Death, Travel: 1}))
	assert.Equal(t, "invalid_settlement", refusal(prisoner.SettlementTerms{Kind: prisoner.Release, Cash: 1, Unclaimed: true}))
	assert.Equal(t, ledger.Active, r.Account("1").Status)

	done := r.settle(releaseWith(200, 20))
	assert.Empty(t, done.Payouts())
	paidIn := r.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindBanking, Account: r.House(ledger.CashBox).ID, Amount: 1})
	assert.Equal(t, "cash_short", fault.Code(r.handOver(true)))
	assert.Equal(t, "200.00", r.Account("1").Book.String())

	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: paidIn.ID, Mistaken: true})
	require.NoError(t, r.handOver(true))
	assert.Zero(t, r.House(ledger.CashBox).Book)
}

func TestCashThatWentThroughTheBankInsteadIsNotHandedOver(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.settle(releaseWith(200, 40))
	byBank := prisoner.SettlementTerms{Kind: prisoner.Remainder}
	require.Equal(t, "cash_outstanding", r.refusalOf(byBank))
	byBank.NotHanded = true
	assert.Equal(t, "200.00", r.settle(byBank).Payable().String())
	assert.Equal(t, "no_cash_due", fault.Code(r.handOver(true)))
	assert.Empty(t, r.cashDue())
}

func TestCashAfterLostWorkWaitsForACount(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.settle(releaseWith(200, 0))
	r.Do(r.System, func(tx *db.Tx) error { return admindb.SetBehind(t.Context(), tx, true) })
	require.ErrorIs(t, r.handOver(true), db.ErrBehind)
	r.Do(r.Supervisor, func(tx *db.Tx) error { return admindb.AcceptLoss(t.Context(), tx) })
	assert.Equal(t, "count_first", fault.Code(r.handOver(true)))
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.CountCash(t.Context(), tx, r.Bank.ID, 500*money.Yuan)
		return err
	})
	assert.NoError(t, r.handOver(true))
}

func TestCashThatNobodyCollectsBecomesUnclaimed(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	unclaimed := func() []prisoner.Unclaimed {
		return dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.Unclaimed, error) { return prisonerdb.UnclaimedMoney(t.Context(), tx) })
	}
	r.settle(releaseWith(200, 0))
	assert.Empty(t, unclaimed())

	r.DB.Clock = func() time.Time { return time.Now().AddDate(0, 0, prisoner.HandoverDays+2) }
	assert.Equal(t, "cash_lapsed", fault.Code(r.handOver(true)))
	require.Len(t, unclaimed(), 1)
	assert.Equal(t, "200.00", unclaimed()[0].Amount().String())
	assert.Equal(t, prisoner.NotCollected, unclaimed()[0].Cause())

	r.settle(remainderWith(200, 0))
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -300.00 90.00", r.cashBooks())
}
