package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/web/webtest"
)

func TestAPrisonerLeavesWithCashFromACountedBox(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Zhang)
		require.NoError(t, err)
		box, travel := ledgerdb.HouseAt{Bank: account.BankAccount, Kind: ledger.CashBox}, ledgerdb.HouseAt{Bank: account.BankAccount, Kind: ledger.Travel}
		houses, err := ledgerdb.OpenHouses(t.Context(), tx, []ledgerdb.HouseAt{box, travel})
		require.NoError(t, err)
		_, err = ledgerdb.Post(t.Context(), tx,
			ledger.Debit{ID: tx.CallerID("float"), Kind: ledger.KindFloat, Account: houses[box], Amount: 1500 * money.Yuan},
			ledger.Credit{ID: tx.CallerID("travel"), Kind: ledger.KindReceipt, Account: houses[travel], Amount: 1500 * money.Yuan})
		return err
	})
	clerk := site.SignIn(access.Clerk)
	form := clerk.Get("/accounts/" + webtest.Zhang + "/settle/release")
	form.Submit("Continue", webtest.Fields{"reference": "示例释字第9号", "cash": "1000", "travel": "120"}).
		Expect("Of that, in cash", "from the institution’s money").Submit("Send for review", nil)
	approveOnly(site)

	clerk.Get("/accounts/"+webtest.Zhang+"/settlement").Expect("Cash received by", "1,120.00")
	again := clerk.Get("/accounts/" + webtest.Zhang + "/settlement").Follow("Pay out what is left")
	again.Submit("Continue", nil).Expect("Of that, in cash", "120.00, in cash", "takes the place of 1,120.00")
	require.NotContains(t, again.Submit("Continue", webtest.Fields{"cash": "", "not_handed": "on", "to_name": "张三", "to_bank": "SCB", "to_account": "9100000001"}).
		Expect("120.00, in cash").Text(), "Of that, in cash")
	clerk.Get("/accounts/"+webtest.Zhang+"/settle/remainder?keep=1").Submit("Continue", webtest.Fields{"not_handed": "on"}).Expect("Kept until it is claimed", "120.00, in cash")
	site.Browser(access.Clerk).Go("/papers/cash-book").Expect("Cash that awaits a signature", "Cash drawn from the bank").Accessible()
	clerk.Get("/papers/cash-book").Follow("Hand over the cash").Submit("Continue", webtest.Fields{"signed": "on"}).
		Submit("Record the handover", nil).Expect("Handed over at")
	clerk.Get("/accounts/" + webtest.Zhang + "/hand-over").Expect("Do not pay it again")
	require.Zero(t, bookOf(site, webtest.Zhang))

	clerk.Get("/papers/cash-book").Follow("Count the cash box").Submit("Continue", webtest.Fields{"counted": "370"}).
		Submit("Record the count", nil).Expect("Cash count differs", "10.00 less", "Book the count")
	site.MustRun("verify")
}
