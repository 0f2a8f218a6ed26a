package registertest_test

import (
	"testing"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/receiptdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/receipt"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// payWages has the workshop fund 500.00, and pays it to the prisoner with a fifth in reserve.
func payWages(t *testing.T, site *webtest.Site, number string, atBank func(farmsim.Movement), importStatement func()) {
	const wage = 500 * money.Yuan
	payroll := webtest.Value[ledger.AccountID](site, `select id from accounts where kind = 'payroll'`)
	site.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := receiptdb.Expect(t.Context(), tx, receipt.Terms{ID: tx.CallerID("funding"), Account: payroll, Amount: wage, Payer: "示例服装厂"})
		return err
	})
	atBank(farmsim.Movement{Amount: wage, PartyName: "示例服装厂", Memo: "劳动报酬"})
	importStatement()
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, number)
		if err == nil {
			_, err = ledgerdb.PostOne(t.Context(), tx, ledger.Transfer{
				ID: tx.CallerID("wage"), Kind: ledger.KindWage, From: payroll, To: account.ID, Amount: wage, Into: ledger.Into{Labour: wage, Reserve: wage / 5},
			})
		}
		return err
	})
}
