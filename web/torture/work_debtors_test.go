package torture_test

import "strconv"

// debtor is a prisoner under a court order, whose account only one caller touches.
type debtor struct {
	number, order string
	percent       int64
	standing
}

// standing is how his money divides. Owed is what the order has yet to collect, and Debt what he owes the institution.
type standing struct{ Free, Held, Owed, Debt int64 }

// receive gives the order its share of a credit, and returns the way to undo both.
func (d *debtor) receive(fen int64) (undo func()) {
	share := min(d.Owed, fen*d.percent/100)
	d.Free, d.Held, d.Owed = d.Free+fen-share, d.Held+share, d.Owed-share
	return func() {
		left := d.Free - (fen - share)
		d.Free, d.Debt, d.Held, d.Owed = max(left, 0), max(-left, 0), d.Held-share, d.Owed+share
	}
}

// income pays a prisoner, and returns the way to have two people take that back. It returns nil if it was refused.
type income func(number string, fen int64) (takeBack func() bool)

func (c *caller) voidUnderOrder() bool {
	return c.undoUnderOrder(pool, func(number string, fen int64) func() bool {
		receipt, taken := c.cash(number, fen)
		if !taken {
			return nil
		}
		return func() bool {
			review, asked := c.submit(c.clerk, "/cash/receipts/"+receipt+"/void", form{"reason": "金额有误"})
			if !asked || !c.rule(request{id: review}) { // the sheet may have been banked
				return false
			}
			c.model.credit(number, -fen)
			return true
		}
	})
}

func (c *caller) reverseUnderOrder(w *wing) bool {
	return c.undoUnderOrder(w.bank, func(number string, fen int64) func() bool {
		wages := map[string]int64{number: fen}
		b := c.payNow(w, w.nextPeriod(), wages, wages)
		if b == nil {
			return nil
		}
		return func() bool { return c.reverseNow(b) }
	})
}

// undoUnderOrder takes back a credit of which a court order has had its share, and may then pay the right amount.
// Amounts are whole yuan, so no share is rounded.
func (c *caller) undoUnderOrder(bank string, pay income) bool {
	d := &debtor{number: c.admit(bank, "入监队"), percent: pick[int64](c, 30, 50), standing: standing{Free: 100 * c.upTo(50), Owed: 100 * c.upTo(90)}}
	if d.number == "" || pay(d.number, d.Free) == nil {
		return false
	}
	if !c.enterOrder(d) {
		c.verdict.add(answers, "a sound court order against %s was refused", d.number)
		return false
	}
	c.model.locked(func() { c.model.debtors = append(c.model.debtors, d) })

	fen := 100 * c.upTo(90)
	takeBack := pay(d.number, fen)
	if takeBack == nil {
		return false
	}
	undo := d.receive(fen)
	if spent := c.upTo(d.Free); c.IntN(2) == 0 && c.buy(d.number, spent, false) {
		d.Free -= spent
	}
	if !takeBack() {
		return false
	}
	undo()
	if fen = 100 * c.upTo(90); d.Debt == 0 && c.IntN(2) == 0 && pay(d.number, fen) != nil {
		d.receive(fen)
	}
	return true
}

func (c *caller) enterOrder(d *debtor) (approved bool) {
	d.order, approved = c.submit(c.clerk, "/accounts/"+d.number+"/court-orders/new", form{
		"kind": "fine", "total": yuan(d.Owed), "reference": c.unique(), "authority": "示例县人民法院", "share": strconv.FormatInt(d.percent, 10), "priority": "1",
	}.with(payee("6400000001")))
	return approved && c.approve(c.pendingAbout("transaction:"+d.order))
}
