package reconcile

import (
	"bursar/domain/discrepancy"
	"bursar/domain/money"
)

// Past is a bank account's books at the end of an earlier day.
type Past struct {
	GeneralLedger money.Amount
	// Aligned is what has been posted since only to follow the bank's balance, with no line behind it.
	Aligned money.Amount
}

// Run reconciles that day. The books are today's, set against the bank's figure of then, and open are the
// discrepancies about lines in that figure. What one side booked by then and the other later is in transit.
func (p Past) Run(books Books, open []discrepancy.Discrepancy) Run {
	run := Run{GeneralLedger: p.GeneralLedger, Figure: books.Figure, Difference: books.Difference() - p.Aligned}
	run.NetInTransit = run.GeneralLedger - run.Figure.Balance - run.Difference
	leftOver := run.Difference
	for _, d := range open {
		run.Gross, leftOver = run.Gross+d.Unbooked.Abs(), leftOver-d.Unbooked
	}
	run.Gross += leftOver.Abs()
	return run
}
