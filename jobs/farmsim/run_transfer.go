package farmsim

import (
	"slices"
	"time"

	"bursar/domain/money"
)

const isoSeconds = "2006-01-02T15:04:05-07:00"

func (f *Farm) runTransfer(t *task, held *account) {
	order := t.payload
	amount := money.MustParse(order.Amount)
	if f.endsUnpaid(t) {
		return
	}
	if amount > held.Balance {
		t.fail("insufficient_balance", object{"money_moved": false})
		return
	}
	if t.fault == OtherAmount {
		amount += money.Yuan
	}
	if t.fault == OtherPayee {
		order.ToAccount = "9999999999"
	}
	before := []string{}
	for _, line := range newest(held.lines, *order.VerifyLimit) {
		before = append(before, line.Fingerprint)
	}
	notBefore := f.now().UTC().Format(isoSeconds)
	paid := f.book(held, Movement{Amount: -amount, PartyBank: order.ToBank, PartyAccount: order.ToAccount, Memo: "转账", Key: t.key})

	order.Amount = amount.String()
	result := f.echo(order)
	result["money_moved"], result["slip"] = true, object{"ref_id": paid.Serial, "amount": order.Amount}
	result["snapshot_degraded"], result["not_before"], result["pre_fingerprints"] = false, notBefore, before
	result["verify_limit"], result["snapshot_limit"] = *order.VerifyLimit, *order.VerifyLimit
	t.result = result
	postpone := func(reason string) {
		result["verification"] = object{"matched": false, "deferred": true, "reason": reason, "excluded_pre_count": 0, "not_before": notBefore}
	}
	switch {
	case t.fault == UnknownPaid:
		t.failUnknown()
	case t.fault == InterruptedPaid:
		t.failInterrupted()
	case t.fault == NullResult:
		t.result = nil
	case t.fault == SlipMismatch:
		t.fail("slip_account_mismatch", result)
	case t.fault == Deferred:
		postpone("transfer_not_in_ledger")
	case t.fault == DeferredNoFlag:
		postpone("verify_pull_failed")
		delete(result, "money_moved")
	case !*order.Verify:
		postpone("skipped")
	default:
		confirm(result, paid, 0)
	}
}

func (f *Farm) endsUnpaid(t *task) bool {
	switch t.fault {
	case DeviceLocked:
		f.locked[t.device] = f.now()
		t.state, t.failure = stateFailed, string(t.fault)
	case EnqueueFailed, PINNotConfigured:
		t.state, t.failure = stateFailed, string(t.fault)
	case ReviewMismatch, ReviewFieldsMissing:
		t.fail(string(t.fault), object{"money_moved": false})
	case UnknownUnpaid:
		t.failUnknown()
	case InterruptedUnpaid:
		t.failInterrupted()
	case StrangeError:
		t.fail("wda_error", object{})
	case StrangeState:
		t.state = "suspended"
	default:
		return false
	}
	return true
}

func (t *task) failUnknown() {
	t.fail("slip_unreadable", object{"money_moved": nil, "needs_reconciliation": true})
}

func (t *task) failInterrupted() {
	t.state, t.failure, t.result = stateFailed, "interrupted_needs_reconciliation", nil
}

func (f *Farm) echo(order payload) object {
	return object{
		"status": "ok", "ledger_verified": false, "to_bank": order.ToBank, "to_account": order.ToAccount,
		"amount": order.Amount, "currency": f.options.Currency, "account_number": order.AccountNumber,
	}
}

func confirm(result object, line Movement, excluded int) {
	result["ledger_verified"] = true
	result["matched_transaction"] = object{"fingerprint": line.Fingerprint, "amount": line.Amount.Abs().String(), "direction": "withdraw"}
	result["verification"] = object{"matched": true, "deferred": false, "fingerprint": line.Fingerprint, "excluded_pre_count": excluded}
}

func (f *Farm) runVerify(t *task, held *account) {
	order := t.payload
	notBefore, _ := time.Parse(time.RFC3339, order.NotBefore) // checked when it was queued
	lines := newest(held.lines, *order.SnapshotLimit)
	var matches []Movement
	excluded := 0
	for _, line := range lines {
		switch {
		case line.Amount != -money.MustParse(order.Amount) || line.PartyAccount != order.ToAccount:
		case slices.Contains(order.Pre, line.Fingerprint):
			excluded++
		case !line.At.Before(notBefore):
			matches = append(matches, line)
		}
	}
	result := f.echo(order)
	result["snapshot_degraded"], result["not_before"], result["fetched_count"] = *order.SnapshotDegraded, order.NotBefore, len(lines)
	result["list_partial"], result["expand_partial"] = false, false
	switch {
	case len(matches) == 0 || t.fault == NotInLedger:
		t.fail("transfer_not_in_ledger", result)
	case len(matches) > 1:
		t.fail("ambiguous_match", result)
	case *order.SnapshotDegraded:
		t.fail("needs_manual_verification", result)
	default:
		confirm(result, matches[0], excluded)
		t.result = result
	}
}

// newest returns up to limit lines, newest first.
func newest(lines []Movement, limit int) []Movement {
	last := slices.Clone(lines[max(0, len(lines)-limit):])
	slices.Reverse(last)
	return last
}
