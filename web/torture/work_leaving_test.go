package torture_test

const (
	cashBox         = leaversPool + "-cash"
	travelAllowance = leaversPool + "-travel"
)

// releaseWithCash pays part in cash, with a travel allowance, and the rest through the bank.
func (c *caller) releaseWithCash() bool {
	own := c.takeLeavers(1)
	if own == nil {
		return false
	}
	c.fillBox()
	who, cash, travel := own[0], c.upTo(5000), c.upTo(3000)
	to := c.newPayment(who.book() - cash)
	review, accepted := c.must("/accounts/"+who.number+"/settle/release", payee(to.payee).with(form{
		"reference": "示例释字第3号", "day": c.clock.date(0), "cash": yuan(cash), "travel": yuan(travel),
	}))
	if !accepted || !c.rule(request{id: review}) {
		return false
	}
	c.model.order(who.number, to)
	c.model.promise(isClosed, who.number)
	c.handOver(who.number, cash, travel)
	c.closed = append(c.closed, who.number)
	return true
}

// fillBox gets the allowance money and draws the cash for the whole run, once.
func (c *caller) fillBox() {
	c.bulk.boxFilled.Do(func() {
		fen := 8000 * (*operations/400 + callers)
		c.bookToHouse(movement{account: leaversPool, fen: fen, name: "示例财务科", party: "650000000002", memo: "路费经费"}, "travel")
		c.bookToHouse(movement{account: leaversPool, fen: -fen, name: prison, party: "680000000002", memo: "提取备用金"}, "cash")
	})
}

// handOver counts out the cash each time that Bursar says to, in two tabs, and then counts what is really left.
func (c *caller) handOver(number string, cash, travel int64) {
	c.bulk.box.Lock()
	defer c.bulk.box.Unlock()
	route, signed := "/accounts/"+number+"/hand-over", form{"signed": "on"}
	if _, handed := c.must(route, signed); !handed {
		return
	}
	c.model.move(number, cashBox, cash)
	c.model.move(travelAllowance, cashBox, travel)
	if _, again := c.submit(c.clerk, route, signed); again {
		c.verdict.add(paidOnce, "the cash of %s was handed over twice", number)
	}
	c.countBox()
}

func (c *caller) countBox() {
	var left int64
	c.model.locked(func() { left = -c.model.worth[cashBox] })
	c.must("/cash/count", form{"bank_account": leaversPool, "counted": yuan(left)})
}

// leaveUnclaimed closes the account of a prisoner who has died with no known heir.
func (c *caller) leaveUnclaimed() bool {
	own := c.takeLeavers(1)
	if own == nil {
		return false
	}
	review, accepted := c.must("/accounts/"+own[0].number+"/settle/death?keep=1", form{"reference": "示例亡字第1号", "day": c.clock.date(0)})
	if accepted {
		c.await(review, func() {
			c.model.promise(isClosed, own[0].number)
			c.own.unclaimed = append(c.own.unclaimed, own[0])
		})
	}
	return accepted
}

// claim pays an heir all of the oldest unclaimed money, or a part, whose rest is then payRemainder's.
func (c *caller) claim() bool {
	owner, some := shift(&c.own.unclaimed)
	if !some {
		return false
	}
	route, to := "/accounts/"+owner.number+"/settle/remainder", c.newPayment(pick(c, owner.book(), c.upTo(owner.book()-1)))
	typed := form{"reference": "示例公证字第1号", "day": c.clock.date(0)}
	if to.fen == owner.book() {
		typed.with(payee(to.payee))
	} else {
		route += "?keep=1&payees=2"
		for name, text := range to.form() {
			typed[name+"_2"] = text
		}
	}
	review, accepted := c.must(route, typed)
	if accepted && c.mustApprove(review) {
		c.model.order(owner.number, to)
		c.closed = append(c.closed, owner.number)
		c.tally.count("claims paid")
	}
	return accepted
}
