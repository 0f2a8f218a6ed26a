package payout

import (
	"slices"
	"strings"

	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Outcome is what a transfer task proves about the money.
type Outcome string

// The outcomes of a transfer task.
const (
	Unfinished Outcome = "unfinished"
	Moved      Outcome = "moved"
	Unmoved    Outcome = "unmoved"    // the only one that allows a new key or a refund
	Unverified Outcome = "unverified" // only a verification may follow
	Unknown    Outcome = "unknown"
)

// Verdict is the gate's reading of a task.
type Verdict struct {
	Outcome Outcome
	Verify  bool           // send transfer_verify
	Pause   Pause          // of the device, before any new attempt
	Doubt   phrase.Message // if not zero, someone must look: a discrepancy
}

// The errors that Farm raises only before it presses Confirm.
var beforeConfirm = []string{
	"review_fields_missing", "review_mismatch", "enqueue_failed", string(PINMissing), string(DeviceLocked),
}

// Gate reads the task of a transfer that was ordered in the currency. The first rule
// that matches wins, and the last is that nothing is known.
func Gate(order Order, currency string, task Task) Verdict {
	result := task.Transfer
	switch {
	case task.Live():
		return Verdict{Outcome: Unfinished}
	case !task.Ended():
		return unknown("Farm reports a state that Bursar does not know: {0}.", string(task.State))
	case task.Type != "" && task.Type != Transfer:
		return unknown("Farm answered with a task that is not a transfer.")
	case result.MoneyMoved == Yes:
		return Verdict{Outcome: Moved, Verify: result.Deferred, Doubt: doubtAboutPaid(order, currency, task)}
	case flagged(task):
		return unknown("Farm cannot tell whether the bank paid, and asks for reconciliation.")
	case result.Deferred:
		return Verdict{Outcome: Unverified, Verify: true}
	case failedBeforeConfirm(task):
		return Verdict{Outcome: Unmoved, Pause: task.DeviceFault()}
	case len(task.Errors) > 0:
		return unknown("Farm ended the transfer with “{0}”, which does not prove that no money moved.", task.Cause())
	default:
		return unknown("Farm ended the transfer without saying whether money moved.")
	}
}

func unknown(text phrase.Text, args ...any) Verdict {
	return Verdict{Outcome: Unknown, Doubt: phrase.Say(text, args...)}
}

func flagged(task Task) bool {
	return task.Transfer.NeedsReconciliation ||
		slices.ContainsFunc(task.Errors, func(code string) bool { return strings.HasPrefix(code, "interrupted_") })
}

// failedBeforeConfirm wants the whole task to agree: a slip, a matched line or a
// second error of another kind spoils the proof.
func failedBeforeConfirm(task Task) bool {
	result := task.Transfer
	return task.State == Failed && !task.Garbled && len(task.Errors) > 0 &&
		!result.HasSlip && !result.LedgerVerified && result.Fingerprint == "" &&
		!slices.ContainsFunc(task.Errors, func(code string) bool { return !slices.Contains(beforeConfirm, code) })
}

func doubtAboutPaid(order Order, currency string, task Task) phrase.Message {
	if differs := echoDiffers(order, currency, task.Transfer); !differs.IsZero() {
		return differs
	}
	switch {
	case flagged(task):
		return phrase.Say("The bank paid, but Farm asks for reconciliation.")
	case len(task.Errors) > 0:
		return phrase.Say("The bank paid, but Farm ended the transfer with “{0}”.", task.Cause())
	case task.State == Failed || task.Garbled:
		return phrase.Say("The bank paid, but Farm’s report is not that of a clean transfer.")
	}
	return phrase.Message{}
}

func echoDiffers(order Order, currency string, result TransferResult) phrase.Message {
	if OtherCurrency(result.Currency, currency) {
		return phrase.Say("Farm reports a payment in {0}, but the books are kept in {1}.", result.Currency, currency)
	}
	for _, echo := range []string{result.Amount, result.SlipAmount} {
		if amount, err := money.Parse(echo); echo != "" && (err != nil || amount != order.Amount) {
			return phrase.Say("Farm reports {0} paid, but the order was for {1}.", echo, order.Amount)
		}
	}
	switch {
	case differs(result.ToAccount, order.ToAccount) || differs(result.ToBank, order.ToBank):
		return phrase.Say("Farm reports a payment to {0} {1}, but the order was for {2} {3}.",
			result.ToBank, result.ToAccount, order.ToBank, order.ToAccount)
	case differs(result.Account, order.Account):
		return phrase.Say("Farm reports a payment from {0}, but the order was from {1}.", result.Account, order.Account)
	}
	return phrase.Message{}
}

func differs(echo, ordered string) bool {
	return echo != "" && PlainNumber(echo) != PlainNumber(ordered)
}
