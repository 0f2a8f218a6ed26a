package torture_test

import "bursar/web/apiclient"

// newPayment has a payee that no other has, so that the bank's ledger tells whose each payment is.
func (c *caller) newPayment(fen int64) payment { return payment{payee: "62" + c.unique(), fen: fen} }

func payee(account string) form {
	return form{"to_bank": "KTB", "to_account": account, "to_name": "示例收款人" + account}
}

func (p payment) form() form { return payee(p.payee).with(form{"amount": yuan(p.fen)}) }

func (c *caller) payoutTo(to payment) (id string) {
	return value[string](c.world, `select `+hex("id")+` from payouts where to_account = $1`, to.payee)
}

func (c *caller) pay(from string, to payment) bool {
	typed := payee(to.payee)
	_, accepted := post(c, "/payouts", apiclient.Order{
		Account: from, Amount: yuan(to.fen), ToBank: typed["to_bank"], ToAccount: to.payee, ToName: typed["to_name"],
	})
	return accepted
}

// ordered follows up a payout that was entered.
func (c *caller) ordered(from string, to payment) {
	c.model.order(from, to)
	id := c.payoutTo(to)
	c.payouts = append(c.payouts[max(0, len(c.payouts)-1):], id)
	c.awaitAbout("transaction:"+id, nil)
}

// payout often has the amount of others that are under way. A third of them need review.
func (c *caller) payout() bool {
	from, to := c.anyPrisoner(), c.newPayment(pick(c, 5000, c.upTo(9000), c.upTo(9000)))
	accepted := c.pay(from, to)
	if accepted {
		c.ordered(from, to)
	}
	return accepted
}

func (c *caller) paySupplier() bool {
	to, house := c.newPayment(c.upTo(90_000)), value[string](c.world, `select id::text from accounts where number = $1`, canteen)
	_, accepted := c.submit(c.clerk, "/canteen/pay", to.form().with(form{"canteen": house, "from": c.clock.date(0), "through": c.clock.date(0)}))
	if accepted {
		c.ordered(canteen, to)
	}
	return accepted
}

// cancelPayout races the sending of the newest payout.
func (c *caller) cancelPayout() (accepted bool) {
	if id, some := c.payouts.last(); some {
		_, accepted = c.submit(c.clerk, "/payouts/"+id+"/cancel", form{"reason": "本人撤销"})
	}
	return accepted
}

// cancelUncovered calls off the payouts that a reversed batch has left stopped for a debt.
func (c *caller) cancelUncovered() {
	for _, p := range rows[struct{ ID string }](c.world, `
		select `+hex("id")+` from transactions t join payouts using (id)
		where suspect and exists (select from holds where account_id = t.from_id and open and reason = 'debt')`) {
		c.submit(c.clerk, "/payouts/"+p.ID+"/cancel", form{"reason": "欠款未清"})
	}
}

// chasePayout is a clerk who does not know what the bank did, and tries whatever the page of a stuck payout offers.
func (c *caller) chasePayout() bool {
	stuck := rows[struct{ ID string }](c.world, `
		select `+hex("id")+` from transactions join payouts using (id) where state = 'timeout' and channel <> 'portal' and not parallel order by no limit 50`)
	if len(stuck) == 0 {
		return false
	}
	id, why := pick(c, stuck...).ID, form{"reason": "银行无此笔付款"}
	for _, step := range []string{"rule", "stop"} {
		if _, accepted := c.submit(c.clerk, "/payouts/"+id+"/"+step, why); accepted {
			c.awaitAbout("transaction:"+id, func() { c.tally.count("payouts with an approved " + step) })
			return true
		}
	}
	_, accepted := c.submit(c.clerk, "/payouts/"+id+"/"+pick(c, "ask", "cancel"), why)
	return accepted
}
