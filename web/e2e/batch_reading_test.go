package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestAClerkAnswersWhatAWorkbookLeavesOpenAndTheColumnIsRemembered(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]string{"编号", "本月所得"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]string{webtest.Zhang, "12.50"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A3", &[]string{webtest.Li, "7.00"}))
	require.NoError(t, book.SetRowVisible("Sheet1", 3, false))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)

	clerk := site.Browser(access.Clerk)
	clerk.Go("/batches/new?kind=charges").Fill("Title of the batch", "示例扣款").Fill("Control count", "1").Fill("Control total", "12.50").
		Upload("File", site.File("charges.xlsx", saved.String())).Click("Check the file").
		Expect("How to read charges.xlsx", "hidden").Accessible().Screenshot("list-question").
		Fill("Hidden rows", "Leave the hidden rows out").Click("Read the file this way").Expect("No column of the file", "Nothing has been taken")
	require.Zero(t, webtest.Value[int](site, `select count(*) from batches`))
	clerk.Fill("Amount", "本月所得").Click("Read the file this way").
		Expect("Nothing is posted yet.", "本月所得", "Passed over").Accessible().Screenshot("list-read").
		Click("Send for review").Click("Send for review").Expect("awaits review")
	require.False(t, clerk.Offers("Read it another way"))
	site.SignIn(access.Supervisor).Get(clerk.Path()).Follow("See the request").Expect("本月所得", "Passed over")

	next := webtest.Fields{"title": "示例", "count": "1", "total": "3", "file": site.File("next.csv", "本月所得,编号\n3.00,"+webtest.Li+"\n")}
	site.SignIn(access.Clerk).Get("/batches/new?kind=charges").Submit("Check the file", next).Expect("Nothing is posted yet.", "本月所得")
	site.SignIn(access.Clerk).Get("/batches/new?kind=wages").Submit("Check the file", next).Expect("How to read next.csv")
}

func TestReadingADraftAnotherWayReplacesItUntilTheFileExpires(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	asked := clerk.Get("/batches/new?kind=charges").Submit("Check the file", webtest.Fields{
		"title": "示例", "count": "1", "total": "2", "file": site.File("two.csv", "编号,金额,折后\n"+webtest.Li+",3.00,2.00\n"),
	}).Follow("Read it another way")
	draft := asked.Submit("Read the file this way", webtest.Fields{"column_amount": "折后"}).Expect("折后", "Send for review")
	require.Equal(t, []string{"discarded", "draft"}, webtest.Value[[]string](site, `select array_agg(state order by no) from batches`))
	require.Equal(t, http.StatusNotFound, clerk.Get(asked.URL.Path).Status, "one file makes one live draft")

	require.NoError(t, admindb.PruneUploads(t.Context(), site.DB.At(site.DB.Clock().AddDate(0, 0, admindb.UploadKeptDays+1))))
	require.Zero(t, webtest.Value[int](site, `select count(data) from list_uploads`))
	require.NotContains(t, clerk.Get(draft.URL.Path).Expect("折后").Text(), "Read it another way")
}

func TestNetPayAloneIsNotSettledByPressingTheButton(t *testing.T) {
	t.Parallel()
	const button, question = "Read the file this way", "whether the release reserve has been taken"
	for column, want := range map[string]string{"column_amount": "Reserved for release 30.00", "column_net": "Reserved for release 0.00"} {
		site := webtest.Start(t)
		site.Write(access.Admin, func(tx *db.Tx) error {
			next := tx.Settings
			next.WageReservePercent = 30
			return admindb.SaveSettings(t.Context(), tx, next)
		})
		site.SignIn(access.Clerk).Get("/batches/new?kind=wages").
			Submit("Check the file", webtest.Fields{"title": "示例", "count": "1", "total": "100", "file": site.File("net.csv", "代号,实发\n"+webtest.Li+",100\n")}).
			Submit(button, webtest.Fields{"column_number": "代号"}).Expect(question).
			Submit(button, nil).Expect(question).
			Submit(button, webtest.Fields{column: "实发"}).Expect(want)
	}
}
