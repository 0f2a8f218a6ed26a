package torturetest_test

// shortStay admits a prisoner, lets him have and spend some money, and asks to settle his account. Nobody else
// touches it, so the model knows what must be paid out.
func (c *caller) shortStay() bool {
	number := "44" + c.unique()
	bankAccount := value[string](c.world, `select id::text from bank_accounts where number = $1`, pool)
	_, admitted := c.submit(c.clerk, "/admissions/new", form{
		"number": number, "name": "示例" + number, "wing": "入监队", "admitted_on": c.clock.date(0), "bank_account": bankAccount,
	})
	if !admitted {
		return false
	}
	// Transfers all have one payee, so their amounts must tell them apart.
	to, spent := c.newPayment(10_000+c.model.serial()), c.upTo(2000)
	if _, taken := c.cash(number, to.fen+spent); !taken || !c.buy(number, spent, false) {
		return false
	}
	how, typed := pick(c, "release", "death", "transfer", "transfer"), form{"reference": "示例释字第1号", "day": c.clock.date(0)}
	if how == "transfer" && c.IntN(3) > 0 {
		to.payee, typed["destination"] = otherPool, otherPool
	} else {
		typed.with(payee(to.payee))
	}
	review, accepted := c.submit(c.clerk, "/accounts/"+number+"/settle/"+how, typed)
	if accepted {
		c.await(review, func() {
			c.model.order(number, to)
			c.model.promise(isClosed, number)
		})
	}
	return accepted
}
