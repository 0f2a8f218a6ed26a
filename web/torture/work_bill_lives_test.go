package torture_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"

	"bursar/jobs/exchangesim"
)

const (
	holder      = "示例服装厂"
	otherDrawer = "示例机械有限公司"
	acceptor    = "示例银行"
)

// liveBill takes one of the caller's own bills a step further, or begins with a new one.
func (c *caller) liveBill() bool {
	for _, l := range slices.Clone(c.lives) {
		if !c.atRest(l) {
			continue
		}
		at := l.stage(c.outcomes())
		if p, ready := c.standsAt(l, at); ready {
			if c.advance(l, at, p) {
				return true
			}
			c.lives = slices.DeleteFunc(c.lives, func(other *life) bool { return other == l })
		}
	}
	return len(c.lives) < 3 && c.beginBill()
}

// atRest reports whether the bill's last business has ended. The exchange's record of it is then final.
func (c *caller) atRest(l *life) bool {
	if len(l.steps) == 0 || l.steps[len(l.steps)-1].memo == "" {
		return true
	}
	return value[bool](c.world, `select state not in ('awaiting_review', 'underway') from bill_businesses where id = $1`, l.steps[len(l.steps)-1].business)
}

// beginBill draws a bill, is offered one, or imports one that has matured.
func (c *caller) beginBill() (accepted bool) {
	l := &life{payee: "示例单位" + c.unique(), fen: 20_000 + c.model.serial(), maturesOn: c.clock.date(170)}
	c.lives = append(c.lives, l)
	c.model.locked(func() { c.model.lives = append(c.model.lives, l) })
	number := func(issuedOn string) string {
		return "5999100000011" + strings.ReplaceAll(issuedOn, "-", "") + fmt.Sprintf("%08d0", 1000+c.model.serial())
	}
	switch c.IntN(3) {
	case 0:
		return c.enter(l, "issue", "/bill-businesses/new/issue/H01/details", step{done: issued}, form{
			"type": "AC01", "amount": yuan(l.fen), "payee": l.payee, "acceptor": acceptor, "matures_on": l.maturesOn, "splittable": "on",
		})
	case 1:
		issuedOn := c.clock.date(-2)
		return c.answer(l, "endorse", otherDrawer, piece{Number: number(issuedOn), IssuedOn: issuedOn}, otherParty(otherDrawer), negotiable)
	}
	l.matured, l.maturesOn = true, c.clock.date(-1)
	issuedOn := c.clock.date(-90)
	id, accepted := c.submit(c.clerk, "/bills/import", form{"holder": "H01", "side": "receivable", "file": billsHeading + fmt.Sprintf(
		"%s,1-%d,%s,%s,%s,可再转让,%s,%s,%s,已收票,可流通\n", number(issuedOn), l.fen, yuan(l.fen), issuedOn, l.maturesOn, otherDrawer, l.payee, acceptor)})
	if accepted {
		_, accepted = c.submit(c.clerk, "/bill-imports/"+id+"/import", nil)
	}
	if accepted {
		l.first = negotiable
		c.tally.count("bills imported")
	}
	return accepted
}

// advance reports false once nothing more can be done with the bill.
func (c *caller) advance(l *life, at stage, p piece) bool {
	apply := func(kind, other string, s step) bool {
		party := otherParty(other)
		return c.enter(l, kind, "/bill-businesses/new/"+kind+"/H01/details?lines="+p.ID+":"+yuan(l.fen), s, form{
			"counterparty.name": party["name"], "counterparty.bank": party["bank"], "counterparty.account": party["account"],
		})
	}
	rarely := c.IntN(4) == 0
	switch {
	case at == paidByUs:
		c.payOwed(l)
	case (at == issued || at == acceptedFor) && rarely:
		return apply("void", "", step{done: voided})
	case at == issued:
		return apply("accept", acceptor, step{done: acceptedFor})
	case at == acceptedFor:
		return apply("deliver", l.payee, step{done: delivered})
	case at == delivered:
		to := c.newPayment(l.fen)
		l.owed = &to
		return c.answer(l, "present", holder, p, map[string]string{"name": "示例持票人" + to.payee, "bank": "KTB", "account": to.payee}, paidByUs)
	case at == negotiable && l.matured && c.IntN(3) > 0:
		c.collect(l, p, pick(c, "paid", "unpaid"))
		return true
	case at == negotiable && l.matured:
		return apply("present", acceptor, step{done: paidToUs, rejected: dishonoured})
	case at == negotiable && rarely:
		return apply("guarantee", "示例担保有限公司", step{done: negotiable})
	case at == negotiable && len(l.steps) < 3:
		return apply("pledge", pledgee, step{done: pledged})
	case at == negotiable:
		return apply("present", acceptor, step{done: paidToUs})
	case at == pledged:
		return apply("release", pledgee, step{done: negotiable})
	case at == dishonoured:
		return apply("recourse", otherDrawer, step{done: paidToUs})
	}
	return false
}

// enter applies by a form, and has the supervisor decide at once.
func (c *caller) enter(l *life, kind, route string, s step, typed form) (accepted bool) {
	s.memo = c.unique() + pick(c, "", "", "", "", "", exchangesim.Refuse, exchangesim.Reject, exchangesim.Lose, exchangesim.Discard)
	if s.business, accepted = c.submit(c.clerk, route, typed.with(form{"memo": s.memo})); !accepted {
		c.verdict.add(answers, "%s was refused for the bill of %s, which is open to it", kind, l.payee)
		return false
	}
	b := &business{id: s.business, fen: l.fen}
	c.model.apply(s.memo, b)
	l.steps = append(l.steps, s)
	b.approved = c.rule(request{id: s.business})
	return true
}

type message map[string]any

func (c *caller) hear(m message) {
	m["id"], m["to"] = c.unique(), map[string]string{"name": holder, "bank": "SCB", "account": pool}
	body, err := json.Marshal(m)
	assert.NoError(c.t, err)
	c.exchange.Deliver("M01", body)
}

// answer has another party ask us to sign, and signs.
func (c *caller) answer(l *life, kind, drawer string, p piece, from map[string]string, done stage) bool {
	trade := c.unique()
	c.hear(message{
		"type": "request", "trade": trade, "kind": kind, "from": from, "range": map[string]int64{"start": 1, "end": l.fen}, "amount": yuan(l.fen),
		"bill": message{
			"number": p.Number, "type": "AC01", "drawer": drawer, "payee": l.payee, "acceptor": acceptor,
			"issued_on": p.IssuedOn, "matures_on": l.maturesOn, "splittable": true,
		},
	})
	var id string
	return c.patiently("request "+trade+" to arrive", func() bool {
		id = value[string](c.world, `select id::text from bill_requests where ref = $1`, trade)
		return id != ""
	}) && c.enter(l, "signing for "+kind, "/bill-requests/"+id+"/sign", step{done: done}, form{})
}

// collect is the exchange's own presentation at maturity.
func (c *caller) collect(l *life, p piece, result string) {
	c.hear(message{"type": result, "number": p.Number, "range": map[string]int64{"start": 1, "end": l.fen}, "amount": yuan(l.fen)})
	l.steps = append(l.steps, step{done: map[string]stage{"paid": paidToUs, "unpaid": dishonoured}[result]})
	c.tally.count("bills " + result + " at maturity")
	if result == "paid" {
		c.model.locked(func() { c.model.collected = append(c.model.collected, due{p.Number, acceptor, l.fen}) })
	}
}

// payOwed sees to the payout that our signature calls for. Where bill proceeds were short, it is entered now or never.
func (c *caller) payOwed(l *life) {
	to, route := *l.owed, "/bill-businesses/"+l.steps[len(l.steps)-1].business+"/pay"
	if c.payoutTo(to) == "" {
		c.receiveProceeds()
		if _, accepted := c.submit(c.clerk, route, nil); !accepted {
			c.tally.count("bills left owing")
			return
		}
	}
	c.tally.count("payouts for bills")
	c.ordered(billsHouse, to)
}

// finishBills leaves no payout for a bill without its review.
func (c *caller) finishBills() {
	for _, l := range c.lives {
		if l.owed != nil && c.patiently("the answer to a presentation", func() bool { return c.atRest(l) }) && l.stage(c.outcomes()) == paidByUs {
			c.payOwed(l)
		}
	}
}
