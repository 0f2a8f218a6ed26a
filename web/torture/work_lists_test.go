package torture_test

import (
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// payoutList is a file of payouts, which may be uploaded more than once.
type payoutList struct {
	file string
	rows []*listedPayout
	// twin is a second draft that was made before the first was approved.
	twin string
}

type listedPayout struct {
	from    string
	to      payment
	ordered bool
}

type rowOutcome struct{ LeftOut, Unpaid bool }

func (w *world) rowOutcomes(list string) []rowOutcome {
	return rows[rowOutcome](w, `
		select r->'left_out' is not null, r->'unpaid' is not null
		from payout_lists, jsonb_array_elements(content::jsonb) with ordinality each_row (r, n) where id = $1 order by n`, list)
}

// payList sends a list for review. Its first row is of a prisoner who may spend the money meanwhile, and its second of nobody.
func (c *caller) payList() bool {
	own := c.takeLeavers(1)
	if own == nil {
		return false
	}
	list := &payoutList{file: "人员编号,姓名,金额,收款人户名,收款银行,收款账号\n"}
	add := func(from string, fen int64) {
		to := c.newPayment(fen)
		name, typed := value[string](c.world, `select name from accounts where number = $1`, from), payee(to.payee)
		list.file += fmt.Sprintf("%s,%s,%s,%s,%s,%s\n", from, name, yuan(fen), typed["to_name"], typed["to_bank"], to.payee)
		list.rows = append(list.rows, &listedPayout{from: from, to: to})
	}
	add(own[0].number, own[0].book())
	add("9999", 100)
	for _, i := range c.Perm(prisoners)[:2+c.IntN(3)] {
		add(prisoner(i), pick(c, 5000, c.upTo(9000)))
	}
	id := c.uploadList(list)
	if c.IntN(3) == 0 {
		list.twin = c.uploadList(list)
	}
	review, accepted := c.sendList(list, id)
	if !accepted {
		return false
	}
	spent := c.IntN(2) == 0 && c.buy(own[0].number, 1, false)
	c.await(review, func() {
		if outcomes := c.enterList(list, id); len(outcomes) != len(list.rows) || outcomes[0] != (rowOutcome{Unpaid: spent}) || !outcomes[1].LeftOut {
			c.verdict.add(answers, "the rows of list %s ended as %+v; its first payer was short: %t", id, outcomes, spent)
		}
		c.own.paidLists = append(c.own.paidLists, list)
		if c.IntN(2) == 0 {
			c.payListAgain()
		}
	})
	return true
}

// payListAgain is a clerk who does not know that a list was paid, and sends whatever Bursar does not question.
func (c *caller) payListAgain() bool {
	list, some := shift(&c.own.paidLists)
	if !some {
		return false
	}
	id := list.twin
	if id == "" {
		id = c.uploadList(list)
	}
	if review, accepted := c.sendList(list, id); accepted {
		c.await(review, func() { c.enterList(list, id) })
	}
	c.tally.count("payout lists uploaded again")
	return true
}

func (c *caller) uploadList(list *payoutList) (id string) {
	id, accepted := c.must("/payout-lists/new", form{"title": "示例汇款", "file": list.file})
	if !accepted {
		return ""
	}
	c.own.lists = append(c.own.lists, id)
	return id
}

// sendList leaves out the rows that Bursar questions, and sends the rest for review.
func (c *caller) sendList(list *payoutList, id string) (review string, accepted bool) {
	if id == "" {
		return "", false
	}
	route := "/payout-lists/" + id
	c.submit(c.clerk, route+"/leave-out", c.seenOn(route+"/leave-out").with(form{"reason": "另行核实"}))
	seen := c.seenOn(route + "/submit")
	// A payout that was given back may rightly be made again, but the bank's ledger would not tell the two apart.
	givenBack := collect(c.world, pgx.RowTo[string], `
		select to_account from payouts join transactions using (id) where strpos($1, to_account) > 0 and state in ('failed', 'reversed')`, list.file)
	for i, outcome := range c.rowOutcomes(id) {
		if !outcome.LeftOut && slices.Contains(givenBack, list.rows[i].to.payee) {
			return "", false
		}
	}
	return c.submit(c.clerk, route+"/submit", seen)
}

// enterList tells the model of an approved list. A row is due once, however many lists have it.
func (c *caller) enterList(list *payoutList, id string) []rowOutcome {
	outcomes := c.rowOutcomes(id)
	for i, outcome := range outcomes {
		switch row := list.rows[i]; {
		case outcome.Unpaid:
			c.tally.count("listed payouts short at the approval")
		case !outcome.LeftOut && !row.ordered:
			row.ordered = true
			c.ordered(row.from, row.to)
			c.tally.count("listed payouts entered")
		}
	}
	return outcomes
}
