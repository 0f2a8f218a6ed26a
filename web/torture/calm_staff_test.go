package torture_test

import (
	"slices"
	"time"
)

// lastDays is enough for the slowest way to end a payout: a stop, a day of look-ups, and that day's whole statement.
const lastDays = 4

type openPayout struct {
	ID, Bank, From, Payee        string
	Fen                          int64
	Dedicated, Suspect, AskAgain bool
	// Suspended is the key of its task, if Farm has that in a state which it does not document, or is a day late with it.
	Suspended string
}

func (w *world) openPayouts() []openPayout {
	return rows[openPayout](w, `
		select `+hex("t.id")+`, b.number, a.number, to_account, amount, b.kind = 'dedicated', suspect,
			exists (select from payout_attempts where payout_id = t.id and standing in ('open', 'working') and not stopped),
			coalesce((select max(key) from payout_attempts where payout_id = t.id and standing = 'working' and (trouble::text like '%suspended%'
				or exists (select from discrepancies where transaction_id = t.id and closed_at is null))), '')
		from transactions t join payouts p using (id) join bank_accounts b on b.id = t.bank_account_id join accounts a on a.id = t.from_id
		where state not in ('success', 'failed', 'reversed') order by t.no`)
}

// endPayouts works day by day on those that Bursar cannot end by itself. The judge finds any that are left.
func (c *caller) endPayouts() {
	for days := 0; !c.stalled.Load() && len(c.openPayouts()) > 0; days++ {
		imported := map[string]bool{}
		for _, p := range c.openPayouts() {
			if !imported[p.Bank] {
				imported[p.Bank] = true
				c.importWhole(p.Bank)
			}
		}
		c.clearLines()
		for _, p := range c.openPayouts() {
			c.endPayout(p)
		}
		c.finishGroups() // which settles all else too
		left := c.openPayouts()
		if len(left) == 0 || days == lastDays {
			return
		}
		c.nextMorning(left)
	}
}

// endPayout asks for a ruling without ringing the bank first, since it is for Bursar to refuse a wrong one.
func (c *caller) endPayout(p openPayout) {
	if p.Suspended != "" { // it may yet pay, so only whoever runs Farm can end it
		c.bank.abort(p.Suspended)
	}
	step := "rule"
	switch {
	case p.Suspect && slices.ContainsFunc(c.bank.payments(), func(made paid) bool { return made.payment == payment{p.Payee, p.Fen} }):
		return
	case p.Suspect:
		step = "accept"
	case p.AskAgain:
		step = "ask"
	}
	if _, accepted := c.submit(c.clerk, "/payouts/"+p.ID+"/"+step, form{"reason": "银行无此笔付款"}); accepted && step != "ask" {
		c.approveLast(c.pendingAbout("transaction:"+p.ID), "payouts ended by staff: "+step)
	}
}

// nextMorning brings each bank account a new line, without which an export does not show that yesterday is whole.
func (c *caller) nextMorning(open []openPayout) {
	c.payTransfersAndDues()
	c.patiently("the look-ups of stopped payouts", func() bool {
		return !value[bool](c.world, `
			select exists (select from payout_attempts a join transactions t on t.id = a.payout_id
				where state = 'timeout' and stopped and standing = 'open' and coalesce(missing_at < $1, true))`, c.clock.now().Add(-12*time.Hour))
	})
	c.clock.jump(day)
	c.tally.count("days that staff needed at the end")
	owners := map[string]string{}
	for _, p := range open {
		if owners[p.Bank] = p.Bank + "-fees"; p.Dedicated {
			owners[p.Bank] = p.From
		}
	}
	for bank, owner := range owners {
		c.happen(movement{account: bank, fen: 1, name: "示例银行", party: "660000000001", memo: "结息"}, truth{owner: owner})
	}
}

// clearLines books every waiting line as what it is. Somebody claims each stray credit at last.
func (c *caller) clearLines() {
	c.answerHeld()
	for _, l := range c.linesThatAre("suspense", "unexplained") {
		if l.plain && l.Serial != "" && l.Untouched {
			c.verdict.add(credited, "line %s has the number and the name of %s, and waits in suspense", l.ID, l.owner)
		}
		stray := l.owner == suspense
		if stray {
			l.owner = c.anyPrisoner()
		}
		if review, _ := c.explain(l); c.approveLast(review, "lines booked by staff at the end") && stray {
			c.model.move(suspense, l.owner, l.Open)
		}
	}
}

// hearComplaints matches again each deposit whose payer gave a wrong number and nothing else.
func (c *caller) hearComplaints() {
	for _, l := range c.linesThatAre("deposit", "assigned") {
		if l.traceless {
			review, _ := c.match(l.ID, form{"account": l.owner})
			c.approveLast(review, "deposits matched again after a complaint")
		}
	}
}

// clearDesk ends whatever else waits for people. Ending one thing may bring up another, so it goes round a few times.
func (c *caller) clearDesk() {
	c.hearComplaints()
	for round := 0; round < 4 && !c.stalled.Load(); round++ {
		c.clearLines()
		c.explainFindings()
		for _, r := range rows[struct{ ID, Kind string }](c.world, `select `+hex("id")+`, kind from reviews where state = 'pending'`) {
			c.submit(c.supervisor, "/reviews/reject?id="+r.ID, form{"reason": "不再需要"})
			c.tally.count("reviews rejected at the end: " + r.Kind)
		}
		_ = c.program.command("reconcile").Run() // its status is 1 while any discrepancy is open
		if len(c.leftOver()) == 0 {
			return
		}
	}
}

// explainFindings closes only what the workload gave cause for. Those about payouts are still judged with them.
func (c *caller) explainFindings() {
	booked := c.linesThatAre("deposit", "assigned", "fee")
	for _, f := range c.findings() {
		doubted := f.Kind == "doubtful_booking" && slices.ContainsFunc(booked, func(l knownLine) bool { return l.ID == f.Line })
		if doubted || f.Kind == "short_return" || f.Kind == "channel_conflict" {
			c.approveLast(c.remedy(f, "accept", form{}), "explained at the end: "+f.Kind)
		}
		if f.Kind == "receipt_overdue" && c.transferFailed(f.Fen) {
			other := c.otherInstitution()
			other.approveLast(other.remedy(f, "give-up", form{}), "transfers no longer expected")
		}
	}
}

// transferFailed reports whether so much was ordered for the other institution, and the bank never paid it.
func (w *world) transferFailed(fen int64) bool {
	to := payment{otherPool, fen}
	return w.model.payouts[to] != "" && !slices.ContainsFunc(w.bank.payments(), func(made paid) bool { return made.payment == to })
}

// approveLast approves a request, if one was made, and counts it.
func (c *caller) approveLast(review, what string) bool {
	if review == "" || !c.approve(review) {
		return false
	}
	c.tally.count(what)
	return true
}
