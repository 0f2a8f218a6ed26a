package torture_test

import (
	"fmt"
	"strconv"
)

const wingPayroll = 1_000_000

// outgrown reports whether a caller's next bank account is due. A long run has about 30 of each kind.
func (c *caller) outgrown(openedAt int) bool {
	return int64(c.made-openedAt) > max(700, *operations/32)
}

// wing is a pooled bank account that a caller has moved in. It pays by the file channel.
type wing struct {
	bank     string
	openedAt int
	purses   []*purse
	// unsent has the way to give back each payout that no file has taken yet, by payee.
	unsent map[string]func()
	wages  int64
	// periods counts the months that nextPeriod has given out.
	periods int
}

// inWing does the work on the caller's newest wing, after moving one in if that is due.
func inWing(work func(*caller, *wing) bool) func(*caller) bool {
	return func(c *caller) bool {
		if c.wing == nil || c.outgrown(c.wing.openedAt) {
			c.finishWing()
			c.wing = c.moveIn()
		}
		return c.wing != nil && work(c, c.wing)
	}
}

// moveIn loads the opening balances of a new bank account into the live site.
func (c *caller) moveIn() *wing {
	w := &wing{bank: "71" + c.unique(), openedAt: c.made, unsent: map[string]func(){}}
	file, total := "编号,姓名,个人款,劳动报酬,冻结金额\n", int64(0)
	for range 3 {
		p := &purse{number: "45" + c.unique(), personal: c.upTo(12_000), labour: 150_000 + c.upTo(50_000), frozen: pick(c, 0, c.upTo(9000))}
		file += fmt.Sprintf("%[1]s,示例%[1]s,%s,%s,%s\n", p.number, yuan(p.personal), yuan(p.labour), yuan(p.frozen))
		w.purses, total = append(w.purses, p), total+p.personal+p.labour+p.frozen
	}
	id, accepted := c.submit(c.clerk, "/openings/new", form{
		"bank_account": w.bank, "bank": "示例银行", "channel": "portal", "day": c.clock.date(-1), "balance": yuan(total + wingPayroll),
		"payroll": yuan(wingPayroll), "count": strconv.Itoa(len(w.purses)), "total": yuan(total), "file": file,
	})
	if accepted {
		id, accepted = c.submit(c.clerk, "/openings/"+id+"/submit", nil)
	}
	if !accepted || !c.approve(id) {
		c.verdict.add(answers, "the sound opening balances of %s were refused", w.bank)
		return nil
	}
	c.bank.open(w.bank, "", total+wingPayroll)
	c.model.credit(w.bank+"-payroll", wingPayroll)
	for _, p := range w.purses {
		c.model.open(p.number, w.bank, p.personal+p.labour+p.frozen)
	}
	c.model.locked(func() {
		c.model.purses, c.model.byFile = append(c.model.purses, w.purses...), append(c.model.byFile, w.bank)
	})
	c.tally.count("pools moved in")
	return w
}

func (c *caller) buyInWing(w *wing) bool {
	from, fen := pick(c, w.purses...), c.upTo(4000)
	_, accepted := c.spend(from, fen, func() bool { return c.buy(from.number, fen, false) })
	return accepted
}

// payWing pays wages that the opening balance has funded, so nothing can excuse them from posting.
func (c *caller) payWing(w *wing) bool {
	b := &batch{house: w.bank + "-payroll", gives: map[string]int64{}, funded: true}
	for _, p := range w.purses {
		b.gives[p.number] = c.upTo(9000)
		w.wages += b.gives[p.number]
	}
	return w.wages <= wingPayroll && c.sendBatch("wages", b)
}
