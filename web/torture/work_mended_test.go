package torture_test

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// ownMonths come before those of other batches, and within the ten years that a batch may state.
const ownMonths = 50

// nextPeriod is a month for which no other batch pays the wing.
func (w *wing) nextPeriod() string {
	w.periods++
	year, month, _ := time.Now().Date()
	return time.Date(year, month-batchMonths-time.Month(w.periods), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
}

// mendWages posts the good rows of a file with a mistyped number, and then the whole file as it was mended.
func (c *caller) mendWages(w *wing) bool {
	period, whole := w.nextPeriod(), map[string]int64{}
	for _, p := range w.purses {
		whole[p.number] = c.upTo(9000)
	}
	missed := pick(c, w.purses...).number
	good := maps.Clone(whole)
	delete(good, missed)
	mistyped := maps.Clone(good)
	mistyped[missed+"0"] = whole[missed]
	return c.payNow(w, period, mistyped, good) != nil && c.payNow(w, period, whole, map[string]int64{missed: whole[missed]}) != nil
}

// payNow sees a file of wages through to its posting. Due is what it should pay, which the books are not asked.
func (c *caller) payNow(w *wing, period string, listed, due map[string]int64) *batch {
	file, total := "编号,金额\n", int64(0)
	for _, account := range slices.Sorted(maps.Keys(listed)) {
		file, total = file+account+","+yuan(listed[account])+"\n", total+listed[account]
	}
	if w.wages+total > wingPayroll || w.periods > ownMonths {
		return nil
	}
	w.wages += total
	b := &batch{house: w.bank + "-payroll", gives: due, funded: true}
	b.id, b.approved = c.submit(c.clerk, "/batches/new?kind=wages", form{
		"title": "示例工资", "count": strconv.Itoa(len(listed)), "total": yuan(total), "period": period, "file": file,
	})
	if b.approved {
		c.model.upload(b)
		if len(listed) > len(due) {
			c.submit(c.clerk, "/batches/"+b.id+"/leave-out", c.versionOf(b).with(form{"reason": "编号有误"}))
		}
		_, sent := c.submit(c.clerk, "/batches/"+b.id+"/submit", c.versionOf(b))
		b.approved = sent && c.approve(c.pendingAbout("batch:"+b.id))
	}
	if !b.approved {
		c.verdict.add(answers, "the sound wages of %s for %s were refused", w.bank, period)
		return nil
	}
	c.awaitBatch(b, "posted")
	return b
}

func (c *caller) reverseNow(b *batch) bool {
	_, asked := c.submit(c.clerk, "/batches/"+b.id+"/reverse", form{"reason": "名单有误"})
	b.reversalApproved = asked && c.rule(request{id: c.pendingAbout("batch:" + b.id)})
	return b.reversalApproved && c.awaitBatch(b, "reversed")
}

func (c *caller) awaitBatch(b *batch, state string) bool {
	return c.patiently("batch "+b.id+" to be "+state, func() bool { return value[string](c.world, `select state from batches where id = $1`, b.id) == state })
}
