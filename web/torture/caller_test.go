package torture_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// kind is a kind of operation. It reports whether it was accepted.
type kind struct {
	name string
	// cards is its share of a caller's deck, which has 400.
	cards int
	make  func(*caller) bool
	// rare means that it needs a state which a short run may never reach.
	rare bool
}

var kinds = []kind{
	{name: "purchase", cards: 177, make: (*caller).purchase},
	{name: "refund", cards: 15, make: (*caller).refund},
	{name: "reversal", cards: 3, make: (*caller).reversePurchase},
	{name: "old request again", cards: 32, make: (*caller).repeat},
	{name: "review approved", cards: 20, make: (*caller).review},

	{name: "cash", cards: 5, make: (*caller).takeCash},
	{name: "cash voided", cards: 1, make: (*caller).voidCash},
	{name: "cash banked", cards: 1, make: (*caller).bankCash, rare: true},

	{name: "freeze", cards: 3, make: (*caller).freeze},
	{name: "hold extended or released", cards: 3, make: (*caller).changeHold},
	{name: "court order", cards: 1, make: (*caller).openCourtOrder},
	{name: "court order paid or ended", cards: 2, make: (*caller).serveCourtOrder},
	{name: "block and unblock", cards: 1, make: (*caller).block},
	{name: "release, death or transfer", cards: 1, make: (*caller).shortStay},

	{name: "remainder paid out", cards: 1, make: (*caller).payRemainder, rare: true},

	{name: "purchase in a moved-in pool", cards: 4, make: inWing((*caller).buyInWing)},
	{name: "wages in a moved-in pool", cards: 1, make: inWing((*caller).payWing)},
	{name: "payout by file", cards: 5, make: inWing((*caller).payByFile)},
	{name: "payout file and its result", cards: 2, make: inWing((*caller).carryFile)},
	{name: "dedicated account used", cards: 5, make: (*caller).useDedicated},

	{name: "batch", cards: 2, make: (*caller).uploadBatch},
	{name: "batch reversed", cards: 1, make: (*caller).reverseBatch, rare: true},
	{name: "payroll funded", cards: 1, make: (*caller).fundPayroll},

	{name: "payout", cards: 14, make: (*caller).payout},
	{name: "supplier paid", cards: 1, make: (*caller).paySupplier},
	{name: "payout cancelled", cards: 1, make: (*caller).cancelPayout, rare: true},
	{name: "stuck payout asked, stopped or ruled", cards: 3, make: (*caller).chasePayout, rare: true},

	{name: "payout list", cards: 2, make: (*caller).payList},
	{name: "payout list again", cards: 1, make: (*caller).payListAgain, rare: true},
	{name: "standing order", cards: 1, make: (*caller).setUpStanding},
	{name: "standing order replaced", cards: 2, make: (*caller).replaceStanding, rare: true},
	{name: "group transfer", cards: 1, make: (*caller).transferGroup},
	{name: "group followed up", cards: 3, make: (*caller).followGroups, rare: true},
	{name: "interest shared", cards: 1, make: (*caller).shareInterest},
	{name: "undelivered goods refunded", cards: 1, make: (*caller).refundGoods},
	{name: "release with cash", cards: 1, make: (*caller).releaseWithCash},
	{name: "money left unclaimed", cards: 1, make: (*caller).leaveUnclaimed},
	{name: "unclaimed money claimed", cards: 1, make: (*caller).claim, rare: true},

	{name: "deposit", cards: 14, make: (*caller).deposit},
	{name: "credit of unknown owner", cards: 1, make: (*caller).strayCredit},
	{name: "suspense cleared", cards: 1, make: (*caller).clearSuspense, rare: true},
	{name: "bank charge", cards: 1, make: (*caller).bankCharge},
	{name: "bank charge booked", cards: 1, make: (*caller).bookCharge, rare: true},
	{name: "payment returned", cards: 2, make: (*caller).returnPayment},
	{name: "fault at the bank", cards: 7, make: (*caller).scriptFault},
	{name: "statement", cards: 1, make: (*caller).importRecent},
	{name: "held lines answered", cards: 3, make: (*caller).answerHeld, rare: true},

	{name: "careless deposit", cards: 10, make: (*caller).carelessDeposit},
	{name: "payout given back by its payee", cards: 2, make: (*caller).giveBack},
	{name: "debit equal to a stuck payout", cards: 3, make: (*caller).equalDebit},
	{name: "waiting line worked", cards: 4, make: (*caller).workLine},
	{name: "cash voided under a court order", cards: 1, make: (*caller).voidUnderOrder, rare: true},
	{name: "wages reversed under a court order", cards: 1, make: inWing((*caller).reverseUnderOrder)},
	{name: "wages mended", cards: 1, make: inWing((*caller).mendWages)},
	{name: "payout across a switch or a move", cards: 2, make: (*caller).payAcrossSwitch},

	{name: "bill business", cards: 4, make: (*caller).applyBill},
	{name: "pledge released", cards: 1, make: (*caller).releasePledge, rare: true},
	{name: "step in a whole bill's life", cards: 10, make: (*caller).liveBill},
	{name: "bill proceeds", cards: 2, make: (*caller).receiveProceeds, rare: true},
	{name: "bill withdrawn", cards: 1, make: (*caller).withdrawBill, rare: true},
	{name: "page read", cards: 6, make: (*caller).readPage},
}

// caller is a till, a clerk, a supervisor and a payer, with a random sequence of its own. It follows up only what it
// began itself, so that it knows each outcome from an answer. All callers work on the same accounts and
// bills, and each also on a few of its own.
type caller struct {
	*world
	*rand.Rand
	number      uint64
	count, made int
	deck        []kind
	// These are the world's, but while the caller plays the other institution.
	clerk, supervisor *staff

	repeats     recent[func()]
	reviews     []request
	purchases   recent[*purchase]
	payouts     recent[string]
	holds       []hold
	courtOrders []string
	batches     recent[*batch]
	strays      []stray
	businesses  recent[string]
	lives       []*life
	closed      []string
	wing        *wing
	dedicated   *dedicated
	own         ownBulk
}

func (w *world) newCaller(number uint64) *caller {
	return &caller{world: w, Rand: rand.New(rand.NewPCG(*seed, number)), number: number, clerk: w.clerk, supervisor: w.supervisor}
}

// act deals from a deck, so that even a short run has every kind of operation.
func (c *caller) act() {
	if len(c.deck) == 0 {
		for _, k := range kinds {
			c.deck = append(c.deck, slices.Repeat([]kind{k}, k.cards)...)
		}
		c.Shuffle(len(c.deck), func(i, j int) { c.deck[i], c.deck[j] = c.deck[j], c.deck[i] })
	}
	next, _ := shift(&c.deck)
	c.made++
	c.tally.operation(next.name, next.make(c))
}

func (c *caller) finish() {
	if !c.stalled.Load() {
		c.finishWing()
		c.finishBills()
		c.finishBulk()
	}
	for len(c.reviews) > 0 && !c.stalled.Load() {
		c.decide()
	}
}

// unique returns ten digits that no caller has had.
func (c *caller) unique() string {
	c.count++
	return fmt.Sprintf("%02d%08d", c.number, c.count)
}

func (c *caller) anyPrisoner() string { return prisoner(c.IntN(prisoners)) }

func (c *caller) upTo(fen int64) int64 { return 1 + c.Int64N(fen) }

func (c *caller) repeat() bool {
	again, some := c.repeats.any(c)
	if some {
		again()
	}
	return some
}

func (c *caller) readPage() bool {
	return c.clerk.read(pick(c, "/", "/accounts/"+c.anyPrisoner(), "/payouts", "/discrepancies", "/reviews", "/suspense")) != ""
}

func pick[T any](c *caller, from ...T) T { return from[c.IntN(len(from))] }

func shift[T any](queue *[]T) (first T, some bool) {
	if some = len(*queue) > 0; some {
		first, *queue = (*queue)[0], (*queue)[1:]
	}
	return first, some
}

// recent keeps up to 50 things, most of them new and a few old.
type recent[T any] []T

func (r *recent[T]) keep(c *caller, one T) {
	if len(*r) < 50 {
		*r = append(*r, one)
	} else {
		(*r)[c.IntN(len(*r))] = one
	}
}

func (r *recent[T]) any(c *caller) (one T, some bool) {
	if len(*r) == 0 {
		return one, false
	}
	return pick(c, *r...), true
}

// last takes out the thing at the end.
func (r *recent[T]) last() (one T, some bool) {
	if some = len(*r) > 0; some {
		one, *r = (*r)[len(*r)-1], (*r)[:len(*r)-1]
	}
	return one, some
}
