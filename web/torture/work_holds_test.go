package torture_test

type hold struct{ id, account string }

// freeze changes no book balance, but makes others' orders short. Some holds wait for later credits, and some lapse.
func (c *caller) freeze() bool {
	account, reference := c.anyPrisoner(), c.unique()
	_, accepted := c.submit(c.clerk, "/accounts/"+account+"/freeze", form{
		"amount": yuan(c.upTo(60_000)), "reason": "investigation", "reference": reference, "take": pick(c, "0", "2"), "expires_on": c.clock.date(1),
	})
	if accepted {
		c.model.promise(isHeld, reference)
		c.holds = append(c.holds, hold{value[string](c.world, `
			select `+hex("h.id")+` from holds h join accounts a on a.id = h.account_id where a.number = $1 and h.reference = $2`, account, reference), account})
	}
	return accepted
}

func (c *caller) changeHold() (accepted bool) {
	h, some := shift(&c.holds)
	if !some {
		return false
	}
	route := "/accounts/" + h.account + "/holds/" + h.id
	if c.IntN(4) == 0 {
		_, accepted = c.submit(c.clerk, route+"/extend", form{"expires_on": c.clock.date(2), "reference": "示例延字第1号"})
	} else {
		_, accepted = c.submit(c.clerk, route+"/release", form{"memo": "调查结束", "amount": pick(c, "", "", yuan(c.upTo(5000)))})
	}
	return accepted
}

func (c *caller) openCourtOrder() bool {
	reference := c.unique()
	id, accepted := c.submit(c.clerk, "/accounts/"+c.anyPrisoner()+"/court-orders/new", form{
		"kind": pick(c, "fine", "compensation", "debt"), "total": yuan(10_000 + c.upTo(50_000)), "reference": reference, "authority": "示例县人民法院",
		"share": "30", "floor": "50.00", "priority": pick(c, "1", "2"), "from_balance": "on",
	}.with(payee("6400000001")))
	if accepted {
		c.model.promise(isHeld, reference)
		c.awaitAbout("transaction:"+id, nil)
		c.courtOrders = append(c.courtOrders, id)
	}
	return accepted
}

// serveCourtOrder pays part of what an order holds, or asks to end the oldest of several.
func (c *caller) serveCourtOrder() bool {
	if len(c.courtOrders) == 0 {
		return false
	}
	id := c.courtOrders[0]
	if len(c.courtOrders) > 1 {
		shift(&c.courtOrders)
		review, accepted := c.submit(c.clerk, "/court-orders/"+id+"/end", form{"reason": "裁定终结执行"})
		if accepted {
			c.await(review, nil)
		}
		return accepted
	}
	to := c.newPayment(c.upTo(9000))
	_, accepted := c.submit(c.clerk, "/court-orders/"+id+"/pay", to.form())
	if accepted {
		c.ordered(value[string](c.world, `select number from accounts a join holds h on h.account_id = a.id where h.id = $1`, id), to)
	}
	return accepted
}

func (c *caller) block() bool {
	route, why := "/accounts/"+c.anyPrisoner(), form{"reason": "示例理由"}
	_, accepted := c.submit(c.clerk, route+"/block", why)
	if id, lifted := c.submit(c.clerk, route+"/unblock", why); lifted && id != "register" {
		c.await(id, nil) // another clerk's block
	}
	return accepted
}
