package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/web/server"
	"bursar/web/webtest"
)

func TestAClerkPostsChargesRefundsOneAndPaysTheSupplier(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	file := site.File("charges.csv", fmt.Sprintf("编号,金额,类别\n%s,12.50,食品\n404,3,\n%s,abc,\n", webtest.Zhang, webtest.Li))
	clerk := site.Browser(access.Clerk)
	clerk.Go("/batches/new?kind=charges").Fill("Title of the batch", "示例扣款").Fill("Control count", "3").Fill("Control total", "15.50").
		Upload("File", file).Accessible().Screenshot("batch-new").Click("Check the file").
		Expect("2 rows cannot be posted", "There is no account 404.").Screenshot("batch-bad")
	require.False(t, clerk.Offers("Send for review"))
	clerk.Click("Leave out the bad rows").Fill("Reason", "待查").Click("Leave these rows out").
		Click("Send for review").Expect("Left out on purpose: 2 rows").Click("Send for review").Expect("awaits review")
	path := clerk.Path()
	site.SignIn(access.Supervisor).Get(path).Follow("See the request").Submit("Approve", nil)
	clerk.ReloadUntil("Posted in full")

	rejects := site.File("rejects.xlsx", site.SignIn(access.Clerk).Get(path+"/rejects").Body)
	require.Contains(t, site.Run("batch", "read", rejects, "--kind", "charges").Err, "abc", "the rejects are a batch file, with cells as they were typed")

	sale := webtest.Value[ref.ID](site, `select id from transactions where kind = 'purchase'`)
	clerk.Go("/transactions/"+sale.String()).Click("Give a refund").Fill("Amount", "2.50").Fill("Reason", "缺货").
		Click("Continue").Click("Record the refund").Expect("Refund of 2.50 recorded.")
	clerk.Go("/canteen").Expect("Food", "10.00").Screenshot("canteen").Click("Pay a supplier").Fill("Amount", "10").
		Fill("Payee’s name", "示例商贸").Fill("Payee’s bank", "KTB").Fill("Payee’s account", "6200009002").
		Click("Continue").Click("Enter the payout").Expect("Takings by category")
	clerk.Go("/canteen/limits").Expect(webtest.Zhang)

	wages := site.File("wages.csv", "编号,金额\n"+webtest.Li+",100.01\n")
	clerk.Go("/batches/new").Fill("Title of the batch", "示例报酬").Fill("Control count", "1").Fill("Control total", "100.01").Upload("File", wages).
		Click("Check the file").Expect("100.01 is missing").Click("Expect the funding").Fill("Amount", "60").Fill("Payer", "示例劳务").Click("Expect the funding").
		Expect("60.00 is already expected, which leaves 40.01").Click("Expect the funding").Fill("Payer", "示例劳务").Click("Expect the funding").Expect("100.01 is expected")
	path = clerk.Path()
	clerk.Go("/language?to=zh").Go(path).Expect("尚缺 100.01").Screenshot("batch-unfunded-zh")

	chinese := site.SignIn(access.Clerk)
	chinese.Get("/language?to=zh")
	template := site.File("template.xlsx", chinese.Get("/batches/template").Body)
	require.Contains(t, site.Run("batch", "read", template).Err, "No row of the file has an amount.", "only the amounts are left to fill in")
	site.MustRun("verify")
}

func TestACrashWhilePostingLeavesNothingAndTheRestartPostsOnce(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	var asked ref.ID
	site.Write(access.Clerk, func(tx *db.Tx) error {
		b, err := prisonerdb.UploadBatch(ctx, tx, "file", prisonerdb.BatchFile{
			BatchTerms: prisoner.BatchTerms{Kind: prisoner.Charges, Title: "示例"}, Control: prisoner.LineSum{Count: 2, Total: 3 * money.Yuan},
			Data: fmt.Appendf(nil, "编号,金额\n%s,1\n%s,2\n", webtest.Zhang, webtest.Li),
		})
		require.NoError(t, err)
		request, err := prisonerdb.SubmitBatch(ctx, tx, "submit", prisonerdb.SeenBatch{ID: b.ID, Version: b.Version})
		asked = request.ID
		return err
	})
	site.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, asked, "")
		return err
	})

	// This holds the job after it has written transactions and balances, and before the entries.
	gate, err := site.DB.Pool.Begin(ctx)
	require.NoError(t, err)
	defer func() { _ = gate.Rollback(ctx) }()
	_, err = gate.Exec(ctx, `lock table entries in share mode`)
	require.NoError(t, err)
	server := site.ServeProcess()
	site.Await("the job is half done", func() bool {
		return webtest.Value[bool](site, `select exists (select from pg_locks where relation = 'entries'::regclass and not granted
			and database = (select oid from pg_database where datname = current_database()))`)
	})
	server.Kill()
	require.NoError(t, gate.Rollback(ctx))
	const posted = `select count(*) from transactions where batch_id is not null`
	require.Zero(t, webtest.Value[int](site, posted))

	site.Serve()
	site.Await("the batch is posted", func() bool { return webtest.Value[bool](site, `select state = 'posted' from batches`) })
	require.Equal(t, 2, webtest.Value[int](site, posted))
	site.MustRun("verify")
}
