package torture_test

import (
	"fmt"
	"slices"
	"strings"

	"bursar/web/accuracy"
)

// sons are the prisoners for whom careless relatives pay. Their numbers run in sequence, so a slip gives a neighbour's.
var sons = strings.Fields("赵示甲 钱示乙 孙示丙 李示丁 周示戊 吴示己 郑示庚 王示辛 冯示壬 陈示癸")

func son(i int) string { return fmt.Sprint(5501000010 + i) }

// sonsAccounts is their part of the site file.
func sonsAccounts() (accounts string) {
	for i, name := range sons {
		accounts += fmt.Sprintf("  - {number: %q, name: %s, bank_account: %q}\n", son(i), name, pool)
	}
	return accounts
}

// carelessDeposit has few amounts, and those of other lines and of payouts. The son may spend before it is his.
func (c *caller) carelessDeposit() bool {
	i := c.IntN(len(sons))
	payer, neighbour := fmt.Sprint("示例家属", i), son((i+c.IntN(len(sons)-1)+1)%len(sons))
	note := accuracy.Careless(c.Rand, son(i), sons[i], payer)
	switch c.IntN(10) {
	case 0, 1:
		note = accuracy.Note{Text: neighbour + " " + sons[i], Number: neighbour, Name: sons[i], Kind: "a neighbour’s number, with the name"}
	case 2:
		note = accuracy.Note{Text: neighbour, Number: neighbour, Kind: "a neighbour’s number alone"}
	}
	c.happen(movement{
		account: pool, fen: 5000 * c.upTo(2), name: payer, party: fmt.Sprint(611000000010 + i), memo: strings.Join(strings.Fields(note.Text), " "),
	}, truth{
		owner: son(i), plain: note.Number == son(i) && note.Name == sons[i],
		traceless: note.Number != "" && note.Number != son(i) && note.Name == "",
	})
	c.tally.count("deposits with " + note.Kind)
	if c.IntN(3) == 0 {
		c.buy(son(i), c.upTo(9000), false)
	}
	return true
}

// giveBack has a payee pay in some or all of what he was paid, in words that a bank might use. The payout stays paid.
func (c *caller) giveBack() bool {
	paid := c.bank.payments()
	for _, p := range slices.Backward(paid[max(0, len(paid)-30):]) {
		var from string
		c.model.locked(func() { from = c.model.payouts[p.payment] })
		if from < prisoner(0) || from >= prisoner(prisoners) || !c.model.keep(p.payment) {
			continue
		}
		memo := strings.TrimSpace(pick(c, from, from, "") + pick(c, " 用不完 退回给儿子", "退回", " 退款", " 多的退回"))
		c.happen(movement{account: pool, fen: pick(c, p.fen, p.fen-p.fen*4/10), name: payee(p.payee)["to_name"], party: p.payee, memo: memo}, truth{owner: from})
		return true
	}
	return false
}

// equalDebit has the bank take, for something else, just the amount of a payout whose outcome is unknown.
func (c *caller) equalDebit() bool {
	fen := value[int64](c.world, `
		select amount from transactions t join bank_accounts b on b.id = t.bank_account_id
		where state = 'timeout' and b.number = $1 order by t.no desc limit 1`, pool)
	if fen == 0 || c.IntN(3) == 0 {
		from, to := c.anyPrisoner(), c.newPayment(c.upTo(6000))
		c.bank.loseNextPayout()
		if !c.pay(from, to) {
			return false
		}
		c.ordered(from, to)
		fen = to.fen
	}
	c.happen(pick(c,
		movement{account: pool, fen: -fen, memo: "账户管理费"},
		movement{account: pool, fen: -fen, memo: "网银年费"},
		movement{account: pool, fen: -fen, name: "示例水务公司", party: "660000000002", memo: "转账支出"},
	), truth{owner: fees})
	return true
}
