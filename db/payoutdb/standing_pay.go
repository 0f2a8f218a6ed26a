package payoutdb

import (
	"context"
	"errors"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// standingLimit bounds the orders of one run. The next run takes more.
const standingLimit = 5000

// PayStandingOrders deals with each period that has fallen due: it makes its payout, or records why not.
// It waits while the books are read-only, or may not know what has been paid.
func PayStandingOrders(ctx context.Context, tx *db.Tx) error {
	if paused := tx.Settings.Pauses.CheckWritable() != nil; paused {
		return nil
	}
	orders, err := lockStanding(ctx, tx, `next_on <= $2 order by no limit $3`, tx.Day, standingLimit)
	if orders = intact(orders); err != nil || len(orders) == 0 {
		return err
	}
	switch err := tx.CheckNewest(ctx); {
	case errors.Is(err, db.ErrBehind):
		return nil
	case err != nil:
		return err
	}
	run, err := startRun(ctx, tx, orders)
	if err != nil {
		return err
	}
	for i := range orders {
		run.plan(tx, &orders[i])
	}
	if err := run.pay(ctx, tx); err != nil {
		return err
	}
	if err := saveStanding(ctx, tx, orders...); err != nil {
		return err
	}
	return savePeriods(ctx, tx, run.periods...)
}

// standingRun is one run of PayStandingOrders.
type standingRun struct {
	payers    map[ledger.AccountID]ledger.Account
	histories map[ledger.AccountID]payout.History
	// lossFound is when work was last found to be lost, and lostThrough that day.
	lossFound   time.Time
	lostThrough calendar.Day

	periods []payout.Period
	due     []duePeriod
}

// duePeriod is one of the periods that is to be paid.
type duePeriod struct {
	at      int
	order   *payout.StandingOrder
	request Request
}

func startRun(ctx context.Context, tx *db.Tx, orders []payout.StandingOrder) (run standingRun, err error) {
	ids := db.Map(orders, func(o payout.StandingOrder) ledger.AccountID { return o.Account })
	if run.payers, err = ledgerdb.AccountsByID(ctx, tx, ids...); err != nil {
		return run, err
	}
	if run.histories, err = Histories(ctx, tx, ids...); err != nil {
		return run, err
	}
	losses, err := db.Values[time.Time](ctx, tx, `select found_at from losses where institution_id = $1 order by 1 desc limit 1`, tx.Institution())
	if len(losses) > 0 {
		run.lossFound, run.lostThrough = losses[0], tx.Settings.AccountingDay(losses[0], tx.Zone)
	}
	return run, err
}

func (run *standingRun) plan(tx *db.Tx, order *payout.StandingOrder) {
	for _, period := range order.Advance(tx.Day, run.lostThrough) {
		if run.periods = append(run.periods, period); period.Open {
			continue
		}
		request := periodRequest(tx, *order, run.payers[order.Account], period.Due)
		if past, repeats := run.histories[order.Account].Repeated(order.Terms, tx.Day-payout.RecoveredDays, tx.Day); repeats {
			request.Overlaps = []phrase.Message{past.AsRepeat()}
		}
		if order.UsedAt.Before(run.lossFound) {
			request.Approved, request.AlwaysReview = false, true
			request.Warnings = []phrase.Message{phrase.Say("{0} may have been ended in work that the books lost. If so, reject this and end it again.", order.Name())}
		}
		run.due = append(run.due, duePeriod{at: len(run.periods) - 1, order: order, request: request})
	}
}

func (run *standingRun) pay(ctx context.Context, tx *db.Tx) error {
	outcomes, err := createEach(ctx, tx, db.Map(run.due, func(d duePeriod) Request { return d.request }))
	if err != nil {
		return err
	}
	for i, d := range run.due {
		period := &run.periods[d.at]
		if refusal := outcomes[i].periodRefusal(); refusal != nil {
			period.Miss(refusal.Message)
			continue
		}
		period.Payout, d.order.UsedAt = outcomes[i].ID, tx.Now
		auditPeriod(tx, *d.order, *period)
	}
	for _, period := range run.periods {
		if period.Open {
			tx.Audit(AboutStandingOrder(period.Order), "standing_order.missed", phrase.Say("The payout due on {0} was not made. {1}", period.Due, period.Problem))
		}
	}
	return nil
}

// periodRequest derives the payout's id from the prisoner, the payee and the month, and not from the order. So no
// month is paid twice by an order that replaces another, or that is entered again after lost work.
func periodRequest(tx *db.Tx, order payout.StandingOrder, payer ledger.Account, due calendar.Day) Request {
	request := requestFor(tx.DerivedID("standing payout", payer.Number, order.Payee.Account, due.MonthStart().String()), payer.ID, order.Terms)
	request.Signed = order.Steps
	return request
}

func (c creation) periodRefusal() *fault.Error {
	if c.replayed || errors.Is(c.refusal, fault.ErrKeyReused) {
		return fault.Conflict("already_paid", "A standing order has already made payout {0} to this payee for this month. Pay again only if that one did not arrive.", c.request.ID.Short())
	}
	return c.refusal
}

func auditPeriod(tx *db.Tx, order payout.StandingOrder, period payout.Period) {
	tx.Audit(About(period.Payout), "payout.standing", phrase.Say("Entered for {0}, due on {1}.", order.Name(), period.Due))
}

// PayMissed makes the payout of a period that was missed. It is always reviewed, and the reviewer is told why it is late.
func PayMissed(ctx context.Context, tx *db.Tx, id ref.ID, due calendar.Day) (payout.Payout, error) {
	order, period, err := lockMissed(ctx, tx, id, due)
	if err != nil {
		return payout.Payout{}, err
	}
	payer, err := ledgerdb.Account(ctx, tx, order.Account)
	if err != nil {
		return payout.Payout{}, err
	}
	request := periodRequest(tx, order, payer, due)
	if request.ID, err = afterUnpaid(ctx, tx, request.ID); err != nil {
		return payout.Payout{}, err
	}
	histories, err := Histories(ctx, tx, payer.ID)
	if err != nil {
		return payout.Payout{}, err
	}
	// It may have been made up for by hand, or from a list, at any time since.
	if past, repeats := histories[payer.ID].Repeated(order.Terms, due-payout.RecoveredDays, tx.Day); repeats {
		request.Overlaps = []phrase.Message{past.AsRepeat()}
	}
	request.Approved, request.AlwaysReview = false, true
	request.Warnings = []phrase.Message{phrase.Say("The payout due on {0} was not made. {1}", due, period.Problem)}
	made, err := db.Only(createEach(ctx, tx, []Request{request}))
	if err != nil {
		return payout.Payout{}, err
	}
	if refusal := made.periodRefusal(); refusal != nil {
		return payout.Payout{}, refusal
	}
	period.Payout, period.Open = made.ID, false
	auditPeriod(tx, order, period)
	tx.Audit(AboutStandingOrder(id), "standing_order.paid_late", phrase.Say("The payout due on {0} was entered late.", due))
	return made.Payout, savePeriods(ctx, tx, period)
}

// afterUnpaid returns the id for a month's payout, passing over those that failed or that the bank gave back.
// Each follows from the last, so the month still has only one that can pay.
func afterUnpaid(ctx context.Context, tx *db.Tx, id ref.ID) (ref.ID, error) {
	for {
		earlier, err := ledgerdb.Transaction(ctx, tx, id)
		if errors.Is(err, db.ErrNotFound) {
			return id, nil
		}
		if err != nil || earlier.Broken || !earlier.Unpaid() {
			return id, err
		}
		id = tx.DerivedID("standing payout again", id.String())
	}
}

// SkipMissed lets a period that was missed go unpaid.
func SkipMissed(ctx context.Context, tx *db.Tx, id ref.ID, due calendar.Day, reason string) error {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return err
	}
	order, period, err := lockMissed(ctx, tx, id, due)
	if err != nil {
		return err
	}
	period.Open = false
	tx.Audit(AboutStandingOrder(id), "standing_order.skipped", phrase.Say("{0}: the payout due on {1} is let go ({2})", order.Name(), due, reason))
	return savePeriods(ctx, tx, period)
}

func lockMissed(ctx context.Context, tx *db.Tx, id ref.ID, due calendar.Day) (payout.StandingOrder, payout.Period, error) {
	order, err := lockIntact(ctx, tx, id)
	if err != nil {
		return order, payout.Period{}, err
	}
	periods, err := Periods(ctx, tx, order)
	if err != nil {
		return order, payout.Period{}, err
	}
	at := slices.IndexFunc(periods, func(p payout.Period) bool { return p.Due == due && p.Open })
	if at < 0 {
		return order, payout.Period{}, fault.Conflict("period_closed", "This period awaits no decision.")
	}
	return order, periods[at], nil
}
