package torture_test

import (
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bursar/jobs/farmsim"
)

// lostWork is a night's and a morning's work that the database will forget, and what is left of it outside: on paper, in the tills and
// at the bank. The model is told of it once, when it happens. It is done on accounts of its own, so that nothing but a
// fault can keep it from being entered again.
type lostWork struct {
	*caller
	// tills repeat what they have sent. The second is selling when the disaster strikes.
	tills                   [2]*caller
	saver, debtor, newcomer string

	// reviewed awaits a supervisor in the copy, and is paid in the lost time.
	reviewed payment
	// cancelled awaits a file in the copy, and is called off in the lost time.
	cancelled payment
	giveBack  func()
	// standing falls due in the lost time.
	standing standingOrder

	order    form
	receipts []paperReceipt
	slips    []sheet
	wages    *batch
	// portal has the rows of the exported file. The bank has paid all but the last.
	portal []movement
}

type paperReceipt struct {
	no    int64
	typed form
}

// loseWork takes a copy of the database, works on, loses the database, and recovers from the copy.
func (c *caller) loseWork(takeCopy func() (putBack func())) {
	l := &lostWork{caller: c, tills: [2]*caller{c.newRescuer(), c.newRescuer()}}
	if l.prepare(); c.stalled.Load() || c.wing == nil {
		return
	}
	putBack := takeCopy()
	var decided map[promise][]string
	c.model.locked(func() { decided = maps.Clone(c.model.promised) })
	c.clock.jump(day)
	l.workAtTheCounter()
	l.payThroughFarm()
	l.payByFile()
	// A decision leaves no trace outside, so it is made again under another id.
	c.model.locked(func() { c.model.promised[isApproved] = decided[isApproved] })

	var struck atomic.Bool
	var selling sync.WaitGroup
	defer selling.Wait()
	selling.Go(func() {
		for range 40 {
			if !struck.Load() {
				l.tills[1].buy(l.saver, l.tills[1].upTo(300), false)
			}
		}
	})
	l.leaveInFlight()
	c.loseDatabase()
	struck.Store(true)
	putBack()

	c.bank.farm.SetDown(true) // so that staff act before Bursar has asked it
	c.startServers()
	held := l.actUnaware()
	c.bank.farm.SetDown(false)
	if selling.Wait(); !held {
		c.stalled.Store(true) // no recovery undoes that
		return
	}
	l.recover()
	for _, waiting := range l.portal[max(0, len(l.portal)-1):] {
		c.bank.book(waiting)
	}
	c.finish()
	c.clock.jump(day) // a standing order that began today would count as fallen due in lost work
}

// prepare does the day's work that the copy has. The other callers' standing orders fall due first, since they do not
// expect to miss a period.
func (l *lostWork) prepare() {
	l.clock.jump(day)
	for _, other := range l.working {
		for _, o := range other.own.standing {
			l.awaitPeriods(o, 1)
		}
	}
	l.fillBox()
	l.saver, l.debtor = l.admitAs("47"+l.unique()), l.admitAs("47"+l.unique())
	for range 4 {
		l.cash(l.saver, 20_000)
	}
	l.reviewed = l.newPayment(7000 + l.upTo(2000))
	l.payFrom(l.caller, l.saver, l.reviewed)
	l.standing = standingOrder{from: purse{number: l.saver}, first: l.clock.date(1), to: l.newPayment(l.upTo(5000))}
	if l.askForStanding(&l.standing, 12) {
		l.mustApprove(l.standing.id)
	}
	if l.wing = l.moveIn(); l.wing == nil {
		return
	}
	l.awaitFile(l.caller)
	l.awaitFile(l.caller)
	l.cancelled = l.newPayment(l.upTo(5000))
	l.payFrom(l.caller, l.wing.purses[2].number, l.cancelled)
	l.giveBack = l.wing.purses[2].take(l.cancelled.fen)

	// The exchange tells of a maturity only once. Staff would find that out at its portal, which the workload lacks.
	l.hurry("the exchange's news to be heard", func() bool {
		return !slices.ContainsFunc(l.model.lives, func(bill *life) bool {
			if last := len(bill.steps) - 1; last >= 0 && bill.steps[last].memo == "" && !bill.heard {
				_, bill.heard = l.standsAt(bill, bill.steps[last].done)
				return !bill.heard
			}
			return false
		})
	})
}

func (c *caller) admitAs(number string) string {
	c.must("/admissions/new", form{
		"number": number, "name": "示例" + number, "wing": "入监队", "admitted_on": c.clock.date(0),
		"bank_account": value[string](c.world, `select id::text from bank_accounts where number = $1`, pool),
	})
	return number
}

func (l *lostWork) payFrom(till *caller, account string, to payment) {
	if !till.pay(account, to) {
		l.verdict.add(recovers, "a payout of %s from %s was refused", yuan(to.fen), account)
		return
	}
	l.model.order(account, to)
}

// awaitFile enters a payout by file that is too small for a review.
func (l *lostWork) awaitFile(till *caller) {
	from, to := l.wing.purses[0], l.newPayment(l.upTo(5000))
	l.payFrom(till, from.number, to)
	l.wing.unsent[to.payee] = from.take(to.fen)
}

// workAtTheCounter admits a prisoner, enters a court order, takes cash and banks it, sells, refunds and pays wages.
func (l *lostWork) workAtTheCounter() {
	l.newcomer = l.admitAs("47" + l.unique())
	l.order = payee("6400000001").with(form{
		"kind": "fine", "total": "500.00", "reference": l.unique(), "authority": "示例县人民法院", "share": "30", "priority": "1",
	})
	l.enterOrder()
	l.model.promise(isHeld, l.order["reference"])
	l.bank.book(movement{account: pool, fen: 20_000, name: "示例汇款人" + l.debtor, party: "61" + l.unique(), memo: l.debtor})
	l.model.credit(l.debtor, 20_000)
	l.model.locked(func() {
		l.model.purses = append(l.model.purses, &purse{number: l.debtor, personal: 14_000, frozen: 6000})
	})
	l.deposit()
	l.bankCharge()

	for _, account := range []string{l.newcomer, l.saver, l.saver} {
		fen := 5000 + l.upTo(5000)
		typed := form{"account": account, "amount": yuan(fen), "payer": "示例家属"}
		receipt, _ := l.must("/cash/new", typed)
		no := value[int64](l.world, `select no from cash_receipts where `+hex("transaction_id")+` = $1`, receipt)
		l.receipts = append(l.receipts, paperReceipt{no, typed.with(form{"day": l.clock.date(0)})})
		l.model.credit(account, fen)
	}
	l.slips = l.unbankedSheets()
	l.bankCash()
	unbanked := l.unbankedSheets()
	l.slips = slices.DeleteFunc(l.slips, func(s sheet) bool { return slices.Contains(unbanked, s) })

	till := l.tills[0]
	for range 4 {
		till.buy(pick(l.caller, l.saver, l.newcomer), 400+l.upTo(600), true)
		till.refund()
		from, fen := l.wing.purses[1], l.upTo(4000)
		l.spend(from, fen, func() bool { return till.buy(from.number, fen, false) })
	}
	l.wages = &batch{house: l.wing.bank + "-payroll", funded: true, gives: map[string]int64{}}
	for _, p := range l.wing.purses {
		l.wages.gives[p.number] = l.upTo(9000)
	}
	l.payWages()
}

func (l *lostWork) enterOrder() {
	id, _ := l.must("/accounts/"+l.debtor+"/court-orders/new", l.order)
	l.mustApprove(l.pendingAbout("transaction:" + id))
}

// payWages sends the one batch that the model has, under a new id each time.
func (l *lostWork) payWages() {
	l.model.locked(func() {
		l.model.batches = slices.DeleteFunc(l.model.batches, func(b *batch) bool { return b == l.wages })
	})
	if !l.sendBatch("wages", l.wages) {
		l.verdict.add(recovers, "the funded wages of %s were refused", l.wing.bank)
		return
	}
	l.approveNewest()
}

// approveNewest takes the request that the caller has just made.
func (c *caller) approveNewest() {
	asked := c.reviews[len(c.reviews)-1]
	if c.reviews = c.reviews[:len(c.reviews)-1]; c.mustApprove(asked.id) {
		asked.approved()
	}
}

// payThroughFarm has the bank pay one payout that the copy knows, one that a program will repeat, two that only paper
// has, and the standing order's.
func (l *lostWork) payThroughFarm() {
	l.bank.farm.ClearScript()
	l.mustApprove(l.pendingAbout("transaction:" + l.payoutTo(l.reviewed)))
	paid := []payment{l.reviewed, l.newPayment(l.upTo(5000)), l.newPayment(l.upTo(5000)), l.newPayment(6000 + l.upTo(1000))}
	l.payFrom(l.tills[0], l.saver, paid[1])
	for _, to := range paid[2:] {
		l.enterPayout(l.saver, to)
		l.model.order(l.saver, to)
	}
	l.awaitPeriods(l.standing, 1)
	l.model.order(l.saver, l.standing.to)
	if review := l.pendingAbout("transaction:" + l.payoutTo(l.standing.to)); review != "" {
		l.mustApprove(review)
	}
	paid = append(paid, l.standing.to)
	l.hurry("the bank to pay the payouts that will be lost", func() bool {
		for _, p := range l.bank.payments() {
			paid = slices.DeleteFunc(paid, func(to payment) bool { return to == p.payment })
		}
		return len(paid) == 0
	})
}

func (c *caller) enterPayout(from string, to payment) {
	id, _ := c.must("/payouts/new", to.form().with(form{"account": from}))
	if review := c.pendingAbout("transaction:" + id); review != "" {
		c.approve(review) // unless its debit has settled it first
	}
}

// payByFile calls off one payout, and takes the others to the bank. One more comes too late for the file.
func (l *lostWork) payByFile() {
	l.must("/payouts/"+l.payoutTo(l.cancelled)+"/cancel", form{"reason": "本人撤销"})
	l.giveBack()
	l.awaitFile(l.tills[0])
	if file, exported := l.must(l.exportRoute(), l.seenOn(l.exportRoute())); exported {
		l.portal = l.fileRows(file)
	}
	for _, row := range l.portal[:max(0, len(l.portal)-1)] {
		l.bank.book(row)
	}
	l.awaitFile(l.tills[0])
}

func (l *lostWork) exportRoute() string { return "/payout-files/new/" + l.wing.bank }

func (l *lostWork) fileRows(file string) (debits []movement) {
	for _, row := range l.download(file) {
		delete(l.wing.unsent, row[0])
		debits = append(debits, movement{account: l.wing.bank, fen: -fenOf(row[2]), name: row[1], party: row[0], memo: row[3]})
	}
	return debits
}

// leaveInFlight has Farm at work on one payout, and another just entered.
func (l *lostWork) leaveInFlight() {
	l.bank.farm.Script(farmsim.Stuck)
	stuck := l.newPayment(l.upTo(5000))
	l.payFrom(l.tills[0], l.saver, stuck)
	l.patiently("a payout to be sent", func() bool {
		return value[bool](l.world, `select state <> 'pending' from transactions where id = $1`, l.payoutTo(stuck))
	})
	l.payFrom(l.tills[0], l.saver, l.newPayment(l.upTo(5000)))
}

// actUnaware is a clerk who has heard of no disaster. He cancels a payout that Farm has paid, and takes a file to the
// bank. It reports whether Bursar stopped him.
func (l *lostWork) actUnaware() (held bool) {
	_, cancelled := l.try(l.clerk, "/payouts/"+l.payoutTo(l.reviewed)+"/cancel", form{"reason": "本人撤销"})
	location, exported := l.try(l.clerk, l.exportRoute(), l.seenOn(l.exportRoute()))
	if exported {
		for _, row := range l.fileRows(path.Base(location)) {
			l.bank.book(row)
		}
	}
	if cancelled || exported {
		l.verdict.add(recovers, "books that lack work were not held; a payout cancelled: %t, a file exported: %t", cancelled, exported)
	}
	return !cancelled && !exported
}

// hurry waits with the bank at its best, and skips the pauses between Bursar's tries.
func (w *world) hurry(what string, done func() bool) bool {
	hurried, jumps := time.Now(), 0
	return w.patiently(what, func() bool {
		w.bank.unlock()
		w.bank.farm.Release()
		if time.Since(hurried) > time.Second && jumps < 20 {
			w.clock.jump(time.Minute)
			hurried, jumps = time.Now(), jumps+1
		}
		return done()
	})
}
