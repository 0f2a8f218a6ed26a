package torture_test

import "bursar/web/apiclient"

type purchase struct {
	id, account string
	// left is what has not been refunded.
	left int64
}

// purchase is now and then large, so that accounts run short.
func (c *caller) purchase() bool {
	return c.buy(c.anyPrisoner(), c.upTo(pick[int64](c, 600, 600, 600, 600, 6000)), true)
}

func (c *caller) buy(account string, fen int64, undoable bool) bool {
	id, accepted := post(c, "/purchases", apiclient.Order{Account: account, Amount: yuan(fen)})
	if accepted {
		c.model.promise(isPosted, id)
		c.model.move(account, c.model.bankOf(account)+"-canteen", fen)
		if undoable {
			c.purchases.keep(c, &purchase{id, account, fen})
		}
	}
	return accepted
}

func (c *caller) refund() bool {
	bought, some := c.purchases.any(c)
	if !some {
		return false
	}
	fen := c.upTo(400)
	id, accepted := post(c, "/refunds", map[string]string{"purchase": bought.id, "amount": yuan(fen)})
	if accepted {
		if bought.left -= fen; bought.left < 0 {
			c.verdict.add(once, "more of purchase %s was refunded than was paid", bought.id)
		}
		c.model.promise(isPosted, id)
		c.model.move(canteen, bought.account, fen)
	}
	return accepted
}

// reversePurchase leaves the purchase open to refunds and to a second reversal while the first awaits review.
func (c *caller) reversePurchase() bool {
	bought, some := c.purchases.any(c)
	if !some {
		return false
	}
	review, accepted := c.submit(c.clerk, "/transactions/"+bought.id+"/reverse", form{"reason": "重复录入"})
	if accepted {
		c.await(review, func() {
			c.model.move(canteen, bought.account, bought.left)
			bought.left = 0
		})
	}
	return accepted
}
