package torture_test

func (c *caller) takeCash() bool {
	_, accepted := c.cash(c.anyPrisoner(), c.upTo(20_000))
	return accepted
}

func (c *caller) cash(account string, fen int64) (receipt string, accepted bool) {
	if receipt, accepted = c.submit(c.clerk, "/cash/new", form{"account": account, "amount": yuan(fen), "payer": "示例家属"}); accepted {
		c.model.promise(isPosted, receipt)
		c.model.credit(account, fen)
	}
	return receipt, accepted
}

// voidCash takes cash and hands it back. What the prisoner spends in between becomes a debt.
func (c *caller) voidCash() bool {
	account, fen := c.anyPrisoner(), c.upTo(20_000)
	receipt, accepted := c.cash(account, fen)
	if !accepted {
		return false
	}
	review, accepted := c.submit(c.clerk, "/cash/receipts/"+receipt+"/void", form{"reason": "金额有误"})
	if accepted {
		c.await(review, func() { c.model.credit(account, -fen) })
	}
	return accepted
}

type sheet struct {
	ID  string
	Fen int64
}

func (w *world) unbankedSheets() []sheet {
	return rows[sheet](w, `
		select `+hex("s.id")+`, sum(t.amount)::bigint from cash_sheets s join cash_receipts r on r.sheet_id = s.id join transactions t on t.id = r.transaction_id
		where s.banked_on is null and t.state = 'success' group by s.id order by s.day`)
}

// bankCash takes each sheet to the bank, unless more cash or a voiding gets in first.
func (c *caller) bankCash() (some bool) {
	for _, s := range c.unbankedSheets() {
		typed := form{"counted": yuan(s.Fen), "slip": c.unique(), "day": c.clock.date(0)}
		if _, banked := c.submit(c.clerk, "/cash/sheets/"+s.ID+"/bank", typed); banked {
			c.bank.book(movement{account: pool, fen: s.Fen, name: prison, party: "680000000001", memo: "现金存入 " + s.ID[:12]})
			some = true
		}
	}
	return some
}
