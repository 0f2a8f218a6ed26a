package farm_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/jobs/farm"
	"bursar/jobs/farmsim"
)

const (
	apiKey   = "example-api-key"
	callback = "http://127.0.0.1/callbacks/farm/secret-part"
)

var transfer = payout.Order{
	Type: payout.Transfer, Key: "k.1", Device: "D1", Bank: "KTB", Account: "1000000001",
	ToBank: "SCB", ToAccount: "6200000001", Amount: 5017,
}

func clientOf(t *testing.T, handler http.Handler) farm.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return farm.New(server.URL+"/", apiKey, callback, time.Minute)
}

func simulated(t *testing.T) (farm.Client, *farmsim.Farm) {
	sim := farmsim.New(farmsim.Options{APIKey: apiKey, Details: true})
	t.Cleanup(sim.Close)
	sim.Open(farmsim.Account{Number: transfer.Account, Bank: transfer.Bank, Device: transfer.Device, Balance: 1000 * money.Yuan})
	return clientOf(t, sim), sim
}

func answering(t *testing.T, status int, body string) farm.Client {
	return clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

func finish(t *testing.T, client farm.Client, order payout.Order) (task payout.Task) {
	t.Helper()
	receipt := client.Submit(t.Context(), order, false)
	require.NotNil(t, receipt.Answer.Task, receipt.Body)
	require.Eventually(t, func() bool {
		task = *client.Task(t.Context(), receipt.Answer.Task.ID).Answer.Task
		return task.Ended()
	}, time.Minute, time.Millisecond)
	return task
}

func TestEveryTaskAndLookUp(t *testing.T) {
	client, sim := simulated(t)
	sim.Script(farmsim.Deferred)
	paid := finish(t, client, transfer)
	assert.Equal(t, payout.Verdict{Outcome: payout.Moved, Verify: true}, payout.Gate(transfer, "CNY", paid))
	assert.Equal(t, paid, *client.TaskByKey(t.Context(), transfer.Key).Answer.Task)
	assert.Equal(t, paid, *client.Submit(t.Context(), transfer, false).Answer.Task, "a replay")
	require.Len(t, sim.Payments(), 1)

	verified := finish(t, client, payout.Verification(transfer, paid.Transfer, time.Now()))
	assert.True(t, payout.Confirms(transfer, "CNY", verified))

	assert.Contains(t, payout.Gate(transfer, "THB", paid).Doubt.String(), "a payment in CNY")
	assert.False(t, payout.Confirms(transfer, "THB", verified))
	assert.Equal(t, sim.Payments()[0].Fingerprint, verified.Transfer.Fingerprint)

	read := payout.Order{Type: payout.Balance, Device: transfer.Device, Bank: transfer.Bank, Account: transfer.Account}
	assert.Equal(t, []payout.Reading{{Account: transfer.Account, Balance: new(money.MustParse("949.83"))}}, finish(t, client, read).Balance.Readings)

	for range 59 {
		_, err := sim.Book(farmsim.Movement{Account: transfer.Account, Amount: money.Yuan})
		require.NoError(t, err)
	}
	read.Type, read.Recovery = payout.Pull, true
	assert.Len(t, finish(t, client, read).Pull.Lines, payout.WindowLines)
	read.Recovery, read.Paging = false, &payout.Paging{RequireDescriptions: true}
	read.Paging.Cursor = finish(t, client, read).Pull.NextPage
	last := finish(t, client, read).Pull
	require.Len(t, last.Lines, 10)
	assert.Equal(t, -transfer.Amount, last.Lines[9].Amount)
	assert.Nil(t, last.NextPage)
}

func TestSpoiltAnswersAreNoAnswers(t *testing.T) {
	client, sim := simulated(t)
	for _, spoil := range []farmsim.Fault{farmsim.Redirect, farmsim.DropAnswer, farmsim.HTML, farmsim.CutOff, farmsim.Huge, farmsim.Nulls} {
		sim.Script(spoil)
		before := len(sim.Calls())
		exchange := client.Submit(t.Context(), transfer, false)
		reply, _ := exchange.Answer.Interpret(payout.Send, true)
		assert.Equal(t, payout.Unanswered, reply, spoil)
		assert.Less(t, len(exchange.Body), 70<<10)
		assert.Len(t, sim.Calls(), before+1, "%s: one call, not repeated or redirected", spoil)
	}
}

func TestOddTransferResults(t *testing.T) {
	for body, want := range map[string]payout.Outcome{
		`"state":"failed","result":{"money_moved":true,"slip":"x","verification":[]}`:      payout.Moved,
		`"state":"succeeded","result":{"money_moved":true,"amount":50.17},"created_at":0`:  payout.Moved,
		`"state":"failed","error":null,"result":{"error":"review_mismatch"}`:               payout.Unmoved,
		`"state":"failed","error":"enqueue_failed","result":null`:                          payout.Unmoved,
		`"state":"failed","error":"review_mismatch","result":{"money_moved":"true"}`:       payout.Unknown,
		`"state":"failed","error":"review_mismatch","result":{"needs_reconciliation":1}`:   payout.Unknown,
		`"state":"failed","error":"review_mismatch","result":"money_moved"`:                payout.Unknown,
		`"state":"failed","error":{"money_moved":true},"result":{"error":"device_locked"}`: payout.Unknown,
		`"state":"succeeded","result":{},"created_at":1e999999999`:                         payout.Unknown,
	} {
		task := answering(t, http.StatusOK, `{"task_id":"t","type":"transfer",`+body+`}`).Task(t.Context(), "t").Answer.Task
		require.NotNil(t, task, body)
		assert.Equal(t, want, payout.Gate(transfer, "CNY", *task).Outcome, body)
	}
	twice := answering(t, http.StatusOK, `{"task_id":"t","state":"failed","error":"review_mismatch","result":{"money_moved":true,"money_moved":false}}`)
	assert.Nil(t, twice.Task(t.Context(), "t").Answer.Task)
	other := answering(t, http.StatusOK, `{"task_id":"other","state":"failed","error":"enqueue_failed"}`)
	assert.Nil(t, other.Task(t.Context(), "t").Answer.Task)
}

func TestAPullIsTakenWholeOrNotAtAll(t *testing.T) {
	const sound = `{"amount":"1,050.17","direction":"withdraw","booked_at":"2026-08-12T10:00:00+07:00","fingerprint":"a"}`
	pull := func(result string) payout.Task {
		body := `{"task_id":"t","type":"transaction_pull","state":"succeeded","result":{` + result + `}}`
		return *answering(t, http.StatusOK, body).Task(t.Context(), "t").Answer.Task
	}
	task := pull(`"transactions":[` + sound + `],"new_transactions":[],"expand_partial":true`)
	require.True(t, task.UsableLines())
	assert.Equal(t, money.MustParse("-1050.17"), task.Pull.Lines[0].Amount)
	for _, result := range []string{
		`"transactions":[` + sound + `],"tx_store_incomplete":true`,
		`"transactions":[` + sound + `],"list_partial":true`,
		`"transactions":[` + sound + `],"fetched_count":2`,
		`"transactions":[` + sound + `,` + sound + `]`,
		`"transactions":[` + strings.Replace(sound, "withdraw", "sideways", 1) + `]`,
		`"transactions":[` + strings.Replace(sound, "1,050.17", "1.005", 1) + `]`,
		`"transactions":[` + strings.Replace(sound, "+07:00", "", 1) + `]`,
		`"transactions":[` + sound + `],"status":"failed"`,
		`"transactions":[null]`,
		`"transactions":null`,
	} {
		assert.False(t, pull(result).UsableLines(), result)
	}
}

func TestEvidenceHoldsNoSecret(t *testing.T) {
	client := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprintf(w, `{"detail":[{"loc":["body","amount"],"msg":%q,"input":%s}]}`, r.Header.Get("Authorization"), body)
	}))
	exchange := client.Submit(t.Context(), transfer, true)
	printed := fmt.Sprintf("%+v %+v", exchange, client)
	assert.NotContains(t, printed, apiKey)
	assert.NotContains(t, printed, "secret-part")
	reply, _ := exchange.Answer.Interpret(payout.Send, true)
	assert.Equal(t, payout.CallbackDoubted, reply, "an echo of callback_url does not blame it")
}

func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`{"task_id":"t","type":"transfer","state":"failed","result":{"money_moved":null,"slip":{}},"error":"a\u0000"}`))
	f.Add([]byte(`{"task":{"task_id":"t","type":"transaction_pull","state":"succeeded","result":{"transactions":[{}]}}}`))
	f.Add([]byte("\xff\x00<html>"))
	var next atomic.Pointer[[]byte]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(*next.Load()) }))
	f.Cleanup(server.Close)
	f.Fuzz(func(t *testing.T, body []byte) {
		next.Store(&body)
		exchange := farm.New(server.URL, apiKey, callback, time.Minute).TaskByKey(t.Context(), "k")
		stored := exchange.Body
		if task := exchange.Answer.Task; task != nil {
			stored += payout.Gate(transfer, "CNY", *task).Doubt.String()
		}
		assert.True(t, utf8.ValidString(stored) && !strings.Contains(stored, "\x00"), "the database would refuse %q", stored)
	})
}
