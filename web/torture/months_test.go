package torture_test

import (
	"slices"
	"time"
)

const monthlyPayers = 3

// passMonths takes monthly orders through three periods: one on its day, one a few days late, and one so late that a
// person must decide. One order is ended after the first. It follows the judge, since no other work could bear such leaps.
func (w *world) passMonths() {
	if w.stalled.Load() {
		return
	}
	w.network.healed.Store(false)
	c := w.newCaller(callers + 20)
	var orders []standingOrder
	for _, payer := range w.bulk.leavers[:monthlyPayers] {
		o := standingOrder{from: payer, first: w.clock.date(0), to: c.newPayment(c.upTo(6000))}
		if !c.askForStanding(&o, 1) || !c.approve(o.id) {
			w.verdict.add(answers, "the sound standing order of %s was refused", payer.number)
			return
		}
		orders = append(orders, o)
	}
	ended, inForce := orders[0], orders[1:]

	c.fallDue(orders, 1)
	c.must(ended.route()+"/end", form{"reason": "本人申请"})
	c.leap(33 * day)
	c.fallDue(inForce, 2)
	c.leap(42 * day)
	c.fallDue(inForce, 3)
	for _, o := range inForce {
		route := o.route() + "/periods/" + c.missedPeriod(o) + "/pay"
		if id, entered := c.must(route, nil); entered {
			c.approve(c.pendingAbout("transaction:" + id))
		}
		if _, again := c.submit(c.clerk, route, nil); again {
			w.verdict.add(once, "%s was accepted twice", route)
		}
	}
	c.awaitBank(inForce)

	w.judgeMonths(ended, 1)
	for _, o := range inForce {
		w.judgeMonths(o, 3)
	}
}

// leap moves the clock so far that a supervisor must confirm the date.
func (c *caller) leap(by time.Duration) {
	c.clock.jump(by)
	if _, confirmed := c.submit(c.supervisor, "/clock", form{"today": c.clock.date(0)}); !confirmed {
		c.verdict.add(answers, "the date %s could not be confirmed", c.clock.date(0))
	}
}

// fallDue kills a server just as both are told to pay.
func (c *caller) fallDue(orders []standingOrder, period int) {
	c.promptStanding()
	victim := &c.servers[period%len(c.servers)]
	time.Sleep(time.Duration(c.IntN(150)) * time.Millisecond)
	victim.kill()
	c.start(victim)
	c.promptStanding()
	for _, o := range orders {
		c.awaitPeriods(o, period)
	}
	c.awaitBank(orders)
}

// awaitBank waits for the orders' payouts to end. One whose outcome is unknown holds up those that follow it,
// and should it then succeed, staff say that they are other months'.
func (c *caller) awaitBank(orders []standingOrder) {
	hurried := time.Now()
	c.patiently("the standing orders' payouts to end", func() bool {
		c.bank.unlock()
		c.bank.farm.Release()
		if time.Since(hurried) > time.Second {
			c.clock.jump(time.Minute)
			c.sendStopped(orders)
			hurried = time.Now()
		}
		return !slices.ContainsFunc(orders, func(o standingOrder) bool {
			states := c.statesOf(o.to)
			return states["timeout"] == 0 && states["created"]+states["pending"]+states["bank_submitted"] > 0
		})
	})
}

func (c *caller) sendStopped(orders []standingOrder) {
	for _, p := range c.openPayouts() {
		ours := slices.IndexFunc(orders, func(o standingOrder) bool { return o.to.payee == p.Payee })
		if !p.Suspect || ours < 0 || c.statesOf(orders[ours].to)["timeout"] > 0 {
			continue
		}
		if _, asked := c.submit(c.clerk, "/payouts/"+p.ID+"/accept", form{"reason": "另一个月的汇款"}); asked {
			c.approveLast(c.pendingAbout("transaction:"+p.ID), "monthly payouts sent all the same")
		}
	}
}

func (w *world) statesOf(to payment) map[string]int {
	states := map[string]int{}
	for _, p := range rows[struct{ State string }](w, `select state from payouts join transactions using (id) where to_account = $1`, to.payee) {
		states[p.State]++
	}
	return states
}

// judgeMonths wants one payout for each period, and the bank's payments and the payer's balance to agree with them.
func (w *world) judgeMonths(o standingOrder, periods int) {
	states, made, paid := w.statesOf(o.to), 0, 0
	for _, count := range states {
		made += count
	}
	for _, p := range w.bank.payments() {
		if p.payment == o.to {
			paid++
			w.tally.count("monthly payments by the bank")
		}
	}
	standing := made - states["failed"]
	switch {
	case paid > periods:
		w.verdict.add(paidOnce, "standing order %s was paid %d times in %d periods", o.id, paid, periods)
	case made != periods:
		w.verdict.add(once, "standing order %s made %v in %d periods", o.id, states, periods)
	case paid < states["success"] || paid > standing:
		w.verdict.add(ends, "the bank paid standing order %s %d times, and its payouts are %v", o.id, paid, states)
	}
	if has, want := value[int64](w, `select book from accounts where number = $1`, o.from.number), o.from.book()-int64(standing)*o.to.fen; has != want {
		w.verdict.add(balances, "%s has %s after its standing order, and the model %s", o.from.number, yuan(has), yuan(want))
	}
}
