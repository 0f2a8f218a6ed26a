package torture_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const leaversHouse = leaversPool + "-handover"

// group is prisoners who have left by one roster. Only one caller at a time follows it.
type group struct {
	id      string
	members []purse
	// to is its latest payment. The first may go to a mistyped account, whose bank sends it back.
	to      payment
	arrived bool
}

// paysGroup tells the payments whose fate followGroup decides.
func paysGroup(payee string) bool { return payee == arrivalsPool || strings.HasPrefix(payee, "93") }

// onArrival is the number that the other institution gives a prisoner.
func onArrival(number string) string { return "8" + number }

func institution(account string) form {
	return form{"to_name": "示例第二监狱", "to_bank": "SCB", "to_account": account}
}

// transferGroup sends three prisoners, one of them with frozen money, and leaves out a row that names nobody.
func (c *caller) transferGroup() bool {
	g := &group{members: c.takeLeavers(3), to: payment{payee: pick(c, arrivalsPool, arrivalsPool, "93"+c.unique())}}
	if g.members == nil {
		return false
	}
	held, fen := &g.members[0], c.upTo(12_000)
	if _, frozen := c.must("/accounts/"+held.number+"/freeze", form{"amount": yuan(fen), "reason": "investigation", "reference": c.unique(), "take": "0"}); frozen {
		held.take(fen)
		held.frozen = fen
	}
	file := "编号,姓名\n9999,示例无名\n"
	for _, m := range g.members {
		file, g.to.fen = file+fmt.Sprintf("%[1]s,示例%[1]s\n", m.number), g.to.fen+m.book()
	}
	roster, accepted := c.must("/transfers/new", form{
		"file": file, "reference": "示例调字" + c.unique(), "day": c.clock.date(0), "bank_account": c.bankAccountID(leaversPool),
	})
	if !accepted {
		return false
	}
	route := "/transfers/rosters/" + roster + "/send"
	if g.id, accepted = c.must(route, c.seenOn(route).with(institution(g.to.payee)).with(form{"leave_out": "on"})); !accepted || !c.rule(request{id: g.id}) {
		return false
	}
	for _, m := range g.members {
		c.model.move(m.number, leaversHouse, m.book())
		c.model.promise(isClosed, m.number)
	}
	c.model.order(leaversHouse, g.to)
	c.own.groups = append(c.own.groups, g)
	c.bulk.mu.Lock()
	defer c.bulk.mu.Unlock()
	c.bulk.groups = append(c.bulk.groups, g)
	return true
}

func (c *caller) followGroups() (some bool) {
	for _, g := range c.own.groups {
		some = c.followGroup(g) || some
	}
	c.own.groups = slices.DeleteFunc(c.own.groups, func(g *group) bool { return g.arrived })
	return some
}

// followGroup takes the next step, if the bank and Bursar are ready for it.
func (c *caller) followGroup(g *group) bool {
	payments := c.bank.payments()
	at := slices.IndexFunc(payments, func(p paid) bool { return p.payment == g.to })
	switch mistyped := g.to.payee != arrivalsPool; {
	case g.arrived:
		return false
	case !mistyped:
		return at >= 0 && c.receiveGroup(g)
	case at >= 0 && c.model.sendBack(g.to, 0):
		c.bank.sendBack(payments[at], 0)
		c.importStatement(leaversPool, "")
		return true
	case c.isBackWithMembers(g):
		review, asked := c.must("/transfers/"+g.id+"/pay", institution(arrivalsPool))
		if g.to.payee = arrivalsPool; asked && c.mustApprove(review) {
			c.model.order(leaversHouse, g.to)
			c.tally.count("groups paid for again")
		}
		return true
	}
	return false
}

func (w *world) isBackWithMembers(g *group) bool {
	return value[bool](w, `select returned from group_transfers where id = $1`, g.id)
}

func (w *world) isGivenBack(to payment) bool {
	return value[bool](w, `select state in ('failed', 'reversed') from payouts join transactions using (id) where to_account = $1 and amount = $2`, to.payee, to.fen)
}

var checkCode = regexp.MustCompile(`\b[0-9A-F]{4}(-[0-9A-F]{4}){3}\b`)

// receiveGroup has the other institution load the handover list, twice, and then find the money on its statement.
func (c *caller) receiveGroup(g *group) bool {
	g.arrived = true
	typed := form{
		"file": c.clerk.read("/transfers/" + g.id + "/file"), "code": checkCode.FindString(c.clerk.read("/transfers/" + g.id + "/paper")),
		"bank_account": c.bankAccountID(arrivalsPool),
	}
	for _, m := range g.members {
		typed["numbers"] += m.number + " " + onArrival(m.number) + "\n"
	}

	clerk, supervisor := c.clerk, c.supervisor
	c.clerk, c.supervisor = c.bulk.clerk, c.bulk.supervisor
	defer func() { c.clerk, c.supervisor = clerk, supervisor }()
	id, loaded := c.must("/transfers/load", typed)
	if !loaded || !c.mustApprove(id) {
		return false
	}
	c.bank.book(movement{account: arrivalsPool, fen: g.to.fen, name: prison, party: leaversPool, memo: "转账"})
	for _, m := range g.members {
		c.model.open(onArrival(m.number), arrivalsPool, m.book())
	}
	c.importStatement(arrivalsPool, "")
	if again, _ := c.must("/transfers/load", typed); again != id {
		c.verdict.add(once, "the handover list of %s was loaded as %s and as %s", g.id, id, again)
	}
	c.tally.count("groups arrived")
	return true
}

// finishGroups follows each group as far as the bank lets it go. The work must have settled, and settles again.
func (c *caller) finishGroups() {
	c.own.groups = slices.Clone(c.bulk.groups)
	for moved := true; moved && !c.stalled.Load(); {
		c.importWhole(leaversPool)
		c.settle(c)
		for _, g := range c.own.groups {
			c.awaitReturn(g)
		}
		moved = c.followGroups()
	}
}

// awaitReturn reports whether the group's latest payment was given back, once its members have their money.
func (w *world) awaitReturn(g *group) bool {
	return w.isGivenBack(g.to) && w.patiently("group "+g.id+" to get its money back", func() bool { return w.isBackWithMembers(g) })
}

// judgeGroups wants each member's buckets, as they were, in one place: at the other institution, back on the closed
// account, or in a payout that is still in transit. It leaves the comparison to judgeBalances and judgePurses.
func (w *world) judgeGroups(worth map[string]int64) {
	for _, g := range w.bulk.groups {
		back := w.awaitReturn(g)
		for _, m := range g.members {
			left := &purse{number: m.number}
			if back {
				*left = m
				worth[m.number] += m.book()
				worth[leaversHouse] -= m.book()
			}
			if w.model.purses = append(w.model.purses, left); g.arrived {
				m.number = onArrival(m.number)
				w.model.purses = append(w.model.purses, &m)
			}
		}
	}
}
