package torture_test

import (
	"fmt"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"bursar/web/webtest"
)

// Bulk work has pools of its own, so that the model knows each account that it closes or gives a share.
const (
	leaversPool  = "9000000003" // each of its prisoners is used once, by one caller
	saversPool   = "9000000004" // its prisoners order goods and earn interest
	arrivalsPool = "900000000005"

	savers = 7
	// leaversADeck is how many a caller's deck uses up.
	leaversADeck = 8
)

// bulk is what the callers share of bulk work.
type bulk struct {
	// The staff of the institution at which groups arrive.
	clerk, supervisor *staff

	mu      sync.Mutex
	leavers []purse
	groups  []*group
	orders  int

	// saving is held by whoever posts an order to the savers, and sharing by whoever shares their interest.
	saving        sync.RWMutex
	sharing       sync.Mutex
	sharedThrough string

	box       sync.Mutex
	boxFilled sync.Once
}

// ownBulk is the bulk work that one caller has yet to follow up.
type ownBulk struct {
	lists     []string
	paidLists []*payoutList
	standing  []standingOrder
	groups    []*group
	unclaimed []purse
}

func saver(i int) string { return fmt.Sprint(3302000000 + i) }

func (p purse) book() int64 { return p.personal + p.labour + p.frozen }

// openBulkPools opens them at the bank and in the model, and returns their lines of the site file.
func (w *world) openBulkPools() (bankAccounts, accounts string) {
	var lines strings.Builder
	totals := map[string]int64{}
	open := func(bank string, p purse) {
		fmt.Fprintf(&lines, "  - {number: %[1]q, name: 示例%[1]s, bank_account: %q, personal: %q, labour: %q}\n", p.number, bank, yuan(p.personal), yuan(p.labour))
		w.model.open(p.number, bank, p.book())
		totals[bank] += p.book()
	}
	// Each has more than the last, so no two groups have one total.
	for i := range leaversADeck*(*operations/400+callers) + monthlyPayers {
		p := purse{number: fmt.Sprint(3303000000 + i), personal: 3000 + i*937%5000}
		p.labour = 20_000 + 7*i - p.personal
		open(leaversPool, p)
		w.bulk.leavers = append(w.bulk.leavers, p)
	}
	for i := range savers {
		open(saversPool, purse{number: saver(i), personal: 1_000_000 + int64(i*i)*77_773})
	}
	w.bank.open(leaversPool, "DEVICE-3", totals[leaversPool])
	w.bank.open(saversPool, "", totals[saversPool])
	w.bank.open(arrivalsPool, "", 0)
	return fmt.Sprintf(`
  - {number: %q, institution: T01, bank: SCB, channel: branch, device_code: DEVICE-3, opening_date: 2020-01-31, opening_balance: %q}
  - {number: %q, institution: T01, bank: SCB, opening_date: 2020-01-31, opening_balance: %q}
  - {number: %q, institution: T02, bank: SCB, opening_date: 2020-01-31}`,
		leaversPool, yuan(totals[leaversPool]), saversPool, yuan(totals[saversPool]), arrivalsPool), lines.String()
}

// hireAtArrivals gives the other institution a clerk and a supervisor.
func (w *world) hireAtArrivals() {
	hire := func(role string) *staff {
		added := w.site.RunWithInput(webtest.Password+"\n", "user", "add", role+"2", "--role", role, "--institution", "T02")
		require.Zero(w.t, added.Status, added.Err)
		return w.newStaff(role + "2")
	}
	w.bulk.clerk, w.bulk.supervisor = hire("clerk"), hire("supervisor")
}

// takeLeavers returns prisoners whom nobody has used, or none. It keeps the last few for passMonths.
func (w *world) takeLeavers(count int) (taken []purse) {
	w.bulk.mu.Lock()
	defer w.bulk.mu.Unlock()
	if len(w.bulk.leavers) >= count+monthlyPayers {
		taken, w.bulk.leavers = w.bulk.leavers[:count], w.bulk.leavers[count:]
	}
	return taken
}

// finishBulk leaves no draft, standing order or unclaimed money.
func (c *caller) finishBulk() {
	for len(c.reviews)+len(c.own.standing)+len(c.own.unclaimed) > 0 && !c.stalled.Load() {
		c.decide()
		c.claim()
		if order, some := shift(&c.own.standing); some {
			c.endStanding(order)
		}
	}
	for _, id := range c.own.lists {
		if value[string](c.world, `select state from payout_lists where id = $1`, id) == "draft" {
			c.submit(c.clerk, "/payout-lists/"+id+"/discard", nil)
		}
	}
	c.followGroups()
}

// must is submit for a form that nothing gives cause to refuse.
func (c *caller) must(route string, typed form) (id string, accepted bool) {
	if id, accepted = c.submit(c.clerk, route, typed); !accepted {
		c.verdict.add(answers, "%s was refused: %.300v", route, typed)
	}
	return id, accepted
}

// mustApprove is approve for a request that nothing gives cause to refuse.
func (c *caller) mustApprove(review string) bool {
	approved := c.approve(review)
	if !approved {
		c.verdict.add(answers, "review %s could not be approved: %s", review,
			value[string](c.world, `select kind || ', ' || state from reviews where `+hex("id")+` = $1`, review))
	}
	return approved
}

// seenOn returns the hidden field by which a form says what its page showed.
func (c *caller) seenOn(route string) form {
	found := append(seenField.FindStringSubmatch(c.clerk.read(route)), "", "", "")
	return form{"seen": found[1] + found[2]}
}

func (w *world) bankAccountID(number string) string {
	return value[string](w, `select id::text from bank_accounts where number = $1`, number)
}

// bookToHouse has the bank make a movement that names nobody, and the clerk match its line to a house account.
func (c *caller) bookToHouse(m movement, house string) bool {
	m.memo += " " + c.unique()
	c.bank.book(m)
	c.importStatement(m.account, "")
	var line string
	if !c.patiently("the line of "+m.memo, func() bool {
		line = value[string](c.world, `select id::text from statement_lines where memo = $1 and status in ('suspense', 'unexplained')`, m.memo)
		return line != ""
	}) {
		return false
	}
	// A pull may tell more of the line meanwhile, and then the clerk must look again.
	for booked := false; !booked; {
		seen := c.tickOf(line)
		review, asked := c.matchAsSeen(line, seen, form{"house": house})
		if booked = asked && (review == "" || c.approveOrReject(review)); !booked && c.tickOf(line) == seen {
			c.verdict.add(answers, "line %s could not be booked to %s, though it has not changed", line, house)
			return false
		}
	}
	c.model.credit(m.account+"-"+house, m.fen)
	return true
}
