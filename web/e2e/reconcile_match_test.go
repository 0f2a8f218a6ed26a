package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// shortReceipt returns a site that expected 800.00 for wages and was credited 3.34 less, with that line's page.
func shortReceipt(t *testing.T) (site *webtest.Site, line string) {
	t.Helper()
	site = webtest.Start(t)
	site.Write(access.Supervisor, func(tx *db.Tx) error {
		payroll, err := ledgerdb.AccountByNumber(t.Context(), tx, webtest.BankAccount+"-payroll")
		require.NoError(t, err)
		_, err = statementdb.ExpectReceipt(t.Context(), tx, ledger.ReceiptTerms{ID: tx.CallerID("wages"), Account: payroll.ID, Amount: 800 * money.Yuan, Payer: "示例实业"})
		return err
	})
	return site, credited(t, site, farmsim.Movement{Amount: money.MustParse("796.66"), PartyName: "示例实业", PartyAccount: "6200000000000900", Memo: "加工费"})
}

// credited imports one more line, and returns its page.
func credited(t *testing.T, site *webtest.Site, movement farmsim.Movement) string {
	t.Helper()
	movement.Account = webtest.BankAccount
	_, err := site.Farm.Book(movement)
	require.NoError(t, err)
	var file strings.Builder
	require.NoError(t, site.Farm.WriteStatement(&file, webtest.BankAccount))
	site.MustRun("statement", "import", site.File("statement.csv", file.String()), "--bank-account", webtest.BankAccount)
	return webtest.Value[string](site, `select '/statement-lines/' || max(id) from statement_lines`)
}

func book(site *webtest.Site, number string) money.Amount {
	return webtest.Value[money.Amount](site, `select book from accounts where number = '`+number+`'`)
}

func TestShortReceiptIsMatchedWithTheDifferenceToFeesAndUndone(t *testing.T) {
	t.Parallel()
	site, line := shortReceipt(t)
	clerk, supervisor := site.Browser(access.Clerk), site.Browser(access.Supervisor)
	payroll, fees := webtest.BankAccount+"-payroll", webtest.BankAccount+"-fees"
	before := book(site, payroll)
	const receiptBox = `[name=records][value^=receipt]`

	clerk.Go("/suspense").Accessible().Screenshot("match-suspense").Go(line).Expect("What the line could be", "Speaks against", "The record is for 800.00.").
		Screenshot("match-waiting").Click("Match the line").Expect("-3.34").Screenshot("match")
	require.NotContains(t, clerk.Do(chromedp.Click(receiptBox)).Text(), "-3.34", "the difference runs")
	clerk.Do(chromedp.Click(receiptBox)).Expect("-3.34").
		Fill("Reason", "The payer’s bank kept a charge").Click("Continue").Expect("differ by 3.34").Screenshot("match-refused").
		Fill("House account", "Fees and interest").Click("Continue").Expect("Fees and interest: -3.34", "The payer’s bank kept a charge").
		Screenshot("match-summary").Click("Send for review").Expect("Awaiting review")
	require.False(t, clerk.Offers("Match the line"))
	supervisor.Go(line).Click("See the request").Click("Approve").Expect("Approved")
	require.Equal(t, before+800*money.Yuan, book(site, payroll))
	require.Equal(t, money.MustParse("-3.34"), book(site, fees))
	site.MustRun("reconcile")

	clerk.Go(line).Expect("Why it is booked so", "Staff decided it: The payer’s bank kept a charge").Screenshot("match-booked").
		Click("Undo the booking").Fill("Reason", "It was another order").Click("Continue").Screenshot("match-undo").Click("Send for review").Expect("Awaiting review")
	supervisor.Go(line).Click("See the request").Click("Approve").Expect("Approved")
	clerk.Go(line).Expect("In suspense", "An earlier booking of this line was undone").Go("/language?to=zh").Go(line).Screenshot("match-waiting-zh").
		Click("勾对该明细").Expect("-3.34").Screenshot("match-zh")
	require.Equal(t, before, book(site, payroll))
	require.Zero(t, book(site, fees))
	site.MustRun("verify")
}

func TestMatchStartsFromARecordWithoutScripts(t *testing.T) {
	t.Parallel()
	site, _ := shortReceipt(t)
	id := webtest.Value[string](site, `select id::text from receipts`)
	form := site.SignIn(access.Clerk).Get("/receipts/"+id).Follow("Find its line").Expect("796.66", "-800.00")
	form.Submit("Continue", webtest.Fields{"reason": "short"}).Expect("Tick at least one line.")
	require.NotContains(t, form.Submit("Search", webtest.Fields{"find_line": "12.00"}).Text(), "796.66")
	form.Submit("Search", webtest.Fields{"find_line": "加工"}).Expect("796.66")
}

func TestCreditIsSplitBetweenLabourAndAHouseAccount(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	line := credited(t, site, farmsim.Movement{Amount: 100 * money.Yuan, PartyName: "示例实业"})
	labour := func() money.Amount {
		return webtest.Value[money.Amount](site, `select labour from accounts where number = '`+webtest.Zhang+`'`)
	}
	before := labour()
	site.SignIn(access.Clerk).Get(line).Follow("Match the line").
		Submit("Add another account", webtest.Fields{"account": webtest.Zhang, "amount": "70", "labour": "true"}).
		Submit("Continue", webtest.Fields{"house_2": "payroll", "reason": "piecework"}).Expect("70.00", "30.00").Submit("Send for review", nil)
	site.SignIn(access.Supervisor).Get(line).Follow("See the request").Submit("Approve", nil).Expect("Approved")
	require.Equal(t, before+70*money.Yuan, labour())
}

func TestBookedLineShowsWhy(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	line := credited(t, site, farmsim.Movement{Amount: 100 * money.Yuan, Memo: webtest.Zhang})
	site.SignIn(access.Clerk).Get(line).Expect("Identifies", "The line carries this prisoner’s whole number.", "Text that a payer typed")
	site.SignIn(access.Clerk).Get(line).Follow("Match again").Expect("李四").
		Submit("Continue", webtest.Fields{"reason": "no guess is ticked"}).Expect("Say which account takes that.")
	require.NotContains(t, site.SignIn(access.Auditor).Get(line).Text(), "Match again")
}

func TestEarlierBookingIsListedUntilChecked(t *testing.T) {
	t.Parallel()
	const title = "Earlier bookings to check"
	site, _ := shortReceipt(t)
	clerk := site.SignIn(access.Clerk)
	require.NotContains(t, clerk.Get("/statements").Text(), title)
	// A line with no stored reasons stands in for one that an earlier release booked.
	id := webtest.Value[string](site, `insert into earlier_lines select id, institution_id, bank_account_id, '{"why": {}}' from statement_lines returning line_id::text`)
	clerk.Get("/").Expect(title)
	clerk.Get("/statements").Expect(title)
	clerk.Get("/statements/earlier").Expect("796.66", "Rightly booked")
	clerk.Get("/statements/earlier/confirm?id="+id).Submit("Take them off the list", webtest.Fields{"reason": "rang the payer"}).Expect("No earlier booking is left to check.")
	clerk.Get("/statement-lines/" + id).Expect("Checked, and rightly booked: rang the payer")
	require.NotContains(t, clerk.Get("/").Text(), title)
}
