package torture_test

import "fmt"

// admit returns the number of a new prisoner, or none if he was refused.
func (c *caller) admit(bank, wing string) string {
	number := "44" + c.unique()
	if _, admitted := c.submit(c.clerk, "/admissions/new", form{
		"number": number, "name": "示例" + number, "wing": wing, "admitted_on": c.clock.date(0),
		"bank_account": c.bankAccountID(bank),
	}); !admitted {
		return ""
	}
	c.model.open(number, bank, 0)
	return number
}

// shortStay admits a prisoner, lets him have and spend some money, and asks to settle his account. Nobody else
// touches it, so the model knows what must be paid out.
func (c *caller) shortStay() bool {
	number := c.admit(pool, "入监队")
	if number == "" {
		return false
	}
	// Transfers all have one payee, so their amounts must tell them apart.
	to, spent := c.newPayment(10_000+c.model.serial()), c.upTo(2000)
	if _, taken := c.cash(number, to.fen+spent); !taken || !c.buy(number, spent, false) {
		return false
	}
	how, typed := pick(c, "release", "death", "death", "transfer", "transfer"), form{"reference": "示例释字第1号", "day": c.clock.date(0)}
	var heirs []payment
	for i := range map[string]int{"release": c.IntN(2), "death": 1 + c.IntN(3)}[how] {
		heir := c.newPayment(pick(c, 2500, c.upTo(2500)))
		heirs, to.fen = append(heirs, heir), to.fen-heir.fen
		for name, text := range heir.form() {
			typed[fmt.Sprint(name, "_", i+2)] = text
		}
	}
	if how == "transfer" && c.IntN(3) > 0 {
		to.payee, typed["destination"] = otherPool, otherPool
	} else {
		typed.with(payee(to.payee))
	}
	review, accepted := c.submit(c.clerk, fmt.Sprint("/accounts/", number, "/settle/", how, "?payees=", 1+len(heirs)), typed)
	if accepted {
		c.await(review, func() {
			for _, share := range append(heirs, to) {
				c.model.order(number, share)
			}
			c.model.promise(isClosed, number)
			c.closed = append(c.closed, number)
			if len(heirs) > 0 {
				c.tally.count("settlements with several payees")
			}
		})
	}
	return accepted
}

// payRemainder pays out what has come back to a closed account, all of it to one new payee.
func (c *caller) payRemainder() bool {
	number := value[string](c.world, `
		select number from accounts where number = any($1) and status = 'closed' and book > 0 and in_transit = 0`, c.closed)
	if number == "" {
		return false
	}
	to := c.newPayment(0)
	review, accepted := c.submit(c.clerk, "/accounts/"+number+"/settle/remainder", payee(to.payee).with(form{"reference": "示例释字第2号", "day": c.clock.date(0)}))
	// The amount is the one that the supervisor is shown. Were it more than had come back, the account would be short at the end.
	if accepted && c.rule(request{id: review}) {
		to.fen = value[int64](c.world, `select amount from reviews where id = $1`, review)
		c.model.order(number, to)
	}
	return accepted
}
