package torture_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"bursar/domain/calendar"
)

// uploadBatch sends a file of wages, allowances, charges or adjustments for review, or discards it if it has a bad row.
func (c *caller) uploadBatch() bool {
	kind := pick(c, "wages", "allowances", "charges", "adjustments")
	b := &batch{house: map[string]string{"wages": payroll, "allowances": payroll, "charges": canteen, "adjustments": fees}[kind], gives: map[string]int64{}}
	for _, i := range c.Perm(prisoners)[:2+c.IntN(12)] {
		b.gives[prisoner(i)] = c.upTo(4000)
		if kind == "charges" || kind == "adjustments" && c.IntN(3) == 0 {
			b.gives[prisoner(i)] *= -1
		}
	}
	return c.sendBatch(kind, b)
}

// batchesSent spreads the batches over the months, so that few rows are left out as repeats.
var batchesSent atomic.Int64

const batchMonths = 60

func (c *caller) sendBatch(kind string, b *batch) bool {
	file, total := "编号,金额\n", int64(0)
	for _, account := range slices.Sorted(maps.Keys(b.gives)) {
		fen := b.gives[account]
		if kind == "charges" {
			fen = -fen
		}
		file, total = file+fmt.Sprintln(account+","+yuan(fen)), total+fen
	}
	var accepted bool
	b.id, accepted = c.submit(c.clerk, "/batches/new?kind="+kind, form{
		"title": "示例批次", "count": strconv.Itoa(len(b.gives)), "total": yuan(total), "against": "fees", "file": file,
		"period": calendar.Of(time.Now(), time.UTC).MonthStart().AddMonths(-int(batchesSent.Add(1) % batchMonths)).String()[:len("2006-01")],
	})
	if !accepted {
		return false
	}
	repeated := value[string](c.world, `select coalesce(string_agg(number, ' '), '') from batch_lines where batch_id = $1 and left_out`, b.id)
	for _, account := range strings.Fields(repeated) {
		delete(b.gives, account)
	}
	c.model.upload(b)
	seen := form{"version": value[string](c.world, `select version::text from batches where id = $1`, b.id)}
	if _, accepted = c.submit(c.clerk, "/batches/"+b.id+"/submit", seen); !accepted {
		c.submit(c.clerk, "/batches/"+b.id+"/discard", seen)
		return false
	}
	c.awaitAbout("batch:"+b.id, func() {
		if b.approved = true; !b.funded {
			c.batches.keep(c, b)
		}
	})
	return true
}

// reverseBatch leaves a debt with each prisoner who has spent the money.
func (c *caller) reverseBatch() bool {
	b, some := c.batches.last()
	if !some {
		return false
	}
	_, accepted := c.submit(c.clerk, "/batches/"+b.id+"/reverse", form{"reason": "名单有误"})
	if accepted {
		c.awaitAbout("batch:"+b.id, func() { b.reversalApproved = true })
	}
	return accepted
}

// fundPayroll expects a receipt, which the employer pays once that is approved.
func (c *caller) fundPayroll() bool {
	const employer = "示例劳务公司"
	fen, reference := 30_000+c.upTo(30_000), "GZ"+c.unique()
	review, accepted := c.submit(c.clerk, "/receipts/new", form{"account": payroll, "amount": yuan(fen), "payer": employer, "reference": reference})
	if accepted {
		c.await(review, func() {
			c.bank.book(movement{account: pool, fen: fen, name: employer, party: "650000000001", memo: reference})
			c.model.credit(payroll, fen)
		})
	}
	return accepted
}
