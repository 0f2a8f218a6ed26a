package torture_test

import "slices"

// judgePayouts holds each payout against the bank's own ledger. It takes from worth what the bank paid, and returns what
// may still be in transit.
func (w *world) judgePayouts(worth map[string]int64) (inTransit map[string]int64) {
	times := map[payment]int{}
	for _, p := range w.bank.payments() {
		w.tally.count("payments by the bank")
		if times[p.payment]++; times[p.payment] > 1 || w.model.payouts[p.payment] == "" {
			w.verdict.add(paidOnce, "payment %d of %s to %s, under the key %s", times[p.payment], yuan(p.fen), p.payee, p.key)
		}
	}
	type booked struct {
		ID, State, Payee string
		Fen              int64
		// Open has its discrepancies, with those that staff explained at the end.
		Open []string
	}
	books := map[payment]booked{}
	for _, b := range rows[booked](w, `
		select `+hex("id")+`, state, to_account, amount, array(select kind from discrepancies where transaction_id = t.id and (closed_at is null or ruled and kind <> 'outcome_unknown'))
		from transactions t join payouts using (id)`) {
		to := payment{b.Payee, b.Fen}
		if _, twice := books[to]; twice || w.model.payouts[to] == "" {
			w.verdict.add(once, "nobody ordered payout %s", b.ID)
		}
		books[to] = b
	}

	inTransit = map[string]int64{}
	for to, from := range w.model.payouts {
		b, found := books[to]
		bankKept, returned := w.model.returned[to]
		givenBack := b.State == "failed" || b.State == "reversed"
		w.tally.count("payouts " + b.State)
		switch {
		case !found:
			w.verdict.add(kept, "the payout of %s to %s is gone", yuan(to.fen), to.payee)
		case returned:
			worth[from] -= bankKept
			if !givenBack || slices.Contains(b.Open, "short_return") != (bankKept > 0) {
				w.verdict.add(ends, "payout %s came back less %s, and is %s with %v", b.ID, yuan(bankKept), b.State, b.Open)
			}
		case times[to] > 0:
			worth[from] -= to.fen
			if givenBack {
				w.verdict.add(staysPaid, "the bank paid payout %s, and it is %s", b.ID, b.State)
			} else if b.State != "success" {
				w.verdict.add(ends, "payout %s is on the statement, and still %s", b.ID, b.State)
			}
		case b.State == "success" || b.State == "reversed":
			w.verdict.add(ends, "the bank never paid payout %s, and it is %s", b.ID, b.State)
		case b.State != "failed":
			worth[from] -= to.fen
			inTransit[from] += to.fen
		}
		if times[to] == 0 && slices.Contains(b.Open, "channel_conflict") {
			w.verdict.add(agree, "the bank never paid payout %s, so none of its answers conflict", b.ID)
		}
		if (givenBack || b.State == "success") && slices.Contains(b.Open, "outcome_unknown") {
			w.verdict.add(agree, "payout %s is %s, and its outcome still counts as unknown", b.ID, b.State)
		}
	}
	return inTransit
}
