package e2e_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// charged returns a site whose bank has made charges that nothing explains.
func charged(t *testing.T, amounts ...string) *webtest.Site {
	t.Helper()
	site := webtest.Start(t)
	for _, amount := range amounts {
		_, err := site.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: -money.MustParse(amount), Memo: "账户管理费"})
		require.NoError(t, err)
	}
	var file strings.Builder
	require.NoError(t, site.Farm.WriteStatement(&file, webtest.BankAccount))
	site.MustRun("statement", "import", site.File("statement.csv", file.String()), "--bank-account", webtest.BankAccount)
	return site
}

func TestClerkWorksTheQueueThroughReview(t *testing.T) {
	t.Parallel()
	site := charged(t, "5.00")
	clerk, supervisor := site.Browser(access.Clerk), site.Browser(access.Supervisor)

	clerk.Go("/").Expect("Unexplained debit").Go("/reconciliation").Click("Reconcile now").
		Expect("1 discrepancy open", "Differs", "9,995.00").Accessible().Screenshot("reconcile-overview").
		Click(webtest.BankAccount).Expect("Bank reconciliation statement", "Add: debited by the bank", "10,000.00").
		Screenshot("reconcile-run").PDF("reconcile-run")
	paper := clerk.Path()

	clerk.Go("/discrepancies").Screenshot("reconcile-queue").Click("Unexplained debit").Click("Take it").Expect("It is yours now.").
		Click("Add a comment").Fill("Your comment", "Rang the branch <today>").Click("Add a comment").Expect("Rang the branch <today>").
		Click("Attach a document").Upload("Document to attach", site.File("letter.txt", "a yearly charge")).Click("Attach a document").
		Expect("letter.txt", "账户管理费").Screenshot("reconcile-discrepancy")
	item := clerk.Path()
	require.Equal(t, item, clerk.Click("Not explained").Click("See the discrepancy").Path())

	clerk.Click("Book the debit").Fill("House account", "Fees and interest").Fill("Reason", "The bank’s yearly charge").Screenshot("reconcile-remedy").
		Click("Continue").Expect("Fees and interest: -5.00").Screenshot("reconcile-remedy-summary").
		Click("Send for review").Expect("A remedy awaits review.")
	require.False(t, clerk.Click("See the remedy").Expect("Fees and interest: -5.00").Offers("Approve"))
	require.Equal(t, 1, site.Run("reconcile").Status)

	supervisor.Go(clerk.Path()).Click("Approve")
	clerk.Go(item).Expect("Resolved", "The bank’s yearly charge", "Booked as").Go("/reconciliation").ReloadUntil("Reconciles")
	site.MustRun("reconcile")

	clerk.Go("/language?to=zh").Go(paper).Expect("银行存款余额调节表", "这不是最近一次对账").Screenshot("reconcile-run-zh").Go(item).Screenshot("reconcile-discrepancy-zh")
}

func TestQueueIsFilteredSortedAndWorkedManyAtATime(t *testing.T) {
	t.Parallel()
	site := charged(t, "5.00", "900.00", "70.00")
	clerk, supervisor := site.SignIn(access.Clerk), site.SignIn(access.Supervisor)

	require.Regexp(t, `(?s)-900\.00.*-70\.00.*-5\.00`, clerk.Get("/discrepancies?order=largest").Expect("975.00").Text())
	require.NotContains(t, clerk.Get("/discrepancies?order=largest&after=2").Expect("-70.00").Text(), "took 900.00")
	require.NotContains(t, clerk.Get("/discrepancies?at_least=100&order=newest").Expect("-900.00").Text(), "70.00")

	const both = "?id=1.1&id=3.1"
	clerk.Get("/discrepancies/assign"+both).Submit("Assign to someone", nil).Expect("Assigned.")
	require.NotContains(t, clerk.Get("/discrepancies?owner=nobody").Expect("-900.00").Text(), "70.00")
	supervisor.Post("/discrepancies/take?id=1.1", url.Values{"_key": {"take"}}).Expect("is working on discrepancy 1")

	form := clerk.Get("/discrepancies/remedy/charge" + both)
	form.Submit("Continue", webtest.Fields{"reason": "charges"}).Expect("Say which account takes this.")
	form.Submit("Continue", webtest.Fields{"reason": "charges", "account": "404"}).Expect("There is no account 404.")
	form.Submit("Continue", webtest.Fields{"reason": "charges", "house": "fees"}).Submit("Send for review", nil).Expect("Sent for review: 2 remedies.")
	require.Equal(t, 2, webtest.Value[int](site, `select count(*) from reviews where kind = 'remedy' and state = 'pending'`))

	clerk.Get("/discrepancies/remedy/charge?id=2.7").Expect("has changed since you opened it")
	clerk.Get("/discrepancies/remedy/accept?id=2.1").Expect("does not apply")
	require.NotContains(t, site.SignIn(access.Auditor).Get("/discrepancies/2").Expect("900.00").Text(), "Book the debit")
}

func TestReceiptEnteredByHandAwaitsReview(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	clerk.Get("/receipts").Follow("Expect a receipt").
		Submit("Continue", webtest.Fields{"house": webtest.BankAccount + "-payroll", "amount": "800", "payer": "示例实业"}).Submit("Send for review", nil)
	clerk.Get("/receipts").Expect("No receipt matches")

	id := webtest.Value[string](site, `select replace(id::text, '-', '') from reviews`)
	site.SignIn(access.Supervisor).Get("/reviews/"+id).Submit("Approve", nil)
	clerk.Get("/receipts").Expect("800.00").Follow(id[:12]).Follow("Stop expecting it").
		Submit("Send for review", webtest.Fields{"reason": "paid another way"})
	cancelling := webtest.Value[string](site, `select id::text from reviews where state = 'pending'`)
	site.SignIn(access.Supervisor).Get("/reviews/"+cancelling).Submit("Approve", nil)
	clerk.Get("/receipts/"+id).Expect("No longer expected", "paid another way")
}
