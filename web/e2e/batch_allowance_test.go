package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/web/webtest"
)

func TestAllowancesGoToPersonalAndAreReversedFromThePage(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.Write(access.Admin, func(tx *db.Tx) error {
		next := tx.Settings
		next.WageReservePercent = 50
		return admindb.SaveSettings(t.Context(), tx, next)
	})
	site.Write(access.Clerk, func(tx *db.Tx) error {
		payroll, err := db.Only(ledgerdb.AccountsWhere(t.Context(), tx, `a.kind = 'payroll'`))
		require.NoError(t, err)
		_, err = ledgerdb.PostOne(t.Context(), tx, ledger.Credit{ID: tx.CallerID("funding"), Kind: ledger.KindReceipt, Account: payroll.ID, Amount: 50 * money.Yuan})
		return err
	})
	balances := func() string {
		return webtest.Value[string](site, `select concat_ws(' ', personal, labour, frozen, (select book from accounts where kind = 'payroll'))
			from accounts where number = '`+webtest.Zhang+`'`)
	}
	approveUntil := func(state string) {
		asked := webtest.Value[ref.ID](site, `select id from reviews where state = 'pending'`)
		site.SignIn(access.Supervisor).Get("/reviews/"+asked.String()).Submit("Approve", nil)
		site.Await("the batch is "+state, func() bool { return webtest.Value[string](site, `select state from batches`) == state })
	}
	require.Equal(t, "60000 40000 0 5000", balances())

	clerk := site.SignIn(access.Clerk)
	file := site.File("allowances.csv", fmt.Sprintf("编号,零花钱\n%s,20.01\n%s,20\n", webtest.Zhang, webtest.Li))
	clerk.Get("/batches/new?kind=allowances").
		Submit("Check the file", webtest.Fields{"title": "示例零花钱", "count": "2", "total": "40.01", "file": file}).
		Follow("Send for review").Submit("Send for review", nil)
	approveUntil("posted")
	require.Equal(t, "62001 40000 0 999", balances(), "nothing is held back from an allowance")

	path := "/batches/" + webtest.Value[ref.ID](site, `select id from batches`).String()
	clerk.Get(path).Follow("Reverse the batch").Submit("Continue", webtest.Fields{"reason": "月份有误"}).Expect("To be reversed", "40.01").
		Submit("Send for review", nil).Expect("The reversal of the batch awaits review.")
	require.Equal(t, "62001 40000 0 999", balances())
	approveUntil("reversed")
	require.Equal(t, "60000 40000 0 5000", balances())
	require.NotContains(t, clerk.Get(path).Expect("Reversed", "月份有误").Body, path+"/reverse")
	site.MustRun("verify")
}
