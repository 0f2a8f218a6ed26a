package torture_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
)

// recover follows "After lost work" in the guide.
func (l *lostWork) recover() {
	other := l.otherInstitution()
	for _, step := range []func(){
		l.awaitRecovery,
		l.enterPapers,
		l.enterCash,
		func() { l.askTheBank("T01") },
		l.repeatTills,
		l.payWages,
		l.markSent,
		func() { l.accept(func() bool { l.explainDebits(); return l.cancelAgain() }) },
		func() {
			other.must("/recovery/last-receipt", form{"none": "on"})
			other.askTheBank("T02")
			other.accept(func() bool { return true })
		},
		l.letPeriodGo,
		l.countBox,
	} {
		if !l.stalled.Load() {
			step()
		}
	}
}

func (c *caller) awaitRecovery() {
	c.patiently("Bursar to notice the loss", func() bool { return strings.Contains(c.clerk.read("/recovery"), "/recovery/last-receipt") })
}

func (l *lostWork) enterPapers() {
	l.admitAs(l.newcomer)
	l.order["starts_on"] = l.clock.date(0)
	l.enterOrder()
}

// enterCash enters the lost receipts, and banks again each sheet for which there is a slip.
func (l *lostWork) enterCash() {
	l.must("/recovery/last-receipt", form{"last": fmt.Sprint(l.receipts[len(l.receipts)-1].no)})
	for _, paper := range l.receipts {
		l.must(fmt.Sprint("/recovery/receipts/", paper.no), paper.typed)
	}
	unbanked := l.unbankedSheets()
	for _, slip := range l.slips {
		at := slices.IndexFunc(unbanked, func(s sheet) bool { return s.Fen == slip.Fen })
		if at < 0 {
			l.verdict.add(recovers, "no sheet has the %s that was banked, of %v", yuan(slip.Fen), unbanked)
			continue
		}
		l.must("/cash/sheets/"+unbanked[at].ID+"/bank", form{"counted": yuan(slip.Fen), "slip": l.unique(), "day": l.clock.date(0)})
		unbanked = slices.Delete(unbanked, at, at+1)
	}
}

func (c *caller) askTheBank(institution string) {
	c.must("/recovery/fetch", nil)
	for _, account := range rows[struct{ Number string }](c.world, `
		select number from bank_accounts where institution_id = (select id from institutions where code = $1) order by number`, institution) {
		c.importStatement(account.Number, "")
	}
}

func (l *lostWork) repeatTills() {
	for _, till := range l.tills {
		for _, again := range till.repeats {
			again()
		}
	}
}

// markSent goes by the bank's portal. Where the server's own record has already told, there is nothing to mark.
func (l *lostWork) markSent() {
	for _, row := range l.portal {
		l.submit(l.clerk, "/recovery/sent?id="+l.payoutTo(payment{payee: row.party}), nil)
	}
}

// explainDebits enters as paid each payout that paper has and the books lack, and books the other debits as what they are.
func (l *lostWork) explainDebits() {
	l.answerHeld()
	known := l.linesThatAre("unexplained")
	for _, debit := range rows[struct {
		ID, Payee string
		Fen       int64
	}](l.world, `
		select id::text, account, -amount from statement_lines where status = 'unexplained' and amount < 0
		and booked_on >= (select min(known_until at time zone 'Asia/Shanghai')::date from losses where not accepted)`) {
		to := payment{debit.Payee, debit.Fen}
		if at := slices.IndexFunc(known, func(line knownLine) bool { return line.ID == debit.ID }); at >= 0 {
			l.bookDebit(known[at])
		} else if from := l.model.payouts[to]; from != "" && l.payoutTo(to) == "" {
			l.enterPayout(from, to)
			l.tally.count("lost payouts entered as paid")
		}
	}
}

// bookDebit decides the request that another caller has left waiting, or else makes one.
func (c *caller) bookDebit(line knownLine) {
	review := value[string](c.world, `
		select `+hex("id")+` from reviews where state = 'pending' and (kind = 'match' and payload::jsonb #>> '{lines,0,id}' = $1
			or subject in (select 'discrepancy:' || id from discrepancies where line_id::text = $1))`, line.ID)
	if review == "" {
		review, _ = c.explain(line)
	}
	if review != "" {
		c.approveOrReject(review)
	}
}

// cancelAgain reports whether that is done. It is refused until the bank has been heard.
func (l *lostWork) cancelAgain() bool {
	id := l.payoutTo(l.cancelled)
	if value[bool](l.world, `select state = 'failed' from transactions where id = $1`, id) {
		return true
	}
	review, asked := l.submit(l.clerk, "/recovery/cancel?id="+id, form{"reason": "本人已撤销"})
	return asked && l.approveOrReject(review)
}

// letPeriodGo deals with the standing order's period, which was entered as paid and which Bursar must not pay by itself.
func (l *lostWork) letPeriodGo() {
	if l.awaitPeriods(l.standing, 1) {
		l.must(l.standing.route()+"/periods/"+l.missedPeriod(l.standing)+"/skip", form{"reason": "已付"})
		l.must(l.standing.route()+"/end", form{"reason": "本人申请"})
	}
}

// approveOrReject is for a request that lapses if the evidence changes under it.
func (c *caller) approveOrReject(review string) (approved bool) {
	if approved = c.approve(review); !approved {
		c.submit(c.supervisor, "/reviews/reject?id="+review, form{"reason": "情况有变"})
	}
	return approved
}

// approveAsAnother answers for a request that is like one from before a loss. No caller enters the same thing twice.
func (c *caller) approveAsAnother(review string) (approved bool) {
	route := "/reviews/approve?id=" + review
	if twins := twinsField.FindStringSubmatch(c.supervisor.read(route)); twins != nil {
		if _, approved = c.submit(c.supervisor, route, form{"twins": twins[1] + twins[2], "another": "on", "reason": "另一笔"}); approved {
			c.tally.count("requests approved as another than one from before a loss")
		}
	}
	return approved
}

var (
	twinsField  = regexp.MustCompile(`name="twins"[^>]*value="(\d+)"|value="(\d+)"[^>]*name="twins"`)
	balanceLink = regexp.MustCompile(`/recovery/balances\?bank_account=(\d+)`)
	wantedTick  = regexp.MustCompile(`name="send"[^>]*value="([^"]+)"|value="([^"]+)"[^>]*name="send"`)
)

// accept does what the page still asks for, until the recovery has been accepted. Never getting there is a dead end.
func (c *caller) accept(ready func() bool) {
	var shown string
	var looked time.Time
	accepted := c.hurry("the recovery to be accepted", func() bool {
		if time.Since(looked) < 300*time.Millisecond {
			return false
		}
		defer func() { looked = time.Now() }()
		shown = c.clerk.read("/recovery")
		for _, link := range balanceLink.FindAllStringSubmatch(shown, -1) {
			c.submit(c.clerk, link[0], form{"balance": yuan(c.bank.balances()[link[1]])})
		}
		if !ready() || !strings.Contains(shown, "/recovery/accept") {
			return false
		}
		typed := c.seenOn("/recovery/accept")
		var wanted []string
		for _, tick := range wantedTick.FindAllStringSubmatch(c.clerk.read("/recovery/accept"), -1) {
			wanted = append(wanted, tick[1]+tick[2])
		}
		review, asked := c.submit(c.clerk, "/recovery/accept", typed.with(form{
			"reason": "已逐项核对", "portal": "on", "holds": "on", "send": strings.Join(wanted, anotherTick),
		}))
		return asked && c.approveOrReject(review)
	})
	if !accepted {
		c.verdict.add(recovers, "%s is left with: %.3000s", c.clerk.login, words(shown))
	}
}

var markup = regexp.MustCompile(`(?s)^.*?<main|<[^>]*>`)

// words is what a page says, for a verdict to quote.
func words(body string) string {
	return strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(body, " "))), " ")
}
