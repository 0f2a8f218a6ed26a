package e2e_test

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const (
	device  = "DEVICE-1"
	amount  = 700 * money.Yuan // all of Zhang's personal money and some of his labour money
	opening = 1000 * money.Yuan
)

var payoutPayee = payout.Payee{Bank: "KTB", Account: "6200000000000009", Name: "张母"}

// payoutRig is a site on which payouts up to 5,000.00 need no review.
type payoutRig struct {
	*webtest.Site
	t *testing.T
	// payer makes the usual payout, to payee. Calls to Farm before the one at firstCall are not counted.
	payer     string
	payee     payout.Payee
	firstCall int
}

// payoutSiteFile is the usual site with some channel settings, each as "name: value".
func payoutSiteFile(settings ...string) string {
	lines := strings.Split(webtest.SiteFile, "\n")
	for _, setting := range settings {
		name, _, _ := strings.Cut(setting, ":")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "    "+name+":") })
		lines = slices.Insert(lines, slices.Index(lines, "  - code: farm")+1, "    "+setting)
	}
	return strings.Join(lines, "\n") + "\nsettings:\n  review_over: \"5000.00\"\n"
}

func payoutLoad(t *testing.T, file string) payoutRig {
	t.Parallel()
	return payoutRig{Site: webtest.NewFrom(t, file), t: t, payer: webtest.Zhang, payee: payoutPayee}
}

func payoutStart(t *testing.T, settings ...string) payoutRig {
	r := payoutLoad(t, payoutSiteFile(settings...))
	r.Serve()
	return r
}

func (r payoutRig) try(role access.Role, work func(*db.Tx) error) error {
	institution := webtest.Value[access.InstitutionID](r.Site, `select min(id) from institutions`)
	return r.DB.Write(r.t.Context(), access.Staff(institution, string(role), role), work)
}

func (r payoutRig) order(key, number string, request payoutdb.Request) (id ref.ID, err error) {
	err = r.try(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.AccountByNumber(r.t.Context(), tx, number)
		if err != nil {
			return err
		}
		id = tx.CallerID(key)
		request.ID, request.Account, request.Payee = id, account.ID, r.payee
		_, _, err = payoutdb.Create(r.t.Context(), tx, request)
		return err
	})
	return id, err
}

func (r payoutRig) payFrom(number string, amount money.Amount) ref.ID {
	r.t.Helper()
	id, err := r.order(rand.Text(), number, payoutdb.Request{Amount: amount})
	require.NoError(r.t, err)
	return id
}

// pay orders the usual payout, which meets the faults.
func (r payoutRig) pay(faults ...farmsim.Fault) ref.ID {
	r.t.Helper()
	r.Farm.Script(faults...)
	return r.payFrom(r.payer, amount)
}

func (r payoutRig) get(id ref.ID) (p payout.Payout) {
	r.t.Helper()
	r.Write(access.Auditor, func(tx *db.Tx) (err error) {
		p, err = payoutdb.Get(r.t.Context(), tx, id)
		return err
	})
	return p
}

func (r payoutRig) await(id ref.ID, state ledger.State) payout.Payout {
	r.t.Helper()
	r.Await("the payout to be "+string(state), func() bool { return r.get(id).State == state })
	return r.get(id)
}

// settle waits until Bursar has nothing more to ask Farm, so that what has not
// happened by then never will.
func (r payoutRig) settle(id ref.ID) payout.Payout {
	r.t.Helper()
	r.Await("the payout to be taken up", func() bool { p := r.get(id); return len(p.Attempts) > 0 || p.Dead() })
	r.idle()
	return r.get(id)
}

func (r payoutRig) idle() {
	r.t.Helper()
	r.Await("the last call to Farm", func() bool {
		return !webtest.Value[bool](r.Site, `select exists (select from farm_tasks where due_at is not null)`)
	})
}

func (r payoutRig) balances(number string) (balances ledger.Balances) {
	r.t.Helper()
	r.Write(access.Auditor, func(tx *db.Tx) error {
		account, err := ledgerdb.AccountByNumber(r.t.Context(), tx, number)
		balances = account.Balances
		return err
	})
	return balances
}

// requireMoney checks where the usual payout's money is in each state.
func (r payoutRig) requireMoney(state ledger.State) {
	r.t.Helper()
	want := ledger.Balances{Labour: opening - amount, Book: opening - amount}
	if state.InTransit() {
		want.InTransit = amount
	} else if state == ledger.Failed {
		want = ledger.Balances{Personal: 600 * money.Yuan, Labour: 400 * money.Yuan, Book: opening}
	}
	require.Equal(r.t, want, r.balances(r.payer))
}

// doubts returns the kinds of the open discrepancies about a payout.
func (r payoutRig) doubts(id ref.ID) []string {
	return webtest.Value[[]string](r.Site,
		`select coalesce(array_agg(kind order by kind), '{}') from discrepancies where transaction_id = $1 and closed_at is null`, id)
}

func (r payoutRig) posts(taskType payout.TaskType) []farmsim.Call {
	return slices.DeleteFunc(r.Farm.Calls()[r.firstCall:], func(call farmsim.Call) bool {
		return call.Method != http.MethodPost || call.Type != string(taskType)
	})
}

// keys returns the different keys under which transfers were sent.
func (r payoutRig) keys() []string {
	var keys []string
	for _, call := range r.posts(payout.Transfer) {
		if !slices.Contains(keys, call.Key) {
			keys = append(keys, call.Key)
		}
	}
	return keys
}

func (r payoutRig) paused() bool {
	return webtest.Value[bool](r.Site, `select exists (select from farm_pauses)`)
}

func (r payoutRig) callBack(body string) int {
	r.t.Helper()
	response, err := http.Post(r.URL+payout.CallbackPath(r.DB.Keys, "farm"), "application/json", strings.NewReader(body))
	require.NoError(r.t, err)
	require.NoError(r.t, response.Body.Close())
	return response.StatusCode
}
