package torture_test

import "sync"

const oldSystemMemo = "旧系统付款"

// switching keeps to one request at a time, since all are about the one plan.
var switching sync.Mutex

func (c *caller) switchWing(name, to string) bool {
	switching.Lock()
	defer switching.Unlock()
	review, asked := c.submit(c.clerk, "/moving/switch?to="+to, form{"wings": name, "reason": "并行运行"})
	if !asked || !c.approve(review) {
		c.verdict.add(answers, "the switch of %s to %s was refused", name, to)
		return false
	}
	return true
}

// payAcrossSwitch leaves a new prisoner's wing to the old system, which most often makes his payment. The payout is
// entered in time, or only after the wing was switched or he was moved. Either way the payee must be paid once.
func (c *caller) payAcrossSwitch() bool {
	name, to := "旧监区"+c.unique(), c.newPayment(pick(c, 5000, c.upTo(9000)))
	number := c.admit(pool, name)
	if number == "" {
		return false
	}
	if _, taken := c.cash(number, 2*to.fen); !taken || !c.switchWing(name, "old") {
		return false
	}
	how := pick(c, "in time", "after a switch", "after a switch", "after a move", "after a move")
	debit := movement{account: pool, fen: -to.fen, name: payee(to.payee)["to_name"], party: to.payee, memo: oldSystemMemo}
	oldPays := how == "in time" || c.IntN(4) > 0
	if oldPays {
		c.bank.book(debit)
	}
	if c.IntN(3) == 0 {
		c.importRecent()
	}
	switch how {
	case "after a switch":
		c.switchWing(name, "bursar")
	case "after a move":
		c.submit(c.clerk, "/accounts/"+number+"/move", form{"wing": "入监队"})
	}

	c.model.order(number, to)
	if !c.pay(number, to) {
		c.verdict.add(answers, "the payout of %s was refused %s", number, how)
		return false
	}
	id := c.payoutTo(to)
	if review := c.pendingAbout("transaction:" + id); review != "" {
		c.approve(review)
	}
	if oldPays {
		c.model.locked(func() { c.model.truths[debit] = truth{payout: id} })
		c.tally.count("payouts of the old system entered " + how)
	}
	return true
}
