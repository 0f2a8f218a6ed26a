package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/discrepancy"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/review"
)

const qian = "4401000003"

// portal returns a world that pays by file, in which Qian has 5,000.00.
func portal(t *testing.T) *world {
	t.Helper()
	w := pooled(t)
	w.Do(w.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(t.Context(), tx, payout.Channel{Code: "portal", Kind: payout.ByFile, Settings: payout.DefaultSettings(payout.ByFile)})
		return err
	})
	w.Bank = w.AddBank(ledger.BankAccount{Number: "3000000001", Kind: ledger.Pooled, Channel: "portal"}, dbtest.Prisoner(qian, "5000", "0"))
	w.balance = w.Bank.OpeningBalance
	return w
}

// export sends a file of Qian's payouts.
func (w *world) export(amounts ...string) (file ref.ID, ids []ref.ID) {
	for _, amount := range amounts {
		ids = append(ids, w.send(qian, amount, wang, ledger.Pending))
	}
	w.Do(w.Clerk, func(tx *db.Tx) (err error) {
		_, file, err = payoutdb.ExportQueue(w.tb.Context(), tx, w.Bank)
		require.NoError(w.tb, err)
		_, err = payoutdb.ExportFile(w.tb.Context(), tx, w.Bank.ID, file)
		return err
	})
	return file, ids
}

func TestOneLineCoversAFile(t *testing.T) {
	t.Parallel()
	w := portal(t)
	_, ids := w.export("100", "50")
	w.book("-150.00", nobody, "批量代发")
	w.clean()
	require.Equal(t, []ledger.State{ledger.Success, ledger.Success}, db.Map(ids, w.state))

	// The bank takes the whole file, and sends back what it could not pay.
	_, ids = w.export("450", "800")
	w.end(ids[0], ledger.Failed)
	w.book("-1250.00", nobody, "批量代发")
	w.statement()
	require.Equal(t, yuan("-450"), w.only(discrepancy.WrongAmount).Amount)
	w.book("450.00", nobody, "批量代发失败退款")
	w.clean()
	require.Equal(t, []ledger.State{ledger.Failed, ledger.Success}, db.Map(ids, w.state))

	_, ids = w.export("7", "8")
	w.end(ids[0], ledger.Failed)
	w.end(ids[1], ledger.Failed)
	w.book("-15.00", nobody, "批量代发")
	w.book("7.00", wang, "退汇")
	w.statement()
	w.book("8.00", wang, "退汇")
	w.clean()
	require.Equal(t, yuan("4050"), w.Account(qian).Book)
}

func TestReportedFailureKeepsAPayoutFromSucceeding(t *testing.T) {
	t.Parallel()
	w := portal(t)
	file, ids := w.export("450", "800")
	result := "参考号,金额,状态\n" + payout.Reference(ids[0]) + ",450.00,失败\n"
	w.Do(w.Clerk, func(tx *db.Tx) error {
		_, err := payoutdb.DownloadFile(t.Context(), tx, file)
		require.NoError(t, err)
		id := dbtest.NewID()
		require.NoError(t, payoutdb.UploadResult(t.Context(), tx, id, file, "result.csv", []byte(result), table.Options{}))
		_, err = payoutdb.ApplyResult(t.Context(), tx, id)
		return err
	})
	w.book("-1250.00", nobody, "批量代发")
	w.statement()
	require.Equal(t, ledger.BankSubmitted, w.state(ids[0]))

	pending := dbtest.Get(w.Books, func(tx *db.Tx) ([]review.Review, error) { return reviewdb.Where(t.Context(), tx, `state = 'pending'`) })
	require.NoError(t, w.approve(pending[0].ID))
	w.book("450.00", nobody, "批量代发失败退款")
	w.clean()
	require.Equal(t, []ledger.State{ledger.Failed, ledger.Success}, db.Map(ids, w.state))
	require.Equal(t, yuan("4200"), w.Account(qian).Book)
}
