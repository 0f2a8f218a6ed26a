package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

func TestHowAFreezeGetsItsMoney(t *testing.T) {
	for name, c := range map[string]struct {
		take                  ledger.Take
		amount, floor         money.Amount
		refusal               string
		personal, labour, due money.Amount
	}{
		"now":                  {take: ledger.TakeNow, amount: 150, labour: 50},
		"now, above the floor": {take: ledger.TakeNow, amount: 150, floor: 51, refusal: ledger.CodeInsufficientFunds},
		"personal":             {take: ledger.TakePersonal, amount: 100, labour: 100},
		"personal only":        {take: ledger.TakePersonal, amount: 101, refusal: ledger.CodeInsufficientFunds},
		"and wait":             {take: ledger.TakeAndWait, amount: 500, floor: 30, labour: 30, due: 330},
		"later":                {take: ledger.TakeLater, amount: 500, personal: 100, labour: 100, due: 500},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBooks(t)
			b.credit(zhang, 100, 100)
			freeze := b.freeze(c.amount)
			freeze.Take, freeze.Terms.Floor = c.take, c.floor
			if c.refusal != "" {
				b.refuses(c.refusal, freeze)
				return
			}
			b.must(freeze)
			b.has(zhang, c.personal, c.labour, c.amount-c.due, 0)
			assert.Equal(t, c.due, b.account(zhang).Owed)
		})
	}
}

func TestAFreezeNeedsSoundTermsAndAnOpenPrisonersAccount(t *testing.T) {
	b := newBooks(t)
	later := func(account ledger.AccountID, terms ledger.HoldTerms) ledger.Freeze {
		return ledger.Freeze{ID: b.id(), Account: account, Amount: 1, Terms: terms, Take: ledger.TakeLater}
	}
	court := ledger.HoldTerms{Reason: ledger.HoldCourt, ExpiresOn: b.Terms.Day}
	for _, terms := range []ledger.HoldTerms{
		{}, {Reason: ledger.HoldDebt}, {Reason: ledger.HoldPayout}, {Reason: ledger.HoldCourt, ExpiresOn: b.Terms.Day - 1},
		{Reason: ledger.HoldCourt, SharePercent: 101}, {Reason: ledger.HoldCourt, Floor: -1},
	} {
		b.refuses("invalid_hold", later(zhang, terms))
	}
	b.refuses("invalid_hold", later(canteen, court))
	b.must(ledger.Amend{Account: li, Status: ledger.Closed})
	b.refuses("account_closed", later(li, court))

	for range ledger.MaxOpenHolds {
		b.must(later(zhang, court))
	}
	b.refuses("too_many_holds", later(zhang, court))
}

func TestAHoldCollectsThroughItsLastDayUnlessExtended(t *testing.T) {
	b := newBooks(t)
	freeze := b.freeze(1000)
	freeze.Take, freeze.Terms.ExpiresOn = ledger.TakeLater, b.Terms.Day
	b.must(freeze)
	b.credit(zhang, 10, 0)
	b.Terms.Day += 2
	b.credit(zhang, 20, 0)
	b.has(zhang, 20, 0, 10, 0)

	extend := func(hold ref.ID, to calendar.Day) ledger.Extend {
		return ledger.Extend{Account: zhang, Hold: hold, ExpiresOn: to, Reference: "示例-2"}
	}
	b.refuses("invalid_hold", extend(freeze.ID, b.Terms.Day-1))
	b.must(extend(freeze.ID, b.Terms.Day))
	b.refuses("invalid_hold", extend(freeze.ID, b.Terms.Day))
	b.credit(zhang, 40, 0)
	b.has(zhang, 20, 0, 50, 0)

	b.refuses("invalid_hold", extend(b.must(b.freeze(5)).ID, b.Terms.Day+9)) // it has no last day
	b.refuses("hold_closed", extend(b.id(), b.Terms.Day+9))
}

func TestSomeHoldsEndOnlyUnderReview(t *testing.T) {
	b := newBooks(t)
	b.must(ledger.Credit{ID: b.id(), Kind: ledger.KindReceipt, Account: zhang, Amount: 100, Into: ledger.Into{Labour: 100, Reserve: 30}})
	for _, hold := range []ref.ID{ledger.ReserveHold(zhang), b.courtOrder(20, 0, ledger.TakeNow)} {
		b.refuses("invalid_hold", ledger.Release{ID: b.id(), Account: zhang, Hold: hold})
		b.must(ledger.Release{ID: b.id(), Account: zhang, Hold: hold, Waive: true})
	}
	b.has(zhang, 0, 100, 0, 0)

	waiting := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 500, Source: ledger.Source{Wait: true}})
	b.refuses("invalid_hold", ledger.Release{ID: b.id(), Account: zhang, Hold: waiting.ID, Waive: true})
	b.refuses("hold_closed", ledger.Payout{ID: b.id(), Account: zhang, Amount: 1, Source: ledger.Source{Hold: waiting.ID}})
	b.refuses("stale", waiting.Move(ledger.Pending, phrase.Message{}))
}

func TestNoOnePersonFreesWhatACourtMayHaveFrozen(t *testing.T) {
	for reason, code := range map[ledger.HoldReason]string{ledger.HoldCourt: "invalid_hold", ledger.HoldOpening: "invalid_hold", ledger.HoldDiscipline: ""} {
		hold := ledger.Hold{HoldTerms: ledger.HoldTerms{Reason: reason}}
		assert.Equal(t, code, fault.Code(ledger.Release{}.CheckReviewed(hold)), reason)
		assert.NoError(t, ledger.Release{Waive: true}.CheckReviewed(hold))
	}
}

func TestApprovalGivesUpNoMoreThanWasShown(t *testing.T) {
	hold := ledger.Hold{Personal: 60, Labour: 40, Wanted: 25}
	assert.NoError(t, hold.CheckWriteOff(25))
	assert.Equal(t, "stale", fault.Code(hold.CheckWriteOff(24)))
	assert.NoError(t, hold.CheckRelease(0, 100))
	assert.Equal(t, "stale", fault.Code(hold.CheckRelease(0, 99)))
	assert.NoError(t, hold.CheckRelease(10, 99), "a named amount is the same whatever has come since")
}

func TestASyncTakesWhatAWaitingPayoutGatheredAndThePayoutWantsItAgain(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 80, 0)
	b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 100, Source: ledger.Source{Wait: true}})
	b.must(ledger.Debit{ID: b.id(), Kind: ledger.KindSync, Account: zhang, Amount: 50, IntoHolds: true})
	b.credit(zhang, 69, 0)
	b.has(zhang, 0, 0, 99, 0)
	b.credit(zhang, 1, 0)
	b.has(zhang, 0, 0, 0, 100)
}

func TestMoneyFrozenAtOpeningComesOnTopAndIsReleasedToPersonal(t *testing.T) {
	b := newBooks(t)
	b.Terms.Settings.LabourFirst = true
	hold := b.id()
	for _, order := range (ledger.Opening{Account: zhang, Day: b.Terms.Day - 9, Personal: 100, Labour: 50, Frozen: 20}).Orders(b.id(), hold) {
		assert.Equal(t, b.Terms.Day-9, b.must(order).ValueDay)
	}
	b.has(zhang, 100, 50, 20, 0)
	b.must(ledger.Release{ID: b.id(), Account: zhang, Hold: hold})
	b.has(zhang, 120, 50, 0, 0)
	assert.Empty(t, ledger.Opening{Account: li}.Orders(b.id(), b.id()))
}
