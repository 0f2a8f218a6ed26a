package prisonerdb_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

func must[T any](r settlementRig, actor access.Actor, work func(context.Context, *db.Tx) (T, error)) T {
	r.t.Helper()
	result, err := db.Write(r.t.Context(), r.DB, actor, func(tx *db.Tx) (T, error) { return work(r.t.Context(), tx) })
	require.NoError(r.t, err)
	return result
}

func (r settlementRig) pass(asked review.Review) {
	r.t.Helper()
	require.NoError(r.t, r.approve(asked.ID))
}

// carryOut approves a request about a batch, and does the job's part.
func (r settlementRig) carryOut(asked review.Review, id ref.ID) {
	r.t.Helper()
	r.pass(asked)
	r.Do(r.System, func(tx *db.Tx) error { return prisonerdb.RunBatch(r.t.Context(), tx, id) })
}

// payWage posts a batch that pays the prisoner 400.00.
func (r settlementRig) payWage() (id ref.ID) {
	r.t.Helper()
	r.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: r.House(ledger.Payroll).ID, Amount: 400 * money.Yuan})
	asked := must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		b, err := prisonerdb.UploadBatch(ctx, tx, rand.Text(), prisonerdb.BatchFile{
			BatchTerms: prisoner.BatchTerms{Kind: prisoner.Wages, Title: "示例"}, Data: []byte("编号,金额\n1,400\n"), Control: prisoner.LineSum{Count: 1, Total: 400 * money.Yuan},
		})
		require.NoError(r.t, err)
		id = b.ID
		return prisonerdb.SubmitBatch(ctx, tx, rand.Text(), prisonerdb.SeenBatch{ID: b.ID, Version: b.Version})
	})
	r.carryOut(asked, id)
	return id
}

func (r settlementRig) askToReverse(id ref.ID) review.Review {
	return must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestBatchReversal(ctx, tx, rand.Text(), prisonerdb.BatchReversal{Batch: id, Reason: "错月"})
	})
}

func (r settlementRig) takeCash(yuan money.Amount) ref.ID {
	return must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (prisoner.CashReceipt, error) {
		return prisonerdb.TakeCash(ctx, tx, rand.Text(), prisonerdb.CashDeposit{Account: "1", Amount: yuan * money.Yuan, Payer: "赵六"})
	}).ID
}

func (r settlementRig) void(id ref.ID) {
	r.t.Helper()
	r.pass(must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestVoidReceipt(ctx, tx, rand.Text(), id, "录错")
	}))
}

func (r settlementRig) payCreditor(order ref.ID, yuan money.Amount) ref.ID {
	return must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (payout.Payout, error) {
		return prisonerdb.PayCreditor(ctx, tx, rand.Text(), order, yuan*money.Yuan, payout.Payee{})
	}).ID
}

func TestAReversedBatchAndAVoidReceiptLeaveAnOrderAsItWas(t *testing.T) {
	r := newSettlementRig(t)
	order := r.fine("第1号", 3000, ledger.HoldTerms{Priority: 1, SharePercent: 30})
	before := r.Account("1")
	for range 2 {
		wage, mistyped := r.payWage(), r.takeCash(5000)
		require.Equal(t, 1620*money.Yuan, r.order(order).Held)
		r.carryOut(r.askToReverse(wage), wage)
		require.Equal(t, 1500*money.Yuan, r.order(order).Held)
		r.void(mistyped)
		require.Equal(t, before.Balances, r.Account("1").Balances)
		require.Equal(t, before.Holds, r.Account("1").Holds)
	}
}

func TestARejectedPaymentOfAnEndedOrderGoesToThePrisoner(t *testing.T) {
	r := newSettlementRig(t)
	order := r.fine("第1号", 3000, ledger.HoldTerms{Priority: 1, SharePercent: 30})
	r.deposit(400)
	payment := r.payCreditor(order, 120)
	r.pass(must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestEndOrder(ctx, tx, "end", order, "再审撤销")
	}))
	must(r, r.Supervisor, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		asked, err := db.Only(reviewdb.Of(ctx, tx, payoutdb.About(payment)))
		require.NoError(t, err)
		return settlementDesk.Reject(ctx, tx, asked.ID, "已撤销")
	})
	require.Equal(t, prisoner.OrderEnded, r.order(order).State())
	require.Equal(t, 580*money.Yuan, r.Account("1").Available())
}

func TestNobodyLeavesWhileTheReversalOfHisWageAwaitsReview(t *testing.T) {
	r := newSettlementRig(t)
	wage := r.payWage()
	asked := r.askToReverse(wage)
	_, err := r.request(release)
	require.Equal(t, "not_settleable", fault.Code(err))
	r.carryOut(asked, wage)
	require.Equal(t, 200*money.Yuan, r.settle(release).Payable())
}

func TestTheWageOfAPrisonerWhoHasLeftIsPaidBackOrWrittenOff(t *testing.T) {
	r := newSettlementRig(t)
	wage := r.payWage()
	r.settle(release)
	asked := r.askToReverse(wage)
	require.Contains(t, fmt.Sprint(asked.Warnings), "has left")
	r.carryOut(asked, wage)

	r.void(r.takeCash(400))
	require.Equal(t, 400*money.Yuan, r.Account("1").Owed)
	r.takeCash(150)
	debt := r.Account("1").Holds[0].ID
	r.pass(must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestWriteOff(ctx, tx, "rest", ledgerdb.WriteOff{Account: r.id, Debt: debt, Reason: "无法联系"})
	}))
	require.Zero(t, r.Account("1").Owed)
	require.Equal(t, -250*money.Yuan, r.House(ledger.Shortfall).Book)
}

func TestAnUnsentSettlementGivesUpAReversedWage(t *testing.T) {
	r := newSettlementRig(t)
	wage := r.payWage()
	leaving := r.settle(release).Payouts()[0]
	r.carryOut(r.askToReverse(wage), wage)
	require.NotEmpty(t, must(r, r.System, func(ctx context.Context, tx *db.Tx) (map[ref.ID][]payout.Suspicion, error) {
		p, err := payoutdb.Get(ctx, tx, leaving)
		require.NoError(t, err)
		return payoutdb.Suspicions(ctx, tx, p)
	})[leaving])
	r.cancel(leaving)
	require.Equal(t, 200*money.Yuan, r.settle(prisoner.SettlementTerms{Kind: prisoner.Remainder}).Payable())
	require.Zero(t, r.House(ledger.Shortfall).Book)
}

func TestAWithdrawnSettlementLiftsOnlyItsOwnBlock(t *testing.T) {
	r := newSettlementRig(t)
	asked, err := r.request(release)
	require.NoError(t, err)
	must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.Unblock(ctx, tx, "lift", r.id, "暂缓释放")
	})
	r.Do(r.Supervisor, func(tx *db.Tx) error { return prisonerdb.Block(t.Context(), tx, r.id, "调查") })
	must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return settlementDesk.Withdraw(ctx, tx, asked.ID, "")
	})
	require.Equal(t, ledger.Blocked, r.Account("1").Status)
}

func TestAnOrderEnteredAgainShowsWhatTheFirstHasCollected(t *testing.T) {
	r := newSettlementRig(t)
	first := r.fine("第1号", 100, ledger.HoldTerms{Priority: 1, SharePercent: 100})
	r.deposit(100)
	r.payCreditor(first, 100)
	asked := must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		_, asked, err := prisonerdb.EnterOrder(ctx, tx, "again", prisonerdb.OrderRequest{Account: r.id, OrderTerms: r.order(first).OrderTerms})
		return asked, err
	})
	require.Contains(t, fmt.Sprint(asked.Warnings), "has collected 100.00 of 100.00")
}

func TestAVoidReceiptsShareDoesNotReturnToTheOrderWithItsCancelledPayment(t *testing.T) {
	r := newSettlementRig(t)
	r.deposit(5000)
	order := r.fine("第1号", 3000, ledger.HoldTerms{Priority: 1, SharePercent: 50})
	before := r.Account("1").Balances
	receipt := r.takeCash(1000)
	payment := r.payCreditor(order, 500)
	r.void(receipt)
	r.cancel(payment)
	require.Zero(t, r.order(order).Held)
	require.Equal(t, before, r.Account("1").Balances)
}

func TestALaterOrderIsNotLeftWithMoneyThatNeverExisted(t *testing.T) {
	r := newSettlementRig(t)
	mistyped, order := r.takeCash(5000), dbtest.NewID()
	r.Do(r.Clerk, func(tx *db.Tx) error {
		terms := ledger.HoldTerms{Reference: "第1号", Authority: creditor.Name, Priority: 1, SharePercent: 50}
		_, err := prisonerdb.OpenOrder(t.Context(), tx, order, prisonerdb.OrderRequest{
			Account: r.id, FromBalance: true, OrderTerms: prisoner.OrderTerms{Kind: prisoner.Fine, Total: 3000 * money.Yuan, Creditor: creditor, HoldTerms: terms},
		})
		return err
	})
	payment := r.payCreditor(order, 3000)
	refusal := r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.RequestVoidReceipt(t.Context(), tx, rand.Text(), mistyped, "录错")
		return err
	})
	require.Equal(t, "share_in_transit", fault.Code(refusal))
	r.cancel(payment)
	r.void(mistyped)
	require.Equal(t, 180*money.Yuan, r.order(order).Held)
	require.Zero(t, r.House(ledger.Shortfall).Book)
}
