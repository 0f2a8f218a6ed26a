package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

func TestAKeyHasOneEffect(t *testing.T) {
	till := apiStart(t)
	till.expect(till.post(purchases, "k", purchaseJSON("1000.01")), 422, "insufficient_funds")

	statuses := make([]int, 12)
	var sending sync.WaitGroup
	for i := range statuses {
		sending.Go(func() { statuses[i] = till.post(purchases, "k", purchaseJSON("650.17")).Status })
	}
	sending.Wait()
	require.ElementsMatch(t, []int{201, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200}, statuses)
	till.expect(till.post(purchases, "k", purchaseJSON("1.00")), 409, "idempotency_conflict")
	till.expect(till.post(purchases, "", purchaseJSON("1.00")), 422, "invalid_idempotency_key")

	order := `{"account":"` + webtest.Zhang + `","amount":"100.00","to_bank":"SCB","to_name":"示例","to_account":"12345678"}`
	till.expect(till.post("/api/v1/payouts", "k", order), 409, "idempotency_conflict")
	first := till.expect(till.post("/api/v1/payouts", "p", order), 201, "")
	require.Equal(t, first.Body, till.expect(till.post("/api/v1/payouts", "p", order), 200, "").Body)
	till.expect(till.post("/api/v1/payouts", "p", strings.Replace(order, "12345678", "87654321", 1)), 409, "idempotency_conflict")

	read, err := till.Transaction(t.Context(), first.ID)
	require.NoError(t, err)
	require.Equal(t, apiclient.Transaction{ID: first.ID, Kind: "payout", Account: webtest.Zhang, Amount: "100.00", State: "pending"}, read)
	require.Equal(t, apiclient.Account{
		Number: webtest.Zhang, Name: "张三", Personal: "0.00", Labour: "249.83", Frozen: "0.00", Book: "249.83", InTransit: "100.00",
	}, till.account())
}

func TestBadRequestsAreNamedAndChangeNothing(t *testing.T) {
	till := apiStart(t)
	with := func(rest string) string { return `{"account":"` + webtest.Zhang + `",` + rest + `}` }
	for _, c := range []struct{ body, code, field string }{
		{with(`"amount":1.5`), "invalid_amount", "amount"},
		{with(`"amount":null`), "invalid_amount", "amount"},
		{with(`"memo":""`), "invalid_amount", "amount"},
		{purchaseJSON("1.001"), "invalid_amount", "amount"},
		{purchaseJSON("-1.00"), "invalid_amount", "amount"},
		{purchaseJSON("0.00"), "invalid_amount", "amount"},
		{purchaseJSON("1e2"), "invalid_amount", "amount"},
		{purchaseJSON("1,000"), "invalid_amount", "amount"},
		{purchaseJSON(strings.Repeat("9", 30)), "invalid_amount", "amount"},
		{with(`"amount":"1.00","amount":"2.00"`), "invalid_json", "amount"},
		{with(`"amount":"1.00","Amount":"2.00"`), "unknown_field", "Amount"},
		{with(`"amount":"1.00","memo":"a\u0000"`), "invalid_text", "memo"},
		{with(`"amount":"1.00","memo":"` + strings.Repeat("长", 501) + `"`), "too_long", "memo"},
		{with(`"amount":"1.00","memo":"` + "\xff" + `"`), "invalid_json", ""},
		{with(`"memo":` + strings.Repeat("[", 50_000)), "invalid_json", ""},
		{`{"account":3301000001,"amount":"1.00"}`, "invalid_field", "account"},
		{`{"amount":"1.00"}`, "required", "account"},
		{purchaseJSON("1.00") + "{}", "invalid_json", ""},
		{purchaseJSON("1.00")[:20], "invalid_json", ""},
		{"null", "invalid_json", ""},
		{"", "invalid_json", ""},
	} {
		require.Equal(t, c.field, till.expect(till.post(purchases, "k", c.body), 422, c.code).Field, c.code)
	}
	for _, stated := range []bool{true, false} {
		request := till.request(http.MethodPost, purchases, "k", purchaseJSON("1.00")+strings.Repeat(" ", 256<<10))
		if !stated {
			request.ContentLength = -1
		}
		till.expect(till.send(request), 413, "body_too_large")
	}
	till.expect(till.get("/api/v1/nothing"), 404, "unknown_route")
	till.expect(till.get(purchases), 405, "method_not_allowed")
	till.expect(till.get("/api/v1/transactions/x"), 404, "not_found")
	till.expect(till.get("/api/v1/accounts/%00%ff"), 422, "invalid_text")
	till.expect(till.get("/api/v1/discrepancies?after=x"), 422, "invalid_cursor")
	require.Equal(t, "1000.00", till.account().Book)
	require.Contains(t, till.site.Visitor().Get("/api/v1/openapi.yaml").Body, "openapi: 3.1.0")
	require.Zero(t, webtest.Value[int](till.site, `select count(*) from sessions`))
}

func TestAListIsFollowedToItsEnd(t *testing.T) {
	till := apiStart(t)
	require.JSONEq(t, `{"items":[],"next":null}`, till.get("/api/v1/discrepancies").Body)
	till.site.Write(access.Clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(t.Context(), tx, webtest.BankAccount)
		require.NoError(t, err)
		findings := make([]discrepancy.Finding, 200)
		for i := range findings {
			findings[i] = discrepancy.Finding{Key: discrepancy.Key{BankAccount: bank.ID, Kind: discrepancy.ChannelConflict, Cause: fmt.Sprint("doubt:", i)}, Amount: -150}
		}
		return discrepancydb.Open(t.Context(), tx, findings...)
	})
	type page struct {
		Items []struct {
			ID, Amount  string
			Transaction *string
		}
		Next *string
	}
	seen := map[string]bool{}
	for next := new("/api/v1/discrepancies"); next != nil; {
		got, err := apiclient.Get[page](t.Context(), till.Client, *next)
		require.NoError(t, err)
		require.Len(t, got.Items, 100)
		for _, item := range got.Items {
			require.Equal(t, "1.50", item.Amount)
			require.Nil(t, item.Transaction)
			seen[item.ID] = true
		}
		next = got.Next
	}
	require.Len(t, seen, 200)
}

func TestTheClientOrdersAPayoutOnce(t *testing.T) {
	till := apiStart(t)
	order := apiclient.Order{Account: webtest.Zhang, Amount: "100.00", Memo: "家用", ToBank: "SCB", ToAccount: "12345678", ToName: "示例"}

	first, err := till.Payout(t.Context(), "home", order)
	require.NoError(t, err)
	require.Equal(t, apiclient.Transaction{ID: first.ID, Kind: "payout", Account: webtest.Zhang, Amount: "100.00", State: "pending"}, first)
	require.Equal(t, "SCB 12345678 示例 家用", webtest.Value[string](till.site, `
		select concat_ws(' ', p.to_bank, p.to_account, p.to_name, t.memo) from payouts p join transactions t using (id)`))

	again, err := till.Payout(t.Context(), "home", order)
	require.NoError(t, err)
	require.Equal(t, first.ID, again.ID)

	order.ToAccount = "unknown"
	_, err = till.Payout(t.Context(), "elsewhere", order)
	var problem *apiclient.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, apiclient.Problem{Status: http.StatusUnprocessableEntity, Code: "invalid_payee", Field: "to_account", Detail: problem.Detail}, *problem)
	require.Equal(t, "100.00", till.account().InTransit)
}
