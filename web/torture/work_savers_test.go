package torture_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// sendDraft sends a batch of the savers for review, and discards it if that is refused.
func (c *caller) sendDraft(b *batch) (review string, accepted bool) {
	b.funded = true
	c.model.upload(b)
	if _, accepted = c.submit(c.clerk, "/batches/"+b.id+"/submit", c.versionOf(b)); !accepted {
		c.submit(c.clerk, "/batches/"+b.id+"/discard", c.versionOf(b))
		return "", false
	}
	return c.pendingAbout("batch:" + b.id), true
}

func (w *world) versionOf(b *batch) form {
	return form{"version": value[string](w, `select version::text from batches where id = $1`, b.id)}
}

// postTwins sends for review two drafts that give the same, as two clerks might, and approves whatever gets that far.
// Only the first is due.
func (c *caller) postTwins(drafts ...*batch) (posted bool) {
	reviews := make([]string, len(drafts))
	for i, b := range drafts {
		if i > 0 {
			b.gives = nil
		}
		reviews[i], _ = c.sendDraft(b)
	}
	if reviews[0] == "" {
		c.verdict.add(answers, "the sound batch %s was refused", drafts[0].id)
	}
	for i, b := range drafts {
		if b.approved = reviews[i] != "" && c.mustApprove(reviews[i]); b.approved {
			c.patiently("batch "+b.id, func() bool { return value[bool](c.world, `select state <> 'posting' from batches where id = $1`, b.id) })
		}
	}
	return drafts[0].approved
}

// refundGoods posts an order for soap and paper, and refunds either all the paper or one bar of each one's soap.
func (c *caller) refundGoods() bool {
	c.bulk.saving.RLock()
	defer c.bulk.saving.RUnlock()
	const house = saversPool + "-canteen"
	order, refund := &batch{house: house, gives: map[string]int64{}}, map[string]int64{}
	soap, paper, byList := c.upTo(900), c.upTo(300), c.IntN(2) == 0
	file, missing, total := "编号,商品名称,数量,单价\n", "编号,商品名称,未送达数量\n", int64(0)
	for _, i := range c.Perm(savers)[:2+c.IntN(3)] {
		bars, pads := c.upTo(3), c.upTo(4)
		file += fmt.Sprintf("%[1]s,香皂,%d,%s\n%[1]s,信纸,%[4]d,%s\n", saver(i), bars, yuan(soap), pads, yuan(paper))
		missing += saver(i) + ",香皂,1\n"
		order.gives[saver(i)], refund[saver(i)] = -bars*soap-pads*paper, pads*paper
		if total -= order.gives[saver(i)]; byList {
			refund[saver(i)] = soap
		}
	}
	// Each order is for another month, as far as possible, so that no row is taken for a repeat.
	c.bulk.mu.Lock()
	c.bulk.orders++
	now := c.clock.now()
	month := now.AddDate(0, -c.bulk.orders%100, 1-now.Day()).Format("2006-01")
	c.bulk.mu.Unlock()
	var accepted bool
	if order.id, accepted = c.must("/batches/new?kind=charges", form{
		"title": "示例订购", "count": strconv.Itoa(2 * len(refund)), "total": yuan(total), "period": month, "file": file,
	}); !accepted {
		return false
	}
	if value[bool](c.world, `select bool_or(left_out) from batch_lines where batch_id = $1`, order.id) {
		c.must("/batches/"+order.id+"/discard", c.versionOf(order))
		return false
	}
	if !c.postTwins(order) {
		return false
	}

	typed := form{"title": "缺货", "goods": "信纸"}
	if byList {
		typed = form{"title": "缺货", "file": missing}
	}
	return c.draftTwice("/batches/"+order.id+"/refund", typed, house, refund)
}

// draftTwice fills in a form twice before either draft is posted, and once more afterwards.
func (c *caller) draftTwice(route string, typed form, house string, gives map[string]int64) bool {
	var drafts []*batch
	for range 2 {
		id, drafted := c.must(route, typed)
		if !drafted {
			return false
		}
		drafts = append(drafts, &batch{id: id, house: house, gives: gives})
	}
	if !c.postTwins(drafts...) {
		return false
	}
	if id, drafted := c.submit(c.clerk, route, typed); drafted {
		if review, sent := c.sendDraft(&batch{id: id, house: house}); sent {
			c.verdict.add(once, "batch %s repeats %s, and is in review %s", id, drafts[0].id, review)
		}
	}
	return true
}

// shareInterest has the bank pay interest for the days since it last did, and shares all of it.
func (c *caller) shareInterest() bool {
	if !c.bulk.sharing.TryLock() {
		return false
	}
	defer c.bulk.sharing.Unlock()
	from, through := c.clock.date(-30), c.clock.date(-1)
	if c.bulk.sharedThrough == through {
		return false
	} else if c.bulk.sharedThrough != "" {
		from = value[string](c.world, `select ($1::text::date + 1)::text`, c.bulk.sharedThrough)
	}
	c.bulk.saving.Lock() // what was being posted at midnight is in the books after this
	c.bulk.sharedThrough = through
	c.bulk.saving.Unlock()

	fen := 1000 + c.upTo(9000)
	shares := c.sharesOf(fen, from, through)
	if len(shares) == 0 || !c.bookToHouse(movement{account: saversPool, fen: fen, name: "示例银行", party: "660000000001", memo: "结息"}, "fees") {
		return false
	}
	typed := form{"title": "示例利息", "from": from, "to": through, "amount": yuan(fen)}
	return c.draftTwice("/batches/interest?pool="+saversPool, typed, saversPool+"-fees", shares)
}

// sharesOf divides a sum by the savers' balances at the end of each day, and gives the odd fen to the largest remainders.
func (w *world) sharesOf(fen int64, from, through string) map[string]int64 {
	type weight struct {
		Number      string
		BalanceDays int64
	}
	weights := rows[weight](w, `
		select a.number, sum(e.book)::bigint
		from generate_series($2::text::date, $3::text::date, '1 day') each_day
		join entries e on e.day <= each_day::date join accounts a on a.id = e.account_id join bank_accounts b on b.id = a.bank_account_id
		where b.number = $1 and a.kind = 'prisoner' group by 1 order by 1`, saversPool, from, through)
	var whole int64
	for _, one := range weights {
		whole += one.BalanceDays
	}
	shares, odd := map[string]int64{}, fen
	for _, one := range weights {
		shares[one.Number] = fen * one.BalanceDays / whole
		odd -= shares[one.Number]
	}
	slices.SortStableFunc(weights, func(a, b weight) int { return cmp.Compare(fen*b.BalanceDays%whole, fen*a.BalanceDays%whole) })
	for _, one := range weights[:min(int(odd), len(weights))] {
		shares[one.Number]++
	}
	return shares
}
