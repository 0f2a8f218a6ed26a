package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

var byCSV = strings.Replace(byFile, "kind: file", "kind: file, format: csv", 1)

func (r movingRig) export() *webtest.Page {
	r.Serve()
	return r.SignIn(access.Clerk).Get("/payout-files/new/"+webtest.BankAccount).Submit("Export these payouts", nil)
}

func TestADebitAfterTheExportStopsTheFirstDownload(t *testing.T) {
	r := movingLoad(t, byCSV)
	paid, other, plain := r.pay(webtest.Zhang, 250), r.pay(webtest.Li, 60), r.pay(webtest.Li, 30)
	file := r.export()
	// A name alone is too little for the matcher.
	byName := func(yuan money.Amount) {
		r.bankShows(farmsim.Movement{Account: webtest.BankAccount, Amount: -yuan * money.Yuan, PartyName: movingPayee.Name})
	}

	byName(250)
	file.Submit("Download the file", nil).Expect("cannot be downloaded yet", paid.Short())
	r.Await("the payout to be stopped", func() bool { return r.stopped(paid) })
	r.SignIn(access.Clerk).Get("/transactions/"+paid.String()).Expect("The bank may have paid this already", "Ask to send it all the same")
	r.settle(paid)

	byName(60)
	file.Submit("Download the file", nil).Expect("cannot be downloaded yet", other.Short())
	r.accept(other)

	original := file.Submit("Download the file", nil)
	require.Regexp(t, `="?P[^_]+_2_90.00.csv`, original.Header.Get("Content-Disposition"))
	require.NotContains(t, original.Body, payout.Reference(paid))
	require.Contains(t, original.Body, payout.Reference(plain))
	_, copied, _ := strings.Cut(file.Submit("Download the file", nil).Body, "\n")
	require.Equal(t, original.Body, copied)
	r.SignIn(access.Clerk).Get(file.URL.Path).Expect("is left out of the file")
	r.MustRun("verify")
}

func TestAStoppedPayoutCanBeCancelledUntilItsFileIsDownloaded(t *testing.T) {
	r := movingLoad(t, byCSV)
	before := book(r.Site, webtest.Zhang)
	repeat, plain := r.pay(webtest.Zhang, 250), r.pay(webtest.Li, 30)
	file, clerk := r.export(), r.SignIn(access.Clerk)
	r.bankShows(farmsim.Movement{Account: webtest.BankAccount, Amount: -250 * money.Yuan, PartyName: movingPayee.Name})
	file.Submit("Download the file", nil).Expect("cannot be downloaded yet", repeat.Short())

	clerk.Get("/payouts/" + plain.String() + "/cancel").Expect("cannot be cancelled")
	clerk.Get("/transactions/"+repeat.String()).Follow("Cancel the payout").
		Submit("Continue", webtest.Fields{"reason": "重复"}).Submit("Cancel the payout", nil).Expect("The payout is cancelled")
	require.Equal(t, before, book(r.Site, webtest.Zhang))
	original := file.Submit("Download the file", nil).Body
	require.NotContains(t, original, payout.Reference(repeat))
	require.NotContains(t, original, "COPY")
	require.Contains(t, original, payout.Reference(plain))
	r.MustRun("verify")
}

func TestAFileLeavesOutAPayoutThatTheStatementSettledBeforeItsDownload(t *testing.T) {
	for name, restored := range map[string]bool{"as it was": false, "restored since": true} {
		t.Run(name, func(t *testing.T) {
			r := movingLoad(t, byCSV)
			paid, plain := r.pay(webtest.Zhang, 250), r.pay(webtest.Li, 30)
			file := r.export()
			r.oldSystemPays(250)
			require.Equal(t, ledger.Success, r.state(paid))
			if restored {
				r.Write(access.Admin, func(tx *db.Tx) error {
					tx.Audit(admindb.AboutRestore, "restore.found", phrase.Literal("示例"))
					return nil
				})
			}
			taken := file.Submit("Download the file", nil).Body
			require.Contains(t, taken, payout.Reference(plain))
			require.Equal(t, restored, strings.Contains(taken, "COPY"))
			require.Equal(t, restored, strings.Contains(taken, payout.Reference(paid)))
		})
	}
}
