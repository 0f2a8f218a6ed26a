package torture_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
)

// deposit has few payers and few amounts, so that many lines are alike.
func (c *caller) deposit() bool {
	account, fen, payer := c.anyPrisoner(), 5000*c.upTo(4), c.IntN(3)
	c.bank.book(movement{account: pool, fen: fen, name: fmt.Sprint("示例汇款人", payer), party: fmt.Sprint(610000000001 + payer), memo: account})
	c.model.credit(account, fen)
	return true
}

// stray is a credit that names no prisoner.
type stray struct {
	payer string
	fen   int64
}

func (c *caller) strayCredit() bool {
	s := stray{"67" + c.unique(), c.upTo(9000)}
	c.happen(movement{account: pool, fen: s.fen, name: "示例路人" + s.payer, party: s.payer, memo: "生活费"}, truth{owner: suspense})
	c.strays = append(c.strays, s)
	return true
}

// clearSuspense assigns or refunds the oldest stray credit, if Bursar has seen it.
func (c *caller) clearSuspense() (accepted bool) {
	if len(c.strays) == 0 {
		return false
	}
	line := value[string](c.world, `select id::text from statement_lines where status = 'suspense' and account = $1`, c.strays[0].payer)
	if line == "" {
		return false
	}
	s, _ := shift(&c.strays)
	account, to := c.anyPrisoner(), c.newPayment(s.fen)
	how, typed, approved := "assign", form{"account_" + line: account}, func() { c.model.move(suspense, account, s.fen) }
	if c.IntN(2) == 0 {
		how, typed, approved = "refund", form{}, func() { c.model.order(suspense, to) }
		for name, text := range payee(to.payee) {
			typed[name+"_"+line] = text
		}
	}
	if _, accepted = c.submit(c.clerk, "/suspense/"+how+"?id="+line, typed.with(form{"reason": "已核实"})); accepted {
		c.await(value[string](c.world, `select `+hex("review_id")+` from suspense_credits where line_id = $1::text::bigint`, line), approved)
	}
	return accepted
}

// bankCharge is a debit that nothing in the books explains.
func (c *caller) bankCharge() bool {
	c.happen(movement{account: pool, fen: -100 - c.upTo(100), name: "示例银行", party: "660000000001", memo: "服务费"}, truth{owner: fees})
	return true
}

func (c *caller) bookCharge() bool {
	waiting := c.linesThatAre("unexplained")
	for _, f := range c.findings() {
		if f.Kind != "unexplained_debit" || !slices.ContainsFunc(waiting, func(l knownLine) bool { return l.ID == f.Line && l.owner == fees }) {
			continue
		}
		if review := c.remedy(f, "charge", form{"house": "fees"}); review != "" {
			c.await(review, nil)
			return true
		}
	}
	return false
}

// returnPayment has a payee's bank send one of the latest payments back, now and then less a charge.
func (c *caller) returnPayment() bool {
	paid := c.bank.payments()
	if len(paid) == 0 {
		return false
	}
	back := pick(c, paid[max(0, len(paid)-30):]...)
	kept := pick(c, 0, 0, 0, back.fen/10)
	if back.payee == otherPool || paysGroup(back.payee) || back.key == "" || !c.model.sendBack(back.payment, kept) {
		return false
	}
	c.bank.sendBack(back, kept)
	return true
}

func (c *caller) scriptFault() bool {
	c.bank.misbehave()
	if c.IntN(3) == 0 {
		c.bank.unlock()
	}
	return true
}

// importRecent overlaps the pulls and earlier files, and may leave a gap after those.
func (c *caller) importRecent() bool { return c.importStatement(pool, c.clock.date(-c.IntN(3))) }

var confirmAction = regexp.MustCompile(`/statements/\d+/confirm[^"]*`)

// importStatement uploads the bank's export from a day on, and confirms the preview. A job imports it.
func (c *caller) importStatement(account, from string) (accepted bool) {
	file := c.bank.statement(account, from)
	if file == "" {
		return false
	}
	id, uploaded := c.submit(c.clerk, "/statements/import", form{"bank_account": account, "file": file})
	if !uploaded {
		c.verdict.add(credited, "an honest statement of %s from %s was refused", account, from)
		return false
	}
	if action := confirmAction.FindString(c.clerk.read("/statements/" + id)); action != "" {
		_, accepted = c.submit(c.clerk, html.UnescapeString(action), nil)
	}
	return accepted
}
