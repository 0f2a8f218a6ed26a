package settlementdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/courtdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdesk"
	"bursar/db/settlementdb"
	"bursar/domain/court"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/settlement"
)

var (
	desk     = reviewdesk.Desk
	himself  = payout.Payee{Bank: "SCB", Account: "9100000001", Name: "示例1"}
	creditor = payout.Payee{Bank: "SCB", Account: "9200000001", Name: "示例县人民法院"}
)

// rig has prisoner 1, with 100.00 personal, 80.00 labour and a reserve of 20.00.
type rig struct {
	*booktest.Books
	t  *testing.T
	id ledger.AccountID
}

func setup(t *testing.T) rig {
	t.Parallel()
	r := rig{Books: booktest.New(t, booktest.Prisoner("1", "100", "0")), t: t}
	r.id = r.Account("1").ID
	r.Do(r.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(t.Context(), tx, payout.Channel{Code: "farm", Kind: payout.Farm, Settings: payout.DefaultSettings(payout.Farm)})
		return err
	})
	r.MustPost(ledger.Credit{
		ID: booktest.NewID(), Kind: ledger.KindWage, Account: r.id, Amount: 100 * money.Yuan, Into: ledger.Into{Labour: 100 * money.Yuan, Reserve: 20 * money.Yuan},
	})
	return r
}

func (r rig) deposit(yuan money.Amount) ledger.Transaction {
	return r.MustPost(ledger.Credit{ID: booktest.NewID(), Kind: ledger.KindDeposit, Account: r.id, Amount: yuan * money.Yuan})
}

func (r rig) request(terms settlement.Terms) (review.Review, error) {
	return db.Write(r.t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		terms.Account, terms.Day, terms.Reference, terms.Payee = r.id, tx.Day, "示例释字第1号", himself
		return settlementdb.Request(r.t.Context(), tx, booktest.NewID().String(), terms)
	})
}

func (r rig) approve(id ref.ID) error {
	return r.DB.Write(r.t.Context(), r.Supervisor, func(tx *db.Tx) error {
		_, err := desk.Approve(r.t.Context(), tx, id, "")
		return err
	})
}

func (r rig) settle(terms settlement.Terms) settlement.Settlement {
	r.t.Helper()
	asked, err := r.request(terms)
	require.NoError(r.t, err)
	require.NoError(r.t, r.approve(asked.ID))
	return r.latest()
}

func (r rig) latest() settlement.Settlement {
	return booktest.Get(r.Books, func(tx *db.Tx) ([]settlement.Settlement, error) { return settlementdb.Of(r.t.Context(), tx, r.id) })[0]
}

func (r rig) cancel(id ref.ID) {
	r.Do(r.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(r.t.Context(), tx, id, "账号有误") })
}

func (r rig) fine(reference string, yuan money.Amount, terms ledger.HoldTerms) ref.ID {
	id := booktest.NewID()
	terms.Reference, terms.Authority = reference, creditor.Name
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := courtdb.Open(r.t.Context(), tx, id, courtdb.Request{
			Account: r.id, Terms: court.Terms{Kind: court.Fine, Total: yuan * money.Yuan, Creditor: creditor, HoldTerms: terms},
		})
		return err
	})
	return id
}

func (r rig) order(id ref.ID) court.Order {
	return booktest.Get(r.Books, func(tx *db.Tx) (court.Order, error) { return courtdb.Get(r.t.Context(), tx, id) })
}
