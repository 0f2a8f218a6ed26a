package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/views/ui"
	"bursar/web/webtest"
)

func TestAMendedFileChargesAgainOnlyWhatIsConfirmed(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk, supervisor := site.SignIn(access.Clerk), site.SignIn(access.Supervisor)
	upload := func(count, total, rows string) *webtest.Page {
		return clerk.Get("/batches/new?kind=charges").Submit("Check the file", webtest.Fields{
			"title": "示例扣款", "count": count, "total": total, "file": site.File("charges.csv", "编号,金额,类别\n"+rows),
		})
	}
	post := func(path string, batches int) {
		clerk.Get(path).Follow("Send for review").Submit("Send for review", nil)
		supervisor.Get(path).Follow("See the request").Submit("Approve", nil).Expect("Approved")
		site.Await("the batch is posted", func() bool {
			return webtest.Value[int](site, `select count(*) from batches where state = 'posted'`) == batches
		})
	}
	charged := func() money.Amount {
		return webtest.Value[money.Amount](site, `select sum(amount)::bigint from transactions where kind = 'purchase'`)
	}
	zhang, li, wang := fmt.Sprint(webtest.Zhang, ",10,食品\n"), fmt.Sprint(webtest.Li, ",20,食品\n"), fmt.Sprint(webtest.Wang, ",4,食品\n")

	post(upload("2", "30", zhang+li).URL.Path, 1)
	mended := upload("3", "34", zhang+li+wang).URL.Path
	first := webtest.Value[string](site, `select min(row_no)::text from batch_lines`)
	clerk.Get(mended+"/confirm?"+ui.TickName+"="+first).Submit("Confirm as due again", webtest.Fields{"reason": "又买了一份"}).Expect("back in the batch")
	post(mended, 2)
	require.Equal(t, (30+10+4)*money.Yuan, charged())
}
