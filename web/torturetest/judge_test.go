package torturetest_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/web/apiclient"
	"bursar/web/webtest"
)

// model is what was asked for and acknowledged, in plain integers. It and the
// judge use none of Bursar's rules, and read the books as any program would.
type model struct {
	*sync.Mutex
	// change is to each account's book balance, payouts apart.
	change       map[string]int64
	acknowledged []string
	payouts      map[string]payout // by the payee's account
	returned     map[string]bool
	endorsements map[string]int64
	imported     int
}

type payout struct {
	id, account string
	fen         int64
}

func newModel() model {
	return model{
		Mutex: new(sync.Mutex), change: map[string]int64{}, payouts: map[string]payout{},
		returned: map[string]bool{}, endorsements: map[string]int64{},
	}
}

func (m *model) moved(id, account string, fen int64) {
	m.Lock()
	defer m.Unlock()
	if m.change[account] += fen; id != "" {
		m.acknowledged = append(m.acknowledged, id)
	}
}

func (m *model) ordered(payee string, p payout) {
	m.Lock()
	defer m.Unlock()
	m.payouts[payee] = p
}

func (m *model) endorsed(id string, fen int64) {
	m.Lock()
	defer m.Unlock()
	m.endorsements[id] = fen
}

// returning reports whether the payment has not been sent back before.
func (m *model) returning(payee string) bool {
	m.Lock()
	defer m.Unlock()
	first := !m.returned[payee]
	m.returned[payee] = true
	return first
}

func (w *world) fen(amount string) int64 {
	fen, err := strconv.ParseInt(strings.Replace(amount, ".", "", 1), 10, 64)
	require.NoError(w.t, err)
	return fen
}

func get[Answer any](w *world, path string) (answer Answer) {
	var err error
	require.True(w.t, patiently(func() bool {
		answer, err = apiclient.Get[Answer](w.t.Context(), w.client(0), path)
		return err == nil || !strings.Contains(err.Error(), "429")
	}))
	require.NoError(w.t, err, path)
	return answer
}

func (w *world) judge() {
	states := w.judgePayouts()
	for i := range prisoners {
		account := get[apiclient.Account](w, "/api/v1/accounts/"+prisoner(i))
		assert.Equal(w.t, openingFen+w.model.change[account.Number], w.fen(account.Book), "every deposit, purchase and payout of %s, once", account.Number)
	}
	assert.Equal(w.t, len(w.model.acknowledged),
		webtest.Value[int](w.Site, `select count(*) from transactions where id = any($1::text[]::uuid[])`, w.model.acknowledged),
		"everything that was acknowledged is still there")
	w.judgeBills()

	var reconciled struct {
		BankAccounts []struct {
			BankBalance string `json:"bank_balance"`
			Difference  string
		} `json:"bank_accounts"`
	}
	require.NoError(w.t, json.Unmarshal([]byte(w.operator.Run("reconcile", "--json").Out), &reconciled))
	assert.EqualValues(w.t, w.Farm.Accounts()[0].Balance, w.fen(reconciled.BankAccounts[0].BankBalance))
	assert.Equal(w.t, "0.00", reconciled.BankAccounts[0].Difference)
	verified := w.operator.Run("verify")
	assert.Zero(w.t, verified.Status, verified.Out)

	w.t.Logf("%d operations, %d kills; %d payments by the bank; payouts by state: %v; open discrepancies: %s", w.made.Load(), *kills,
		len(w.Farm.Payments()), states, webtest.Value[string](w.Site,
			`select coalesce(json_object_agg(kind, n)::text, '') from (select kind, count(*) n from discrepancies where closed_at is null group by 1) k`))
	assert.Positive(w.t, states["success"], "the run paid something")
}

// judgePayouts holds each payout against the bank's own ledger, and adds it to the model.
func (w *world) judgePayouts() (states map[string]int) {
	paid, states := map[string]int{}, map[string]int{}
	for _, payment := range w.Farm.Payments() {
		paid[payment.PartyAccount]++
		assert.EqualValues(w.t, -w.model.payouts[payment.PartyAccount].fen, payment.Amount, "the bank paid only what was ordered")
	}
	for payee, p := range w.model.payouts {
		state := get[apiclient.Transaction](w, "/api/v1/transactions/"+p.id).State
		states[state]++
		givenBack := state == "failed" || state == "reversed"
		switch {
		case paid[payee] > 1:
			w.t.Errorf("payout %s was paid %d times", p.id, paid[payee])
		case paid[payee] == 0:
			assert.NotContains(w.t, []string{"success", "reversed"}, state, "payout %s was never paid", p.id)
		case w.model.returned[payee]:
			assert.True(w.t, givenBack, "payout %s came back, and is %s", p.id, state)
		default:
			assert.Equal(w.t, "success", state, "the money of payout %s left", p.id)
		}
		if !givenBack {
			w.model.change[p.account] -= p.fen
		}
	}
	return states
}

func (w *world) judgeBills() {
	left := int64(billCount * billFen)
	for id, fen := range w.model.endorsements {
		if get[apiclient.Transaction](w, "/api/v1/bill-businesses/"+id).State == "done" {
			left -= fen
		}
	}
	for next := "/api/v1/bills?holder=H01"; next != ""; {
		page := get[struct {
			Items []piece
			Next  string
		}](w, next)
		for _, piece := range page.Items {
			assert.Equal(w.t, piece.Amount, piece.Available, "no lock is left on piece %s", piece.ID)
			left -= w.fen(piece.Amount)
		}
		next = page.Next
	}
	assert.Zero(w.t, left, "the bills in stock are what was not endorsed away")
}
