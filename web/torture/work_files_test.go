package torture_test

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
)

// payByFile enters a payout that waits for the next file.
func (c *caller) payByFile(w *wing) bool {
	from, to := pick(c, w.purses...), c.newPayment(pick(c, 5000, c.upTo(9000)))
	giveBack, accepted := c.spend(from, to.fen, func() bool { return c.pay(from.number, to) })
	if !accepted {
		return false
	}
	c.model.order(from.number, to)
	if review := c.pendingAbout("transaction:" + c.payoutTo(to)); review != "" && !c.rule(request{id: review}) {
		giveBack()
	} else {
		w.unsent[to.payee] = giveBack
	}
	return true
}

func (c *caller) finishWing() {
	if c.wing != nil {
		c.carryFile(c.wing)
	}
}

var seenField = regexp.MustCompile(`name="seen"[^>]*value="([^"]+)"|value="([^"]+)"[^>]*name="seen"`)

// carryFile exports what is approved and takes it to the bank, which pays most of the rows that it reads there. The news
// comes back in one result file, in two, or only on the statement.
func (c *caller) carryFile(w *wing) bool {
	if len(w.unsent) == 0 {
		return false
	}
	route := "/payout-files/new/" + w.bank
	seen := seenField.FindStringSubmatch(c.clerk.read(route))
	if seen == nil {
		c.verdict.add(kept, "%s offers none of %d approved payouts", route, len(w.unsent))
		return false
	}
	id, exported := c.submit(c.clerk, route, form{"seen": seen[1] + seen[2]})
	if !exported {
		c.verdict.add(answers, "%s was refused", route)
		return false
	}
	if other, again := c.submit(c.clerk, route, form{"seen": seen[1] + seen[2]}); again && other != id {
		c.verdict.add(once, "the payouts of file %s were exported again, as %s", id, other)
	}

	const heading = "收款账号,金额,业务参考号,状态\n"
	var (
		early, final = heading, heading
		failed       []func()
	)
	for _, row := range c.download(id) {
		payee, name, amount, memo, reference := row[0], row[1], row[2], row[3], row[4]
		giveBack, ordered := w.unsent[payee]
		delete(w.unsent, payee)
		status := "成功"
		if ordered && c.IntN(4) == 0 {
			status, failed = "失败", append(failed, giveBack)
		} else {
			c.bank.book(movement{account: w.bank, fen: -fenOf(amount), name: name, party: payee, memo: memo})
		}
		early += fmt.Sprintf("%s,%s,%s,%s\n", payee, amount, reference, pick(c, "处理中", strings.Replace(status, "失败", "处理中", 1)))
		final += fmt.Sprintf("%s,%s,%s,%s\n", payee, amount, reference, status)
	}
	if len(w.unsent) > 0 {
		c.verdict.add(kept, "file %s lacks %d approved payouts", id, len(w.unsent))
	}

	if c.IntN(3) == 0 && early != final {
		c.applyResult(id, early)
	}
	if c.IntN(3) == 0 {
		c.importStatement(w.bank, c.clock.date(-1))
	}
	if len(failed) == 0 && c.IntN(4) == 0 {
		c.tally.count("payout files left to the statement")
		return true
	}
	result := c.applyResult(id, final)
	if len(failed) > 0 && c.approve(c.pendingAbout("payout_result:"+result)) {
		for _, giveBack := range failed {
			c.tally.count("payouts failed by a result file")
			giveBack()
		}
	}
	return true
}

// download takes a file twice, and returns its rows. Where the original is lost on the way, the clerk works from a copy.
func (c *caller) download(id string) (payouts [][]string) {
	var file string
	for range 2 {
		file = c.insist("file "+id, func(address string) (string, bool) {
			shown := c.clerk.visit(address, "/payout-files/"+id+"/download", form{"_key": c.unique()})
			return shown.body, shown.status != 0
		})
	}
	warning, file, _ := strings.Cut(file, "\n")
	if !strings.Contains(warning, "COPY") {
		c.verdict.add(paidOnce, "file %s was given out twice as the original: %.200s", id, warning)
	}
	reader := csv.NewReader(strings.NewReader(file))
	reader.FieldsPerRecord = 5
	payouts, err := reader.ReadAll()
	if err != nil {
		c.verdict.add(answers, "file %s: %v", id, err)
	}
	return payouts
}

func (c *caller) applyResult(file, result string) (id string) {
	id, accepted := c.submit(c.clerk, "/payout-files/"+file+"/result", form{"file": result})
	if accepted {
		_, accepted = c.submit(c.clerk, "/payout-files/results/"+id+"/apply", nil)
	}
	if !accepted {
		c.verdict.add(answers, "an honest result of file %s was refused", file)
		return id
	}
	c.tally.count("result files applied")
	if _, again := c.submit(c.clerk, "/payout-files/results/"+id+"/apply", nil); again {
		c.verdict.add(once, "result %s was applied twice", id)
	}
	return id
}
