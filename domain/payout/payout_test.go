package payout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

func TestWhatMayBeSent(t *testing.T) {
	again := approved(ledger.BankSubmitted, void, unanswered)
	assert.True(t, again.MaySend(2))
	assert.False(t, again.MaySend(1), "an earlier attempt")
	assert.True(t, approved(ledger.Pending, refused).MaySend(1))
	assert.True(t, approved(ledger.Timeout, unanswered).MaySend(1))

	for name, p := range map[string]payout.Payout{
		"unapproved":             with(again, func(p *payout.Payout) { p.Approved = false }),
		"its debit was seen":     with(again, func(p *payout.Payout) { p.Uncleared = 0 }),
		"left to the old system": parallel(again),
		"a dead letter":          dead(again),
		"short of funds":         approved(ledger.Created, void, refused),
		"failed":                 approved(ledger.Failed, void, unanswered),
		"succeeded":              approved(ledger.Success, void, unanswered),
		"Farm has it":            approved(ledger.BankSubmitted, void, working),
		"its outcome is unknown": approved(ledger.Timeout, void, unclear),
		"stopped":                approved(ledger.Timeout, void, stopped),
	} {
		assert.False(t, p.MaySend(2), name)
	}
}

func TestHowAPayoutMayEndUnpaid(t *testing.T) {
	const allowed = ""
	for name, c := range map[string]struct {
		payout               payout.Payout
		cancel, stop, ruling string // the refusals' codes
	}{
		"never sent":           {approved(ledger.Pending), allowed, "payout_not_sending", "payout_not_unknown"},
		"always refused":       {approved(ledger.BankSubmitted, refused), allowed, "payout_not_sending", "payout_not_unknown"},
		"unanswered":           {approved(ledger.Timeout, unanswered), "payout_with_bank", allowed, "payout_sending"},
		"running":              {approved(ledger.Timeout, working), "payout_with_bank", "payout_not_sending", "payout_running"},
		"unclear, in time":     {approved(ledger.BankSubmitted, unclear), "payout_with_bank", "payout_not_sending", "payout_too_soon"},
		"unclear, timed out":   {approved(ledger.Timeout, unclear), "payout_with_bank", "payout_not_sending", allowed},
		"succeeded":            {approved(ledger.Success, paid), "payout_ended", "payout_ended", "payout_ended"},
		"cancelled already":    {approved(ledger.Failed), "payout_ended", "payout_ended", "payout_ended"},
		"edited while unsent":  {tampered(approved(ledger.Pending)), allowed, "payout_not_sending", "payout_not_unknown"},
		"edited to look so":    {tampered(approved(ledger.BankSubmitted, refused)), "broken_seal", "payout_not_sending", "broken_seal"},
		"edited while unclear": {tampered(approved(ledger.Timeout, unclear)), "broken_seal", "payout_not_sending", "broken_seal"},
	} {
		assert.Equal(t, c.cancel, fault.Code(c.payout.CheckCancel()), "cancel: %s", name)
		assert.Equal(t, c.stop, fault.Code(c.payout.CheckStop()), "stop: %s", name)
		assert.Equal(t, c.ruling, fault.Code(c.payout.CheckRuling()), "ruling: %s", name)
	}
}

func TestTheOrderIsTheCurrentAttempts(t *testing.T) {
	p := approved(ledger.BankSubmitted, void, refused)
	want := with(transfer, func(o *payout.Order) { o.Key = p.ID.String() + ".2" })
	assert.Equal(t, want, p.Order(ledger.BankAccount{DeviceCode: "D1", Bank: "SCB", Number: "1000000001"}))
}

func TestTheSealCoversWhomToPayAndHowOften(t *testing.T) {
	p := approved(ledger.BankSubmitted, working)
	for name, edit := range map[string]func(*payout.Payout){
		"id":           func(p *payout.Payout) { p.ID = ref.ID{2} },
		"bank account": func(p *payout.Payout) { p.BankAccount++ },
		"amount":       func(p *payout.Payout) { p.Amount++ },
		"channel":      func(p *payout.Payout) { p.Channel = "other" },
		"bank":         func(p *payout.Payout) { p.Payee.Bank = "SCB" },
		"account":      func(p *payout.Payout) { p.Payee.Account = "6200000002" },
		"name":         func(p *payout.Payout) { p.Payee.Name = "张三" },
		"approval":     func(p *payout.Payout) { p.Approved = false },
		"attempts":     func(p *payout.Payout) { p.Attempts = nil },
		"parallel":     func(p *payout.Payout) { p.Parallel = true },
	} {
		assert.NotEqual(t, p.Sealed(), with(p, edit).Sealed(), name)
	}
}

func TestContradiction(t *testing.T) {
	const none = ""
	for name, c := range map[string]struct {
		payout      payout.Payout
		before, now payout.Outcome
		want        string
	}{
		"the first news":              {approved(ledger.BankSubmitted, working), "", payout.Moved, none},
		"paid, after unknown":         {approved(ledger.Timeout, unclear), payout.Unknown, payout.Moved, none},
		"unmoved, after unknown":      {approved(ledger.Timeout, unclear), payout.Unknown, payout.Unmoved, none},
		"paid, said again":            {approved(ledger.Success, paid), payout.Moved, payout.Moved, none},
		"paid, and the bank returned": {approved(ledger.Failed, paid), "", payout.Moved, none},
		"unknown, after its line":     {approved(ledger.Success, paid), "", payout.Unknown, none},
		"unmoved, said again":         {approved(ledger.Success, void, paid), payout.Unmoved, payout.Unmoved, none},
		"paid, after a refund":        {approved(ledger.Failed, unclear), payout.Unknown, payout.Moved, "given back"},
		"paid, after a new attempt":   {approved(ledger.BankSubmitted, void, working), payout.Unmoved, payout.Moved, "no money moved"},
		"unknown, after unmoved":      {approved(ledger.BankSubmitted, void, working), payout.Unmoved, payout.Unknown, "no longer sure"},
		"unknown, after paid":         {approved(ledger.Success, paid), payout.Moved, payout.Unknown, "review_mismatch"},
		"unmoved, after its line":     {approved(ledger.Reversed, paid), "", payout.Unmoved, "has succeeded"},
	} {
		got := c.payout.Contradiction(1, c.before, payout.Verdict{Outcome: c.now}, failed(result{}, "review_mismatch"))
		assert.Equal(t, c.want == none, got.IsZero(), "%s: %s", name, got)
		assert.Contains(t, got.String(), c.want, name)
	}
}

func TestDaysInDoubt(t *testing.T) {
	at := func(day, hour, minute int) time.Time { return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		attempts      []payout.Attempt
		from, through int
	}{
		"within a day":                  {[]payout.Attempt{{SentAt: at(10, 0, 10), EndedAt: at(10, 23, 49)}}, 10, 10},
		"the bank's clock may differ":   {[]payout.Attempt{{SentAt: at(10, 0, 9), EndedAt: at(10, 23, 50)}}, 9, 11},
		"from the first attempt":        {[]payout.Attempt{{SentAt: at(7, 12, 0)}, {SentAt: at(10, 12, 0), EndedAt: at(10, 13, 0)}}, 7, 10},
		"through a day of not arriving": {[]payout.Attempt{{SentAt: at(10, 12, 0), MissingSince: at(12, 12, 0)}}, 10, 13},
	} {
		from, through := approved(ledger.Timeout, c.attempts...).DaysInDoubt(time.UTC)
		assert.Equal(t, []calendar.Day{march(c.from), march(c.through)}, []calendar.Day{from, through}, name)
	}
}

func TestTheOldSystemMayHavePaidThreeDaysBeforeTheEntry(t *testing.T) {
	assert.Equal(t, noon.AddDate(0, 0, -3), parallel(approved(ledger.Pending)).Current().SentAt)
}

func TestStage(t *testing.T) {
	stoppedFor := func(why payout.Suspicion) payout.Payout {
		return with(approved(ledger.Pending), func(p *payout.Payout) { p.Suspect, p.Trouble = true, why.Say() })
	}
	for want, p := range map[phrase.Text]payout.Payout{
		"Awaiting a supervisor":           with(approved(ledger.Pending), func(p *payout.Payout) { p.Approved = false }),
		"Approved, not yet sent":          approved(ledger.Pending),
		"Left to the old system":          parallel(approved(ledger.Pending)),
		"Stopped for a debt":              stoppedFor(payout.Suspicion{Debt: 100}),
		"Stopped as a possible duplicate": stoppedFor(payout.Suspicion{Line: 7}),
		"Waiting for the channel":         approved(ledger.BankSubmitted, refused),
		ledger.BankSubmitted.Label():      approved(ledger.BankSubmitted, unanswered),
		ledger.Failed.Label():             parallel(approved(ledger.Failed)),
	} {
		assert.Equal(t, want, p.Stage())
	}
}
