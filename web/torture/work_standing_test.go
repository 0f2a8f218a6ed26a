package torture_test

import (
	"strconv"
	"time"
)

// standingOrder has a payer of its own.
type standingOrder struct {
	id, first string
	from      purse
	to        payment
}

func (o standingOrder) route() string { return "/standing-orders/" + o.id }

func (c *caller) askForStanding(o *standingOrder, months int) (accepted bool) {
	o.id, accepted = c.submit(c.clerk, "/standing-orders/new", o.to.form().with(form{"account": o.from.number, "every": strconv.Itoa(months), "first": o.first}))
	return accepted
}

// setUpStanding makes a yearly order, so that one period falls in the run; passMonths has the later ones. One in four is
// for more than its payer has.
func (c *caller) setUpStanding() bool {
	own := c.takeLeavers(1)
	if own == nil {
		return false
	}
	o := standingOrder{from: own[0], first: c.clock.date(pick(c, 0, 0, 1)), to: c.newPayment(pick(c, 5000, c.upTo(9000), c.upTo(9000), own[0].book()+1))}
	if !c.askForStanding(&o, 12) || !c.rule(request{id: o.id}) {
		return false
	}
	c.own.standing = append(c.own.standing, o)
	return true
}

// replaceStanding ends an order whose period is over, and enters it again for the same month, which must not be paid twice.
func (c *caller) replaceStanding() bool {
	if len(c.own.standing) == 0 || c.own.standing[0].first > c.clock.date(0) {
		return false
	}
	o, _ := shift(&c.own.standing)
	c.endStanding(o)
	month := o.first[:len("2006-01")]
	if o.first = c.clock.date(0); o.first[:len(month)] == month && c.askForStanding(&o, 12) && c.mustApprove(o.id) {
		c.awaitPeriods(o, 1)
		if due := c.missedPeriod(o); due != "" {
			c.must(o.route()+"/periods/"+due+"/skip", form{"reason": "本月已付"})
		}
		c.must(o.route()+"/end", form{"reason": "本人申请"})
		c.tally.count("standing orders entered again")
	}
	return true
}

// endStanding lets the order pay first, if its day has come.
func (c *caller) endStanding(o standingOrder) {
	due := o.first <= c.clock.date(0)
	if due {
		c.awaitPeriods(o, 1)
	}
	c.must(o.route()+"/end", form{"reason": "本人申请"})
	// The day may have come between the look at the clock and the end.
	raced := !due && o.first <= c.clock.date(0) && c.payoutTo(o.to) != ""
	if (due || raced) && o.to.fen <= o.from.book() {
		c.ordered(o.from.number, o.to)
		c.tally.count("standing orders paid")
	}
}

// promptStanding brings the job's next run forward, twice over, for the servers to race.
func (w *world) promptStanding() {
	value[string](w, `
		with inserted as (
			insert into river_job (kind, args, queue, max_attempts)
			select 'schedule', '{"schedule": "standing_orders"}', 'schedules', 1 from generate_series(1, 2))
		select pg_notify('public.river_insert', '{"queue": "schedules"}')::text`)
}

func (w *world) awaitPeriods(o standingOrder, count int) bool {
	var prompted time.Time
	return w.patiently("a period of standing order "+o.id, func() bool {
		if value[int](w, `select count(*) from standing_periods where order_id = $1`, o.id) >= count {
			return true
		}
		if time.Since(prompted) > time.Second {
			prompted = time.Now()
			w.promptStanding()
		}
		return false
	})
}

func (w *world) missedPeriod(o standingOrder) (due string) {
	return value[string](w, `select due_on::text from standing_periods where order_id = $1 and open`, o.id)
}
