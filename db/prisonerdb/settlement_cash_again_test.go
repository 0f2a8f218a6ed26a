package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

func remainderWith(cash, travel money.Amount) prisoner.SettlementTerms {
	return prisoner.SettlementTerms{Kind: prisoner.Remainder, Cash: cash * money.Yuan, Travel: travel * money.Yuan}
}

// cashBooks returns the balances of the prisoner, the cash box and the travel allowances.
func (r settlementRig) cashBooks() string {
	return r.Account("1").Book.String() + " " + r.House(ledger.CashBox).Book.String() + " " + r.House(ledger.Travel).Book.String()
}

func (r settlementRig) refusalOf(terms prisoner.SettlementTerms) string {
	_, err := r.request(terms)
	return fault.Code(err)
}

func TestCashOutlastsAPayoutThatIsPaidAgain(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.cancel(r.settle(releaseWith(100, 40)).ID)
	require.Len(t, r.unclaimed(), 1)
	assert.Equal(t, "100.00", r.unclaimed()[0].Amount().String(), "the other half awaits a signature")
	assert.Equal(t, prisoner.CameLater, r.unclaimed()[0].Cause())

	assert.Equal(t, "invalid_amount", r.refusalOf(remainderWith(100, 41)))
	asked, err := r.request(remainderWith(100, 40))
	require.NoError(t, err)
	assert.Equal(t, []string{"This takes the place of 140.00 in cash under the last settlement. Check that the prisoner has not had that cash."},
		db.Map(asked.Warnings, phrase.Message.String))
	require.NoError(t, r.approve(asked.ID))
	assert.Equal(t, "100.00", r.Transaction(r.latest().ID).Amount.String())
	assert.Len(t, r.cashDue(), 1)
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -360.00 50.00", r.cashBooks())

	r.cancel(r.latest().ID)
	assert.Equal(t, prisoner.CameLater, r.unclaimed()[0].Cause(), "as much as the cash, which was collected")
	assert.Equal(t, "invalid_amount", r.refusalOf(remainderWith(0, 40)))
}

func TestAnAllowanceHandedOverDuringAReviewIsNotPromisedAgain(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.cancel(r.settle(releaseWith(0, 40)).ID)
	asked, err := r.request(remainderWith(0, 40))
	require.NoError(t, err)
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "invalid_amount", fault.Code(r.approve(asked.ID)))
	assert.Equal(t, "200.00 -460.00 50.00", r.cashBooks())
}

func TestAReversedHandoverIsMadeAgainPartByPartUnderReview(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	done := r.settle(releaseWith(200, 40))
	require.NoError(t, r.handOver(true))
	handed := dbtest.Get(r.Books, func(tx *db.Tx) (prisoner.Unclaimed, error) {
		return prisonerdb.LeftOn(t.Context(), tx, ledger.Account{ID: r.id})
	}).Handed[done.ID]
	require.Len(t, handed, 2)

	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: handed[0].ID})
	assert.Equal(t, "handover_reversed", fault.Code(r.handOver(true)))
	assert.Equal(t, prisoner.NotCollected, r.unclaimed()[0].Cause())
	assert.Equal(t, "invalid_amount", r.refusalOf(remainderWith(200, 40)))
	r.settle(remainderWith(200, 0))
	require.NoError(t, r.handOver(true))

	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: handed[1].ID})
	assert.Equal(t, "0.00 -300.00 90.00", r.cashBooks())
	r.settle(remainderWith(0, 40))
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -260.00 50.00", r.cashBooks())
	assert.Equal(t, "invalid_amount", r.refusalOf(remainderWith(0, 40)))
}

func TestCashThatAReversalHasTakenInPartIsPromisedAnew(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	mistake := r.deposit(30)
	r.settle(releaseWith(230, 40))
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: mistake.ID, Mistaken: true})
	assert.Equal(t, ledger.CodeInsufficientFunds, fault.Code(r.handOver(true)))
	assert.Equal(t, "200.00", r.unclaimed()[0].Amount().String())
	less := remainderWith(200, 40)
	less.NotHanded = true
	r.settle(less)
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -260.00 50.00", r.cashBooks())
}

func TestAnAllowanceIsGivenThoughTheMoneyIsKept(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.fine("示例执字第1号", 30, ledger.HoldTerms{Priority: 1, SharePercent: 30, Floor: 1000 * money.Yuan})
	r.settle(prisoner.SettlementTerms{Kind: prisoner.Release, Unclaimed: true, Travel: 40 * money.Yuan})
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "200.00 -460.00 50.00", r.cashBooks())
	assert.Equal(t, prisoner.AwaitsClaim, r.unclaimed()[0].Cause())

	asked, err := r.request(remainderWith(200, 0))
	require.NoError(t, err)
	assert.Equal(t, []string{"Court orders still wanted 30.00 when the account closed. Ask the court before paying."}, db.Map(asked.Warnings, phrase.Message.String))
}

func TestAnEstateIsNotPaidInCash(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	r.settle(prisoner.SettlementTerms{Kind: prisoner.Death, Unclaimed: true})
	assert.Equal(t, "invalid_settlement", r.refusalOf(remainderWith(200, 0)))
}

func TestAReadmissionEndsCashDueAndASecondAllowanceMustBeMeant(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	readmit := func() {
		r.Do(r.Clerk, func(tx *db.Tx) error { return prisonerdb.Readmit(t.Context(), tx, r.id, prisoner.Prisoner{}) })
	}
	refusal := func(counted money.Amount) string {
		if counted > 0 {
			r.Do(r.Clerk, func(tx *db.Tx) error {
				_, err := prisonerdb.CountCash(t.Context(), tx, r.Bank.ID, counted*money.Yuan)
				return err
			})
		}
		return fault.Code(r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error { return prisonerdb.Readmit(t.Context(), tx, r.id, prisoner.Prisoner{}) }))
	}
	r.settle(releaseWith(200, 40))
	assert.Equal(t, "count_first", refusal(0))
	assert.Equal(t, "count_first", refusal(260), "the cash may be what the box lacks")
	assert.Empty(t, refusal(500))
	assert.Equal(t, "no_cash_due", fault.Code(r.handOver(true)))
	r.settle(releaseWith(200, 40))
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -260.00 50.00", r.cashBooks())

	readmit()
	again := releaseWith(0, 40)
	require.Equal(t, "second_allowance", r.refusalOf(again))
	again.FurtherTravel = true
	asked, err := r.request(again)
	require.NoError(t, err)
	assert.Equal(t, []string{"The prisoner has had a travel allowance of 40.00 before, under 示例释字第1号."}, db.Map(asked.Warnings, phrase.Message.String))
	require.NoError(t, r.approve(asked.ID))
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "0.00 -220.00 10.00", r.cashBooks())
}

func TestADedicatedAccountGetsItsAllowanceFromAPoolThatHasIt(t *testing.T) {
	r := newSettlementRig(t)
	empty := r.AddBank(ledger.BankAccount{Number: "1000000002", Kind: ledger.Pooled, Channel: "farm"})
	r.AddBank(ledger.BankAccount{Number: "1000000003", Kind: ledger.Dedicated, Channel: "farm"}, dbtest.Prisoner("2", "70", "0"))
	r.id = r.Account("2").ID
	assert.Equal(t, "cash_short", r.refusalOf(releaseWith(0, 40)))
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := ledgerdb.OpenPoolHouse(t.Context(), tx, empty, ledger.CashBox)
		return err
	})
	r.withCash(500, 90)
	assert.Equal(t, "other_bank_account", r.refusalOf(releaseWith(1, 0)))
	assert.Equal(t, ledger.CodeInsufficientFunds, r.refusalOf(releaseWith(0, 91)))

	done := r.settle(releaseWith(0, 40))
	assert.Equal(t, "70.00", r.Transaction(done.ID).Amount.String())
	require.NoError(t, r.handOver(true))
	assert.Equal(t, "200.00 -460.00 50.00", r.cashBooks())
}
