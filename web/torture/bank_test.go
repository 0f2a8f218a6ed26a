package torture_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/money" // the simulator's type; it goes no further than this file
	"bursar/jobs/farmsim"
)

// None of these makes the bank pay another amount or payee, so the books can always come out even.
var faults = []farmsim.Fault{
	farmsim.DropRequest, farmsim.LateRequest, farmsim.ServerError, farmsim.TooMany, farmsim.Reject, farmsim.Unauthorized, farmsim.Forbidden,
	farmsim.NotOurs, farmsim.Locked, farmsim.Redirect, farmsim.KeyTaken,
	farmsim.DropAnswer, farmsim.Hang, farmsim.BadGateway, farmsim.HTML, farmsim.CutOff, farmsim.Huge, farmsim.Nulls,
	farmsim.ReviewMismatch, farmsim.ReviewFieldsMissing, farmsim.EnqueueFailed, farmsim.PINNotConfigured, farmsim.DeviceLocked,
	farmsim.UnknownUnpaid, farmsim.InterruptedUnpaid, farmsim.StrangeError, farmsim.StrangeState,
	farmsim.Stuck, farmsim.UnknownPaid, farmsim.InterruptedPaid, farmsim.Deferred, farmsim.DeferredNoFlag, farmsim.SlipMismatch,
	farmsim.NullResult, farmsim.NoCallback, farmsim.DoubleCallback,
	farmsim.NotInLedger, farmsim.ListPartial, farmsim.Collision, farmsim.BalanceNull, farmsim.BalancePartial,
}

// bank is the simulated bank, in plain integers.
type bank struct {
	t    *testing.T
	farm *farmsim.Farm

	mu     sync.Mutex
	random *rand.Rand
	deck   []farmsim.Fault
}

func newBank(t *testing.T, key string, c *clock) *bank {
	farm := farmsim.New(farmsim.Options{APIKey: key, Seed: *seed, Delay: 120 * time.Millisecond, Now: c.now})
	farm.Open(farmsim.Account{Number: pool, Bank: "SCB", Device: device, Balance: prisoners * openingFen})
	farm.Open(farmsim.Account{Number: otherPool, Bank: "SCB", Device: "DEVICE-2"})
	t.Cleanup(farm.Close)
	return &bank{t: t, farm: farm, random: rand.New(rand.NewPCG(*seed, callers+2))}
}

// misbehave scripts one fault, and every other before that one again.
func (b *bank) misbehave() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.deck) == 0 {
		b.deck = slices.Clone(faults)
		b.random.Shuffle(len(b.deck), func(i, j int) { b.deck[i], b.deck[j] = b.deck[j], b.deck[i] })
	}
	next, _ := shift(&b.deck)
	b.farm.Script(next)
}

// loseNextPayout has the next transfer end unpaid, with nothing to prove that.
func (b *bank) loseNextPayout() { b.farm.Script(farmsim.UnknownUnpaid) }

// abort ends a task with no word on whether it paid.
func (b *bank) abort(key string) {
	assert.NoError(b.t, b.farm.Rewrite(key, "failed", "interrupted_needs_reconciliation", "null"))
}

func (b *bank) unlock() {
	for _, account := range b.farm.Accounts() {
		b.farm.SetLocked(account.Device, false)
	}
}

func (b *bank) open(number, device string, fen int64) {
	b.farm.Open(farmsim.Account{Number: number, Bank: "SCB", Device: device, Balance: money.Amount(fen)})
}

// misread makes Farm's next reading of an account too low by so much.
func (b *bank) misread(number string, fen int64) {
	assert.NoError(b.t, b.farm.Misread(number, money.Amount(b.balances()[number]-fen)))
}

// isOneMovement is the bank's answer when asked whether two lines are one.
func (b *bank) isOneMovement(one, other sighting) bool {
	return slices.ContainsFunc(b.farm.Ledger(), func(m farmsim.Movement) bool {
		shows := func(s sighting) bool { return s.serial == m.Serial || s.fingerprint == m.Fingerprint }
		return shows(one) && shows(other)
	})
}

type movement struct {
	account           string
	fen               int64
	name, party, memo string
}

func (b *bank) book(m movement) {
	_, err := b.farm.Book(farmsim.Movement{Account: m.account, Amount: money.Amount(m.fen), PartyName: m.name, PartyAccount: m.party, Memo: m.memo})
	assert.NoError(b.t, err)
}

// movements has each under its serial and under its fingerprint.
func (b *bank) movements() map[string]movement {
	all := map[string]movement{}
	for _, m := range b.farm.Ledger() {
		all[m.Serial] = movement{m.Account, int64(m.Amount), m.PartyName, m.PartyAccount, m.Memo}
		all[m.Fingerprint] = all[m.Serial]
	}
	return all
}

// paid is money that left by a transfer, or with no key by a row of a payout file or by the old system.
type paid struct {
	payment
	key string
}

// payments come oldest first.
func (b *bank) payments() (all []paid) {
	ledger := slices.DeleteFunc(b.farm.Ledger(), func(m farmsim.Movement) bool {
		return m.Key == "" && !strings.HasPrefix(m.Memo, "PO") && m.Memo != oldSystemMemo
	})
	slices.SortFunc(ledger, func(a, b farmsim.Movement) int { return a.At.Compare(b.At) })
	for _, m := range ledger {
		all = append(all, paid{payment{m.PartyAccount, -int64(m.Amount)}, m.Key})
	}
	return all
}

func (b *bank) sendBack(p paid, kept int64) {
	_, err := b.farm.Return(p.key, money.Amount(kept))
	assert.NoError(b.t, err)
}

func (b *bank) balances() map[string]int64 {
	balances := map[string]int64{}
	for _, account := range b.farm.Accounts() {
		balances[account.Number] = int64(account.Balance)
	}
	return balances
}

// line is what tells movements apart, as far as anything does.
type line struct {
	Account, Day string
	Fen          int64
	Party, Memo  string
}

func (b *bank) lines() map[line]int {
	lines := map[line]int{}
	for _, m := range b.farm.Ledger() {
		lines[line{m.Account, m.At.In(zone).Format(time.DateOnly), int64(m.Amount), m.PartyAccount, m.Memo}]++
	}
	return lines
}

// statement is the bank's export from a day until now, or nothing if it has no lines. It gives no time of day.
func (b *bank) statement(account, from string) string {
	var rows strings.Builder
	for _, m := range b.farm.Ledger() {
		if on := m.At.In(zone).Format(time.DateOnly); m.Account == account && on >= from {
			fmt.Fprintf(&rows, "%s,%s,%s,%s,%s,%s,%s\n", on, m.Serial, m.PartyName, m.PartyAccount, yuan(int64(m.Amount)), yuan(int64(m.Balance)), m.Memo)
		}
	}
	if rows.Len() == 0 {
		return ""
	}
	return "交易日期,流水号,对方户名,对方账号,交易金额,余额,摘要\n" + rows.String()
}
