package torturetest_test

import (
	"crypto/ed25519"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/jobs/exchangesim"
	"bursar/jobs/farmsim"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

var (
	seed       = flag.Uint64("seed", 1, "of the workload and the faults")
	operations = flag.Int64("operations", 0, "how many to make")
	kills      = flag.Int64("kills", 4, "how many times a server is killed; the database crashes with every fourth")
)

const (
	callers     = 8
	prisoners   = 40
	openingFen  = 300_000
	bankAccount = "9000000001"
	device      = "DEVICE-1"
	billFen     = 100_000_000
	billCount   = 4
)

func prisoner(i int) string { return fmt.Sprint(3301000000 + i) }

func yuan(fen int64) string { return fmt.Sprintf("%d.%02d", fen/100, fen%100) }

// world is the site under torture, with the bank and the exchange.
type world struct {
	*webtest.Site
	t       *testing.T
	key     ed25519.PrivateKey
	servers [2]*webtest.Process
	urls    [2]string
	model   model
	made    atomic.Int64
	// importing lets one import run at a time, as one clerk would.
	importing sync.Mutex
	// operator runs commands, in surroundings that no restart changes.
	operator *webtest.Site
}

func newWorld(t *testing.T) *world {
	w := &world{Site: webtest.Blank(t), t: t, key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), model: newModel()}
	w.Farm = farmsim.New(farmsim.Options{APIKey: w.Env["FARM_API_KEY"], Seed: *seed, Delay: 5 * time.Millisecond})
	w.Farm.Open(farmsim.Account{Number: bankAccount, Bank: "SCB", Device: device, Balance: prisoners * openingFen})
	farm := httptest.NewServer(w.Farm)
	exchange := httptest.NewServer(exchangesim.New(exchangesim.Options{Repeat: 1, Shuffle: true, Seed: *seed}).Handler())
	t.Cleanup(func() { w.Farm.Close(); farm.Close(); exchange.Close() })

	var site, bills strings.Builder
	fmt.Fprintf(&site, `
institutions: [{code: T01, name: 示例监狱}]
channels:
  - {code: farm, base_url: %q, request_timeout: 2s, backoff: 50ms, poll_every: 100ms, timeout: 5s, pull_every: 2s, calls_per_second: 500}
exchanges: [{institution: T01, member: M01, base_url: %q, poll_every: 200ms, query_after: 1s}]
bank_accounts: [{number: %q, bank: SCB, channel: farm, device_code: %s, opening_date: 2020-01-31, opening_balance: %q}]
holders: [{code: H01, name: 示例服装厂, bank_account: %q}]
api_clients: [{id: till, public_key: %q, may: [read, purchases, payouts, bills]}]
settings: {review_over: "60.00"}
accounts:
`, farm.URL, exchange.URL, bankAccount, device, yuan(prisoners*openingFen), bankAccount, apiclient.PublicKey(w.key))
	for i := range prisoners {
		fmt.Fprintf(&site, "  - {number: %q, name: 示例%d, bank_account: %q, personal: %q, labour: %q}\n",
			prisoner(i), i, bankAccount, yuan(openingFen/3), yuan(openingFen-openingFen/3))
	}
	bills.WriteString("票据（包）号,子票区间,票据（包）金额(元),出票日期,汇票到期日,能否转让,出票人全称,收款人全称,承兑人全称,票据状态,流通标志\n")
	issued := time.Now().AddDate(0, 0, -3)
	for i := range billCount {
		fmt.Fprintf(&bills, "5999100000011%s%08d0,1-%d,%s,%s,%s,可再转让,示例贸易有限公司,示例服装厂,示例银行,已收票,可流通\n",
			issued.Format("20060102"), i+1, billFen, yuan(billFen), issued.Format(time.DateOnly), issued.AddDate(0, 4, 0).Format(time.DateOnly))
	}
	w.MustRun("init", w.File("site.yaml", site.String()))
	w.Connect()
	w.MustRun("bills", "import", w.File("bills.csv", bills.String()), "--holder", "H01")
	w.operator = webtest.Blank(t)
	w.operator.Env = maps.Clone(w.Env)
	for i := range w.servers {
		w.servers[i] = w.ServeProcess()
		w.urls[i] = w.servers[i].URL
	}
	return w
}

func TestTorture(t *testing.T) {
	if *operations == 0 {
		t.Skip(`run it with "make torture"`)
	}
	t.Logf("seed %d: run it again with -seed=%[1]d -operations=%d -kills=%d", *seed, *operations, *kills)
	w := newWorld(t)

	var working sync.WaitGroup
	// allowed holds the callers back, so that the kills are spread over the work.
	var allowed atomic.Int64
	for i := range uint64(callers) {
		c := &caller{world: w, Rand: rand.New(rand.NewPCG(*seed, i)), name: fmt.Sprint("c", i)}
		working.Go(func() {
			for !t.Failed() && w.made.Load() < *operations {
				if w.made.Load() >= allowed.Load() {
					pause()
					continue
				}
				w.made.Add(1)
				c.act()
			}
		})
	}
	defer working.Wait()
	defer allowed.Store(*operations)

	chaos, step := rand.New(rand.NewPCG(*seed, callers)), *operations/(*kills+1)
	for kill := range *kills {
		allowed.Store((kill + 2) * step)
		w.Await("the work goes on", func() bool { return t.Failed() || w.made.Load() >= (kill+1)*step })
		w.disturb(chaos, kill)
	}
	allowed.Store(*operations)
	working.Wait()
	require.False(t, t.Failed())

	w.calm()
	w.judge()
}

func pause() { <-time.After(20 * time.Millisecond) }

// disturb kills a server, and with it may crash the database or lock the device.
func (w *world) disturb(chaos *rand.Rand, kill int64) {
	victim := chaos.IntN(len(w.servers))
	w.servers[victim].Kill()
	w.Farm.SetLocked(device, chaos.IntN(8) == 0)
	w.Farm.Release()
	if kill%4 == 1 {
		w.crashDatabase()
	}
	if kill == *kills/2 {
		w.closeDay()
	}
	w.Env["BURSAR_LISTEN"] = strings.TrimPrefix(w.urls[victim], "http://")
	w.servers[victim] = w.ServeProcess()
}
