package prisonerdb_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

var (
	settlementDesk = slices.Concat(prisonerdb.Reviews, ledgerdb.Reviews, payoutdb.Reviews)
	himself        = payout.Payee{Bank: "SCB", Account: "9100000001", Name: "示例1"}
	creditor       = payout.Payee{Bank: "SCB", Account: "9200000001", Name: "示例县人民法院"}
)

// settlementRig has prisoner 1, with 100.00 personal, 80.00 labour and a reserve of 20.00.
type settlementRig struct {
	*dbtest.Books
	t  *testing.T
	id ledger.AccountID
}

func newSettlementRig(t *testing.T) settlementRig {
	t.Parallel()
	r := settlementRig{Books: dbtest.NewBooks(t, dbtest.Prisoner("1", "100", "0")), t: t}
	r.id = r.Account("1").ID
	r.Do(r.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(t.Context(), tx, payout.Channel{Code: "farm", Kind: payout.ByFarm, Settings: payout.DefaultSettings(payout.ByFarm)})
		return err
	})
	r.MustPost(ledger.Credit{
		ID: dbtest.NewID(), Kind: ledger.KindWage, Account: r.id, Amount: 100 * money.Yuan, Into: ledger.Into{Labour: 100 * money.Yuan, Reserve: 20 * money.Yuan},
	})
	return r
}

func (r settlementRig) deposit(yuan money.Amount) ledger.Transaction {
	return r.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: r.id, Amount: yuan * money.Yuan})
}

func (r settlementRig) request(terms prisoner.SettlementTerms) (review.Review, error) {
	return db.Write(r.t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		terms.Account, terms.Day, terms.Reference, terms.Payee = r.id, tx.Day, "示例释字第1号", himself
		return prisonerdb.RequestSettlement(r.t.Context(), tx, dbtest.NewID().String(), terms)
	})
}

func (r settlementRig) approve(id ref.ID) error {
	return r.DB.Write(r.t.Context(), r.Supervisor, func(tx *db.Tx) error {
		_, err := settlementDesk.Approve(r.t.Context(), tx, id, "")
		return err
	})
}

func (r settlementRig) settle(terms prisoner.SettlementTerms) prisoner.Settlement {
	r.t.Helper()
	asked, err := r.request(terms)
	require.NoError(r.t, err)
	require.NoError(r.t, r.approve(asked.ID))
	return r.latest()
}

func (r settlementRig) latest() prisoner.Settlement {
	return dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.Settlement, error) { return prisonerdb.Settlements(r.t.Context(), tx, r.id) })[0]
}

func (r settlementRig) cancel(id ref.ID) {
	r.Do(r.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(r.t.Context(), tx, id, "账号有误") })
}

func (r settlementRig) fine(reference string, yuan money.Amount, terms ledger.HoldTerms) ref.ID {
	id := dbtest.NewID()
	terms.Reference, terms.Authority = reference, creditor.Name
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.OpenOrder(r.t.Context(), tx, id, prisonerdb.OrderRequest{
			Account: r.id, OrderTerms: prisoner.OrderTerms{Kind: prisoner.Fine, Total: yuan * money.Yuan, Creditor: creditor, HoldTerms: terms},
		})
		return err
	})
	return id
}

func (r settlementRig) order(id ref.ID) prisoner.Order {
	return dbtest.Get(r.Books, func(tx *db.Tx) (prisoner.Order, error) { return prisonerdb.GetOrder(r.t.Context(), tx, id) })
}
