package torture_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// rule is something that must hold whatever goes wrong.
type rule string

const (
	paidOnce   rule = "nothing is paid twice, or without an order"
	staysPaid  rule = "no money that left is given back"
	ends       rule = "each payout ends as the bank has it"
	kept       rule = "everything acknowledged is still there"
	once       rule = "a request that is repeated has one effect"
	credited   rule = "every line of the bank is taken once"
	notTwice   rule = "no line is taken more often than the bank has it"
	balances   rule = "every account has what the model gives it"
	buckets    rule = "personal, labour and frozen money are what the model gives them"
	shares     rule = "under a court order, what is free, held and owed is what the model gives"
	wayForward rule = "staff can bring all that waits to an end"
	agree      rule = "the three books agree"
	verifies   rule = "verify passes"
	closes     rule = "days close, and a closed day never changes"
	billsMatch rule = "the bills in stock are those that the exchange has not moved"
	cutOnWord  rule = "a bill is split only where the exchange confirmed"
	answers    rule = "a request is accepted or refused as it should be, and only a lost database makes one fail"
	recovers   rule = "a disaster holds the books, and staff can always recover them"
	progresses rule = "the system makes progress"
)

// final reports whether no further work could mend a breach of the rule, so that a stall cannot be its cause.
func (r rule) final() bool { return r == paidOnce || r == staysPaid || r == notTwice }

// verdict is what was found broken.
type verdict struct {
	mu     sync.Mutex
	broken map[rule][]string
}

func (v *verdict) add(r rule, format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.broken[r] = append(v.broken[r], fmt.Sprintf(format, args...))
}

func (v *verdict) String() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	const examples = 4
	var text strings.Builder
	for _, r := range slices.Sorted(maps.Keys(v.broken)) {
		found := v.broken[r]
		fmt.Fprintf(&text, "\nBROKEN, %d times: %s", len(found), r)
		for _, example := range found[:min(len(found), examples)] {
			fmt.Fprintf(&text, "\n    %s", example)
		}
	}
	return text.String()
}

// tally counts what a run did, so that one which did little cannot pass for a proof.
type tally struct {
	mu                  sync.Mutex
	made, done, besides map[string]int
}

func newTally() *tally {
	return &tally{made: map[string]int{}, done: map[string]int{}, besides: map[string]int{}}
}

func (t *tally) operation(name string, accepted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.made[name]++; accepted {
		t.done[name]++
	}
}

func (t *tally) count(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.besides[what]++
}

func (t *tally) counted(what string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.besides[what]
}

func (w *world) report() string {
	w.tally.mu.Lock()
	defer w.tally.mu.Unlock()
	text := "operations, accepted of made:"
	for _, k := range kinds {
		text += fmt.Sprintf("\n%7d %7d  %s", w.tally.done[k.name], w.tally.made[k.name], k.name)
	}
	text += fmt.Sprintf("\nbesides:\n%7d  messages lost, delayed or repeated", w.network.spoilt.Load())
	for _, what := range slices.Sorted(maps.Keys(w.tally.besides)) {
		text += fmt.Sprintf("\n%7d  %s", w.tally.besides[what], what)
	}
	return text
}
