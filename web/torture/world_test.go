package torture_test

import (
	"crypto/ed25519"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/jobs/exchangesim"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

const (
	callers    = 8
	prisoners  = 40
	openingFen = 60_000
	billCount  = 4
	billFen    = 100_000_000

	prison     = "示例监狱"
	pool       = "9000000001"
	device     = "DEVICE-1"
	otherPool  = "900000000002" // of the institution to which prisoners are transferred
	canteen    = pool + "-canteen"
	payroll    = pool + "-payroll"
	suspense   = pool + "-suspense"
	fees       = pool + "-fees"
	billsHouse = pool + "-bill_proceeds"
)

func prisoner(i int) string { return fmt.Sprint(3301000000 + i) }

func yuan(fen int64) string {
	if fen < 0 {
		return "-" + yuan(-fen)
	}
	return fmt.Sprintf("%d.%02d", fen/100, fen%100)
}

// world is the site under torture, with its bank and its exchange.
type world struct {
	t        *testing.T
	site     *webtest.Site
	clock    *clock
	program  *program
	servers  [2]server
	network  *network
	bank     *bank
	exchange *exchangesim.Exchange

	till              ed25519.PrivateKey
	clerk, supervisor *staff
	transport         http.RoundTripper

	bulk    bulk
	model   *model
	verdict *verdict
	tally   *tally
	// patience is how long anything is waited for.
	patience time.Duration
	// stalled means that something waited in vain, so that more work would only wait again.
	stalled atomic.Bool
	// working are the callers of the workload, and rescuers counts those that disasters have had.
	working  []*caller
	rescuers uint64
}

func newWorld(t *testing.T, bug plant) *world {
	w := &world{
		t: t, site: webtest.Blank(t), clock: newClock(t), network: newNetwork(), till: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)),
		exchange: exchangesim.New(exchangesim.Options{Repeat: 1, Shuffle: true, Seed: *seed, AnswerAfter: 100 * time.Millisecond}),
		model:    newModel(), verdict: &verdict{broken: map[rule][]string{}}, tally: newTally(), patience: webtest.Patience,
	}
	w.program = build(t, w.site.Env, w.clock, bug)
	w.site.Env["BURSAR_PUBLIC_URL"] = w.listen(w.network.spoil(http.HandlerFunc(w.forward), always))
	w.bank = newBank(t, w.site.Env["FARM_API_KEY"], w.clock)
	w.transport = w.network.transport(t)

	// A second copy of a transfer could get another scripted answer than the first, as no real Farm would give.
	farm := w.listen(w.network.spoil(w.bank.farm, func(r *http.Request) bool { return r.Method == http.MethodGet }))
	exchange := w.listen(w.network.spoil(w.exchange.Handler(), always))
	w.site.MustRun("init", w.site.File("site.yaml", w.siteFile(farm, exchange)))
	w.site.Connect()
	w.site.MustRun("bills", "import", w.site.File("bills.csv", billsFile()), "--holder", "H01")
	w.site.AddUser("clerk", "clerk")
	w.site.AddUser("supervisor", "supervisor")
	w.clerk, w.supervisor = w.newStaff("clerk"), w.newStaff("supervisor")
	w.hireAtArrivals()
	bug.weaken(w)

	for i := range w.servers {
		t.Cleanup(w.servers[i].kill)
		w.start(&w.servers[i])
	}
	return w
}

func (w *world) listen(handler http.Handler) string {
	listening := httptest.NewServer(handler)
	w.t.Cleanup(listening.Close)
	return listening.URL
}

func (w *world) siteFile(farm, exchange string) string {
	var site strings.Builder
	bulkPools, bulkAccounts := w.openBulkPools()
	fmt.Fprintf(&site, `
institutions: [{code: T01, name: %[1]s}, {code: T02, name: 示例第二监狱}]
channels:
  - {code: farm, base_url: %[2]q, request_timeout: 2s, backoff: 50ms, poll_every: 700ms, timeout: 5s, pull_every: 3s,
     calls_per_second: 500, max_compensations: 5}
  - {code: branch, base_url: %[2]q, request_timeout: 2s, backoff: 50ms, poll_every: 700ms, timeout: 5s, pull_every: 5m,
     calls_per_second: 500, max_compensations: 5}
  - {code: portal, kind: file, format: csv,
     columns: [{field: to_account}, {field: to_name}, {field: amount}, {field: memo}, {field: reference}]}
exchanges: [{institution: T01, member: M01, base_url: %[3]q, request_timeout: 2s, poll_every: 300ms, query_after: 1s}]
bank_accounts:
  - {number: %[4]q, institution: T01, bank: SCB, channel: farm, device_code: %[5]s, opening_date: 2020-01-31, opening_balance: %[6]q}
  - {number: %[7]q, institution: T02, bank: SCB, opening_date: 2020-01-31}%[9]s
holders: [{code: H01, institution: T01, name: 示例服装厂, bank_account: %[4]q}]
api_clients: [{id: till, institution: T01, public_key: %[8]q, may: [read, purchases, payouts, bills]}]
settings: {review_over: "60.00", interest: shared}
accounts:
`, prison, farm, exchange, pool, device, yuan(prisoners*openingFen), otherPool, apiclient.PublicKey(w.till), bulkPools)
	for i := range prisoners {
		fmt.Fprintf(&site, "  - {number: %q, name: 示例%d, bank_account: %q, personal: %q, labour: %q}\n",
			prisoner(i), i, pool, yuan(openingFen/3), yuan(openingFen-openingFen/3))
		w.model.credit(prisoner(i), openingFen)
	}
	return site.String() + sonsAccounts() + bulkAccounts
}

const billsHeading = "票据（包）号,子票区间,票据（包）金额(元),出票日期,汇票到期日,能否转让,出票人全称,收款人全称,承兑人全称,票据状态,流通标志\n"

// billsFile has the bills that all callers share. They alone have the holder as their payee.
func billsFile() string {
	file := billsHeading
	issued := time.Now().AddDate(0, 0, -3)
	for i := range billCount {
		file += fmt.Sprintf("5999100000011%s%08d0,1-%d,%s,%s,%s,可再转让,示例贸易有限公司,示例服装厂,示例银行,已收票,可流通\n",
			issued.Format("20060102"), i+1, billFen, yuan(billFen), issued.Format(time.DateOnly), issued.AddDate(0, 0, 175).Format(time.DateOnly))
	}
	return file
}

// patiently waits for a condition, and otherwise records that the system stopped making progress.
func (w *world) patiently(what string, done func() bool) bool {
	for deadline := time.Now().Add(w.patience); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.stalled.Store(true)
			w.verdict.add(progresses, "waited %s for %s", w.patience, what)
			return false
		}
	}
	return true
}

// rows reads the database, once it is up. The workload finds its way by it, as a clerk does by the pages' lists.
func rows[Row any](w *world, sql string, args ...any) (found []Row) {
	return collect(w, pgx.RowToStructByPos[Row], sql, args...)
}

// value returns the first value of a query, or the zero value.
func value[T any](w *world, sql string, args ...any) (first T) {
	if found := collect(w, pgx.RowTo[T], sql, args...); len(found) > 0 {
		return found[0]
	}
	return first
}

func collect[T any](w *world, scan pgx.RowToFunc[T], sql string, args ...any) (found []T) {
	var err error
	if !w.patiently("the database", func() bool {
		result, _ := w.site.DB.Pool.Query(w.t.Context(), sql, args...) // the rows carry the error
		found, err = pgx.CollectRows(result, scan)
		return err == nil
	}) {
		w.t.Errorf("%s: %v", sql, err)
	}
	return found
}

// hex is the SQL for an id as addresses write it.
func hex(column string) string { return "replace(" + column + "::text, '-', '')" }
