package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
)

var release = prisoner.SettlementTerms{Kind: prisoner.Release}

func TestEveryObstacleIsNamed(t *testing.T) {
	r := newSettlementRig(t)
	r.MustPost(ledger.Freeze{ID: dbtest.NewID(), Account: r.id, Amount: money.Yuan, Terms: ledger.HoldTerms{Reason: ledger.HoldInvestigation}})
	deposit := r.deposit(5)
	waiting := r.MustPost(ledger.Payout{ID: dbtest.NewID(), Account: r.id, Amount: 900 * money.Yuan, Source: ledger.Source{Wait: true}})
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := ledgerdb.RequestReversal(t.Context(), tx, "k", ledgerdb.Reversal{Transaction: deposit.ID, Against: ledger.Suspense, Reason: "入错账户"})
		return err
	})
	obstacles := func() []prisoner.Obstacle {
		return dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.Obstacle, error) {
			return prisonerdb.SettlementObstacles(t.Context(), tx, r.Account("1"))
		})
	}
	found := obstacles()
	require.Len(t, found, 3)
	for i, cause := range []string{"Investigation", "waiting for funds", "must be decided first"} {
		require.Contains(t, found[i].What.String(), cause)
	}
	_, err := r.request(release)
	require.Equal(t, "not_settleable", fault.Code(err))

	r.MustPost(waiting.Move(ledger.Failed, phrase.Literal("出监")))
	require.Len(t, obstacles(), 2)
	require.Equal(t, 184*money.Yuan, r.Account("1").Available())
}

func TestApprovalIsOfTheFiguresThatWereShown(t *testing.T) {
	r := newSettlementRig(t)
	asked, err := r.request(release)
	require.NoError(t, err)
	require.Equal(t, ledger.Blocked, r.Account("1").Status)
	require.Equal(t, 20*money.Yuan, r.Account("1").Frozen)

	r.deposit(1)
	require.Equal(t, "stale", fault.Code(r.approve(asked.ID)))
	r.Do(r.Supervisor, func(tx *db.Tx) error {
		_, err := settlementDesk.Reject(t.Context(), tx, asked.ID, "余额已变")
		return err
	})
	require.Equal(t, ledger.Active, r.Account("1").Status)
}

func TestASettlementsPostingsNameMakerAndApprover(t *testing.T) {
	r := newSettlementRig(t)
	r.settle(release)
	paid := dbtest.Get(r.Books, func(tx *db.Tx) ([]ledger.Transaction, error) {
		return ledgerdb.TransactionsWhere(t.Context(), tx, `t.kind = $2`, ledger.KindPayout)
	})
	require.Len(t, paid, 1)
	require.Equal(t, []string{r.Clerk.Ref, r.Supervisor.Ref}, []string{paid[0].Maker, paid[0].Approver})
}

func TestAFailedPayoutIsPaidAgainAndReadmissionReopens(t *testing.T) {
	r := newSettlementRig(t)
	r.fine("第1号", 300, ledger.HoldTerms{Priority: 1, SharePercent: 10})
	done := r.settle(release)
	require.Equal(t, []prisoner.OwingOrder{{Reference: "第1号", Creditor: creditor.Name, Amount: 300 * money.Yuan}}, done.Owing)
	require.Equal(t, ledger.Balances{InTransit: 200 * money.Yuan}, r.Account("1").Balances)
	require.Equal(t, ledger.Closed, r.Account("1").Status)
	require.Empty(t, r.Account("1").Holds)

	remainder := prisoner.SettlementTerms{Kind: prisoner.Remainder}
	_, err := r.request(remainder)
	require.ErrorContains(t, err, "in transit")
	r.cancel(done.ID)
	require.Equal(t, 200*money.Yuan, dbtest.Get(r.Books, func(tx *db.Tx) (ledger.Totals, error) {
		return ledgerdb.TotalAccounts(t.Context(), tx, ledgerdb.AccountFilter{Status: ledger.Closed, WithMoney: true})
	}).Book)
	r.cancel(r.settle(remainder).ID)

	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.Admit(t.Context(), tx, r.Bank.ID, prisoner.Prisoner{Number: "1", Name: "示例1"})
		require.ErrorContains(t, err, "readmit")
		_, err = prisonerdb.Unblock(t.Context(), tx, "unblock", r.id, "误操作")
		require.Error(t, err)
		return prisonerdb.Readmit(t.Context(), tx, r.id, prisoner.Prisoner{Wing: "入监队"})
	})
	require.Equal(t, ledger.Active, r.Account("1").Status)
	require.Equal(t, []money.Amount{80 * money.Yuan, 20 * money.Yuan}, []money.Amount{r.Account("1").Labour, r.Account("1").Frozen})
}

func TestADebtComesOutOfTheReserveAndTheRestIsWrittenOffOnPurpose(t *testing.T) {
	r := newSettlementRig(t)
	mistaken := r.deposit(50)
	r.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: r.id, To: r.House(ledger.Canteen).ID, Amount: 230 * money.Yuan})
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: mistaken.ID, Against: r.House(ledger.Suspense).ID})

	_, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Death})
	require.Equal(t, "unpaid_debt", fault.Code(err))
	done := r.settle(prisoner.SettlementTerms{Kind: prisoner.Death, WriteOff: true})
	require.Equal(t, prisoner.SettlementFigures{Reserve: 20 * money.Yuan, Recovered: 20 * money.Yuan, Unpaid: 30 * money.Yuan}, done.SettlementFigures)
	require.Equal(t, -30*money.Yuan, r.House(ledger.Shortfall).Book)
	require.Zero(t, r.Account("1").Owed)
}

func TestATransferKeepsBucketsAndCourtOrders(t *testing.T) {
	r := newSettlementRig(t)
	there := r.Another("P02", "1000000002")
	r.fine("第1号", 300, ledger.HoldTerms{Priority: 1, SharePercent: 10})
	done := r.settle(prisoner.SettlementTerms{Kind: prisoner.Transfer, Destination: there.Bank.Number})
	require.Equal(t, there.Bank.Number, done.Payee.Account)
	require.Zero(t, there.Account("1").Book)

	there.Do(there.Clerk, func(tx *db.Tx) error {
		statement := "交易日期,收入,支出,余额,对方户名,对方账号,摘要\n" + tx.Day.String() + ",200.00,,200.00,示例监狱P01,1000000001," + r.Transaction(done.ID).Memo + "\n"
		_, err := reconciledb.ImportFile(t.Context(), tx, there.Bank.ID, "statement.csv", []byte(statement), bankfile.Options{})
		return err
	})
	arrived := there.Account("1")
	require.Equal(t, ledger.Balances{Personal: 100 * money.Yuan, Labour: 80 * money.Yuan, Frozen: 20 * money.Yuan, Book: 200 * money.Yuan}, arrived.Balances,
		"the order has had its share of this money once")
	require.Equal(t, 20*money.Yuan, arrived.Hold(ledger.ReserveHold(arrived.ID)).Labour)
	orders := dbtest.Get(there, func(tx *db.Tx) ([]prisoner.Order, error) {
		return prisonerdb.Orders(t.Context(), tx, prisonerdb.OrderFilter{}, db.Page{Limit: 5})
	})
	require.Equal(t, 300*money.Yuan, orders[0].Wanted)
}

func TestWhoeverSavedThePayeeCannotApproveTheSettlement(t *testing.T) {
	r := newSettlementRig(t)
	r.Do(r.Supervisor, func(tx *db.Tx) error { return payoutdb.SavePayee(t.Context(), tx, r.id, himself, "") })
	asked, err := r.request(release)
	require.NoError(t, err)
	require.ErrorIs(t, r.approve(asked.ID), review.ErrShaped)

	r.Supervisor = access.Staff(r.System.Institution, "second", access.Supervisor)
	require.NoError(t, r.approve(asked.ID))
}
