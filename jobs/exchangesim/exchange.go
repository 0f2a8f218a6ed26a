// Package exchangesim is a stand-in for the bill exchange, served over HTTP. It
// confirms and refuses, plays the other side of each trade, and can delay, repeat,
// shuffle and lose its messages. It keeps everything in memory.
package exchangesim

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// Options set how the exchange behaves. The zero value confirms and signs
// everything at once, and says each thing once.
type Options struct {
	Key         string        // the bearer key that members must send, if any
	Delay       time.Duration // before a message can be fetched
	AnswerAfter time.Duration // before the other side answers
	Repeat      int           // extra copies of each message, alternately under its id and a new one
	Shuffle     bool          // deliver a random part of the inbox, in random order
	Seed        uint64
}

// A memo that holds one of these words decides the fate of its trades.
const (
	Refuse  = "[refuse]" // the exchange refuses
	Reject  = "[reject]" // the other side will not sign
	Silent  = "[silent]" // the other side never answers
	Lose    = "[lose]"   // nothing is said about the trade until it is queried
	Discard = "[drop]"   // the application is acknowledged and then forgotten, once
)

// Exchange is the simulator.
type Exchange struct {
	options Options

	mu      sync.Mutex
	random  *mathrand.Rand
	trades  map[string]*trade
	open    []*trade // confirmed and not yet answered
	seen    map[string]bool
	inboxes map[string][]queued
}

type trade struct {
	Application
	member   string
	state    string
	number   string
	reason   string
	answerAt time.Time
	muted    bool
}

type queued struct {
	delivery
	due time.Time
}

// New returns an exchange that knows of no trade.
func New(options Options) *Exchange {
	return &Exchange{
		options: options, random: mathrand.New(mathrand.NewPCG(options.Seed, 0)),
		trades: map[string]*trade{}, seen: map[string]bool{}, inboxes: map[string][]queued{},
	}
}

func (e *Exchange) take(member string, a Application) {
	if dropped := "dropped " + a.ID; strings.Contains(a.Terms.Memo, Discard) && !e.seen[dropped] {
		e.seen[dropped] = true
		return
	}
	known := e.trades[a.Trade]
	switch {
	case known == nil && (a.Type == "application" || a.Type == "reply"):
		e.begin(&trade{Application: a, member: member, muted: strings.Contains(a.Terms.Memo, Lose)})
	case known == nil:
		e.tell(&trade{Application: a, member: member, state: "unknown"})
	case a.Type == "withdrawal" && known.state == "confirmed" && slices.Contains(e.open, known):
		e.end(known, "withdrawn", "")
	case a.Type == "query":
		known.muted = false
		e.tell(known)
	}
}

func (e *Exchange) begin(t *trade) {
	e.trades[t.Trade] = t
	if t.reason = e.objection(t); t.reason != "" {
		t.state = "refused"
		e.tell(t)
		return
	}
	t.state = "confirmed"
	if t.Kind == "issue" {
		t.number = e.newNumber(t)
	}
	e.tell(t)
	switch asked := e.trades[t.Request]; {
	case t.Type == "reply" && asked != nil && t.Sign:
		e.end(asked, "signed", "")
	case t.Type == "reply" && asked != nil:
		e.end(asked, "rejected", t.Terms.Memo)
	case t.Type == "application" && t.Kind != "issue" && t.Kind != "void":
		t.answerAt = time.Now().Add(e.options.AnswerAfter)
		e.open = append(e.open, t)
	}
}

// objection is the exchange's reason to refuse the trade, if it has one.
func (e *Exchange) objection(t *trade) string {
	asked := e.trades[t.Request]
	switch {
	case strings.Contains(t.Terms.Memo, Refuse):
		return "模拟交易所拒绝"
	case t.Type == "reply" && asked != nil && asked.state != "confirmed":
		return "申请已结束"
	case t.Type == "reply":
		return ""
	case !t.fits():
		return "金额与子票区间不符"
	case slices.ContainsFunc(e.open, func(other *trade) bool { return t.overlaps(other.Application) }):
		return "子票区间已锁定"
	}
	return ""
}

func (e *Exchange) newNumber(t *trade) string {
	kind := map[string]string{"AC01": "5", "AC02": "6"}[t.Bill.Type]
	// The serial is random, so that a restarted simulator does not repeat one.
	body := fmt.Sprintf("%s999100000011%s%08d", kind, strings.ReplaceAll(t.Bill.IssuedOn, "-", ""), mathrand.IntN(100_000_000))
	return body + checkDigit(body)
}

// playOtherSides answers the trades whose time has come.
func (e *Exchange) playOtherSides() {
	for _, t := range slices.Clone(e.open) {
		switch {
		case t.InHouse || strings.Contains(t.Terms.Memo, Silent) || time.Now().Before(t.answerAt):
		case strings.Contains(t.Terms.Memo, Reject):
			e.end(t, "rejected", "模拟对方拒签")
		default:
			e.end(t, "signed", "")
		}
	}
}

func (e *Exchange) end(t *trade, state, reason string) {
	t.state, t.reason = state, reason
	e.open = slices.DeleteFunc(e.open, func(other *trade) bool { return other == t })
	e.tell(t)
}

func (e *Exchange) tell(t *trade) {
	if t.muted {
		return
	}
	said := notice{Type: t.state, Trade: t.Trade, Number: t.number, Reason: t.reason}
	for turn := range 1 + e.options.Repeat {
		if turn%2 == 0 {
			said.ID = rand.Text()
		}
		body, _ := json.Marshal(said)
		e.queue(t.member, body)
	}
}

func (e *Exchange) queue(member string, body []byte) {
	e.inboxes[member] = append(e.inboxes[member], queued{delivery{rand.Text(), body}, time.Now().Add(e.options.Delay)})
}

const maxBatch = 100

func (e *Exchange) due(member string) []delivery {
	due := []delivery{}
	for _, waiting := range e.inboxes[member] {
		if !time.Now().Before(waiting.due) {
			due = append(due, waiting.delivery)
		}
	}
	if e.options.Shuffle && len(due) > 0 {
		e.random.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
		due = due[:1+e.random.IntN(len(due))]
	}
	return due[:min(len(due), maxBatch)]
}

// Deliver puts any JSON in a member's inbox: a request, a notice or nonsense.
func (e *Exchange) Deliver(member string, body []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.repeat(member, body)
}

func (e *Exchange) repeat(member string, body []byte) {
	for range 1 + e.options.Repeat {
		e.queue(member, body)
	}
}

// SetPace changes Options.Delay and Options.AnswerAfter, for trades to come.
func (e *Exchange) SetPace(delay, answerAfter time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.options.Delay, e.options.AnswerAfter = delay, answerAfter
}

// Trade is the exchange's own record of an application.
type Trade struct {
	Application
	State string // refused, confirmed, signed, rejected or withdrawn
}

// Trades returns every trade, in no order.
func (e *Exchange) Trades() []Trade {
	e.mu.Lock()
	defer e.mu.Unlock()
	var trades []Trade
	for _, t := range e.trades {
		trades = append(trades, Trade{t.Application, t.state})
	}
	return trades
}
