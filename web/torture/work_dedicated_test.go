package torture_test

import "time"

// dedicated is a bank account of one prisoner, whose family can also draw on it at the bank.
type dedicated struct {
	bank, owner string
	openedAt    int
	// sure is what is there even if no credit has been seen yet.
	sure int64
	// misread means that Farm now and then shows too low a balance. Such an account makes no payouts, since one that is
	// stuck would keep every later reading from counting.
	misread bool
}

func (c *caller) openDedicated() *dedicated {
	d := &dedicated{bank: "72" + c.unique(), owner: "46" + c.unique(), openedAt: c.made, sure: 300_000, misread: c.number%2 == 0}
	c.bank.open(d.bank, "DEVICE-"+d.bank, d.sure)
	review, accepted := c.submit(c.clerk, "/openings/dedicated", form{
		"bank_account": d.bank, "bank": "SCB", "channel": "branch", "device": "DEVICE-" + d.bank, "day": c.clock.date(-1), "balance": yuan(d.sure),
		"number": d.owner, "name": "示例" + d.owner, "personal": yuan(5000), "labour": yuan(d.sure - 5000),
	})
	if !accepted || !c.approve(review) {
		c.verdict.add(answers, "the sound opening of %s was refused", d.bank)
		return nil
	}
	c.model.open(d.owner, d.bank, d.sure)
	if d.misread {
		c.model.locked(func() { c.model.misread = append(c.model.misread, d.bank) })
	}
	c.tally.count("dedicated accounts opened")
	return d
}

// useDedicated moves money at the bank or through Bursar. Pulls and statements race to tell of it. Each withdrawal must
// be taken once, and what a wrong reading took must come back.
func (c *caller) useDedicated() (accepted bool) {
	if c.dedicated == nil || c.outgrown(c.dedicated.openedAt) {
		c.dedicated = c.openDedicated()
	}
	d, fen := c.dedicated, pick(c, 2000, c.upTo(7000))
	if d == nil || d.sure < fen {
		return false
	}
	switch c.IntN(5) {
	case 0:
		c.bank.book(movement{account: d.bank, fen: fen, name: "示例家属", party: "690000000001", memo: "生活费"})
		c.model.credit(d.owner, fen)
		accepted, fen = true, 0
	case 1:
		accepted = c.buy(d.owner, fen, false)
	case 2:
		if d.misread {
			c.bank.misread(d.bank, fen)
			_, accepted = c.submit(c.clerk, "/bank-accounts/"+d.bank+"/pull", nil)
			return accepted
		}
		to := c.newPayment(fen)
		if accepted = c.pay(d.owner, to); accepted {
			c.ordered(d.owner, to)
		}
	default:
		c.bank.book(movement{account: d.bank, fen: -fen, name: "示例自助设备", party: "690000000002", memo: "取款"})
		c.model.credit(d.owner, -fen)
		c.tally.count("withdrawals at the bank")
		accepted = true
	}
	d.sure -= fen
	switch c.IntN(4) {
	case 0:
		c.importStatement(d.bank, c.clock.date(-c.IntN(3)))
	case 1, 2:
		c.submit(c.clerk, "/bank-accounts/"+d.bank+"/pull", nil)
	}
	return accepted
}

// readAgain asks for readings, which are true by now, until no balance sync is left standing.
func (c *caller) readAgain(bank string) {
	var asked time.Time
	c.patiently("a true reading of "+bank+" to give back its syncs", func() bool {
		if value[bool](c.world, `
			select (select sum(book) from accounts where bank_account_id = b.id) = $2 and coalesce((
				select balance from balance_readings where bank_account_id = b.id and balance is not null and not partial
				order by read_at desc limit 1), $2) = $2
			from bank_accounts b where number = $1`, bank, c.bank.balances()[bank]) {
			return true
		}
		if time.Since(asked) > time.Second {
			asked = time.Now()
			c.bank.unlock()
			c.clock.jump(time.Minute)
			c.submit(c.clerk, "/bank-accounts/"+bank+"/pull", nil)
		}
		return false
	})
}
