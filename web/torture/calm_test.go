package torture_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"bursar/jobs/exchangesim"
)

// unsettled counts the work that Bursar must still finish by itself. A payout may stay in transit only if it is held
// back from the bank, or is no longer sent and has a discrepancy. Nothing moves on a stopped account, which the judge fails by itself.
const unsettled = `
	select 'bill businesses', count(*) from bill_businesses where state = 'underway'
	union all select 'batches', count(*) from batches where state in ('posting', 'reversing')
	union all select 'payouts', count(*) from transactions t join payouts p using (id)
		where state in ('created', 'pending', 'bank_submitted', 'timeout') and not suspect and not parallel
		and not exists (select from accounts where id = t.account_id and stopped) and not (
			exists (select from discrepancies where transaction_id = t.id and closed_at is null)
			and (p.dead_at is not null or exists (select from payout_attempts where payout_id = t.id and stopped)))`

// calm stops the faults, lets Bursar settle what it can, gives it the bank's whole statements, and has staff end the rest.
func (w *world) calm() {
	w.network.healed.Store(true)
	w.bank.farm.ClearScript()
	for _, account := range w.model.misread {
		w.bank.misread(account, 0)
	}
	for _, account := range w.model.byFile { // only the statement tells of a file that had no result
		w.importWhole(account)
	}
	clerk := w.newCaller(callers + 4)
	w.settle(clerk)
	clerk.finishGroups()
	clerk.bankCash()
	clerk.endPayouts()
	w.payTransfersAndDues()
	for _, account := range slices.Sorted(maps.Keys(w.bank.balances())) {
		w.importWhole(account)
	}
	if !w.stalled.Load() {
		w.patiently("the held lines to be answered", func() bool { clerk.answerHeld(); return len(w.heldLines()) == 0 })
	}
	for _, account := range w.model.misread {
		if !w.stalled.Load() {
			clerk.readAgain(account)
		}
	}
	if !w.stalled.Load() {
		w.patiently("the gaps between pulls to close", func() bool {
			return value[int](w, `select count(*) from discrepancies where closed_at is null and cause like 'pull:%'`) == 0
		})
	}
	clerk.clearDesk()
}

func (w *world) importWhole(account string) {
	if file := w.bank.statement(account, ""); file != "" {
		output, err := w.program.command("statement", "import", w.site.File("statement.csv", file), "--bank-account", account).Output()
		if err != nil {
			w.verdict.add(credited, "the whole statement of %s was not imported: %v: %.300s", account, err, output)
		}
	}
}

func (w *world) settle(clerk *caller) {
	type work struct {
		What  string
		Count int
	}
	var left []work
	hurried, jumps := time.Now(), 0
	if w.patiently("the work to settle", func() bool {
		w.bank.unlock()
		w.bank.farm.Release()
		w.signOpenTrades()
		clerk.answerHeld()
		clerk.cancelUncovered()
		// Skip the waits between tries, but stay within the day.
		if time.Since(hurried) > time.Second && jumps < 60 {
			w.clock.jump(5 * time.Minute)
			hurried, jumps = time.Now(), jumps+1
		}
		left = rows[work](w, `select * from (`+unsettled+`) u (what, count) where count > 0`)
		for _, l := range w.model.lives {
			if last := len(l.steps) - 1; last >= 0 && l.steps[last].memo == "" && !l.heard {
				if _, l.heard = w.standsAt(l, l.steps[last].done); !l.heard {
					left = append(left, work{"the maturity of the bill of " + l.payee, 1})
				}
			}
		}
		return len(left) == 0
	}) {
		// What was late or stuck when the last payout was given up may still be paid.
		w.bank.farm.Release()
		w.patiently("the bank to finish", w.bank.farm.Idle)
		return
	}
	w.verdict.add(ends, "still unsettled: %v", left)
}

// signOpenTrades has the silent counterparties answer at last.
func (w *world) signOpenTrades() {
	for _, trade := range w.exchange.Trades() {
		if trade.State == "confirmed" && strings.Contains(trade.Terms.Memo, exchangesim.Silent) {
			w.exchange.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/sim/trades/"+trade.Trade+"/sign", nil))
		}
	}
}

// payTransfersAndDues has the money arrive that other institutions and other banks owe by now.
func (w *world) payTransfersAndDues() {
	for _, p := range w.bank.payments() {
		if p.payee == otherPool && !w.model.received[p.key] {
			w.model.locked(func() { w.model.received[p.key] = true })
			w.bank.book(movement{account: otherPool, fen: p.fen, name: prison, party: pool, memo: "转账"})
			w.model.credit(transferred(w.model.payouts[p.payment]), p.fen)
		}
	}
	for _, d := range w.dues() {
		w.receive(d)
	}
}
