package daydb_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/domain/settings"
)

// try runs a use case a second after the last, since an instant tells what an approval did.
func try[T any](r rig, actor access.Actor, work func(context.Context, *db.Tx) (T, error)) (T, error) {
	r.at(r.DB.Clock().Add(time.Second))
	return db.Write(r.tb.Context(), r.DB, actor, func(tx *db.Tx) (T, error) { return work(r.tb.Context(), tx) })
}

func must[T any](r rig, actor access.Actor, work func(context.Context, *db.Tx) (T, error)) T {
	r.tb.Helper()
	result, err := try(r, actor, work)
	require.NoError(r.tb, err)
	return result
}

func (r rig) pass(asked review.Review) {
	r.tb.Helper()
	must(r, r.Supervisor, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return desk.Approve(ctx, tx, asked.ID, "")
	})
}

func TestTheCloseShowsWhatOnePersonDidAndNotWhatWasReviewed(t *testing.T) {
	t.Parallel()
	first := parseDay("2025-12-01")
	r := newRig(t).on(first)
	a := r.Account("A").ID
	r.cash("A", "100", 0)
	r.buy("A", "3")
	r.buy("A", "4")

	r.on(first + 1)
	hold := r.MustPost(ledger.Freeze{ID: dbtest.NewID(), Account: a, Amount: 20 * money.Yuan, Terms: ledger.HoldTerms{Reason: ledger.HoldCourt}})
	_, err := try(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (ledger.Result, error) {
		return ledgerdb.Release(ctx, tx, ledger.Release{ID: dbtest.NewID(), Account: a, Hold: hold.ID, Details: ledger.Details{Memo: "期满"}})
	})
	require.ErrorContains(t, err, "needs a review")
	r.pass(must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestUnfreezing(ctx, tx, "free", ledgerdb.Unfreezing{Account: a, Hold: hold.ID, Reason: "期满"})
	}))
	require.Zero(t, r.Account("A").Frozen)

	r.at(r.DB.Clock().Add(time.Minute)).Do(r.Supervisor, func(tx *db.Tx) error { return prisonerdb.Block(t.Context(), tx, a, "调查") })
	lifting := must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.Unblock(ctx, tx, "lift", a, "结束")
	})
	require.Equal(t, ledger.Blocked, r.Account("A").Status)
	r.pass(lifting)
	require.Equal(t, ledger.Active, r.Account("A").Status)

	asked, err := r.on(first + 2).request(first + 1)
	require.NoError(t, err)
	shown := strings.Join(db.Map(asked.Facts, func(f phrase.Fact) string { return f.Value.String() }), "\n")
	require.Contains(t, shown, "Account blocked: 调查")
	require.Contains(t, shown, "100.00 in 1 item, the oldest of 2025-12-01")
	r.pass(asked)

	acts := func(d calendar.Day) []string {
		return db.Map(r.sheet(d).Unreviewed, func(d day.UnreviewedAct) string { return fmt.Sprint(d.Actor, " ", d.Act, " ", d.Count, " ", d.Amount) })
	}
	require.Equal(t, []string{"staff:clerk Cash deposit 1 100.00", "staff:clerk Purchase 2 7.00"}, acts(first))
	require.Equal(t, []string{"staff:clerk Freeze 1 20.00", "staff:supervisor Block set or lifted 1 0.00"}, acts(first+1))
	require.Empty(t, r.dayFaults())
}

func TestAnOrderCollectsAtOnceAndPaysOnlyOnceApproved(t *testing.T) {
	t.Parallel()
	r := newRig(t).on(parseDay("2025-12-01"))
	a := r.Account("A").ID
	var order prisoner.Order
	asked := must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (asked review.Review, err error) {
		order, asked, err = prisonerdb.EnterOrder(ctx, tx, "fine", prisonerdb.OrderRequest{Account: a, OrderTerms: prisoner.OrderTerms{
			Kind: prisoner.Fine, Total: 500 * money.Yuan, Creditor: payout.Payee{Bank: "SCB", Account: "9200000001", Name: "示例"},
			HoldTerms: ledger.HoldTerms{Reference: "示例执字第1号", Authority: "示例县人民法院", Priority: 1, SharePercent: 30},
		}})
		return asked, err
	})
	r.cash("A", "100", 0)
	require.Equal(t, 30*money.Yuan, r.Account("A").Frozen)
	_, err := try(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (payout.Payout, error) {
		return prisonerdb.PayCreditor(ctx, tx, "pay", order.ID, money.Yuan, payout.Payee{})
	})
	require.Equal(t, "not_approved", fault.Code(err))

	must(r, r.Supervisor, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return desk.Reject(ctx, tx, asked.ID, "无此文书")
	})
	r.cash("A", "100", 0)
	require.Equal(t, 200*money.Yuan, r.Account("A").Personal)
}

func TestCashOverACapNeedsASecondPerson(t *testing.T) {
	t.Parallel()
	r := newRig(t).on(parseDay("2025-12-01"))
	r.Set(func(s *settings.Settings) { s.MonthlyDepositCap = new(100 * money.Yuan) })
	deposit := prisonerdb.CashDeposit{Account: "A", Amount: 60 * money.Yuan, Payer: "赵六"}
	take := func(key string) func(context.Context, *db.Tx) (prisoner.CashReceipt, error) {
		return func(ctx context.Context, tx *db.Tx) (prisoner.CashReceipt, error) {
			return prisonerdb.TakeCash(ctx, tx, key, deposit)
		}
	}
	first := must(r, r.Clerk, take("first"))
	require.Equal(t, first.ID, must(r, r.Clerk, take("first")).ID, "a retry does not count against itself")
	_, err := try(r, r.Clerk, take("second"))
	require.Equal(t, "over_cap", fault.Code(err))

	asked := must(r, r.Clerk, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestCashOverCap(ctx, tx, "second", deposit)
	})
	require.Equal(t, deposit.Amount, r.Account("A").Book)
	r.pass(asked)
	require.Equal(t, 2*deposit.Amount, r.Account("A").Book)
	require.Equal(t, first.Batch, r.Transaction(asked.ID).Batch, "it is on the clerk’s sheet")
}

func TestTheCloseBlamesNobodyForTheShareThatAHoldTakes(t *testing.T) {
	t.Parallel()
	first := parseDay("2025-12-01")
	r := newRig(t).on(first)
	r.MustPost(ledger.Freeze{
		ID: dbtest.NewID(), Account: r.Account("A").ID, Amount: 500 * money.Yuan, Take: ledger.TakeLater,
		Terms: ledger.HoldTerms{Reason: ledger.HoldJudgment, SharePercent: 30},
	})
	r.on(first+1).cash("A", "100", 0)
	r.on(first + 2).close(first + 1)
	require.Equal(t, []phrase.Text{"Cash deposit"}, db.Map(r.sheet(first+1).Unreviewed, func(d day.UnreviewedAct) phrase.Text { return d.Act }))
}
