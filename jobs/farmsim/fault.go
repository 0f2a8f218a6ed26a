package farmsim

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
)

// Fault is one way for a call or a task to go wrong.
type Fault string

// Faults of the POST of a transfer that leave nothing queued.
const (
	DropRequest  Fault = "drop_request" // the connection closes
	LateRequest  Fault = "late_request" // the same, but the request arrives on Release
	ServerError  Fault = "server_error"
	TooMany      Fault = "too_many"
	Reject       Fault = "reject"
	Unauthorized Fault = "unauthorized"
	Forbidden    Fault = "forbidden"
	NotOurs      Fault = "not_ours"
	Locked       Fault = "locked"
	Redirect     Fault = "redirect"
	KeyTaken     Fault = "key_taken" // the key already belongs to a failed transfer of another amount
)

// Faults of the answer to the POST of a transfer, which is queued all the same.
const (
	DropAnswer Fault = "drop_answer"
	Hang       Fault = "hang" // no answer until the caller gives up
	BadGateway Fault = "bad_gateway"
	HTML       Fault = "html"
	CutOff     Fault = "cut_off"
	Huge       Fault = "huge"
	Nulls      Fault = "nulls"
)

// Faults of a transfer task after which the bank has not paid.
const (
	ReviewMismatch      Fault = "review_mismatch"
	ReviewFieldsMissing Fault = "review_fields_missing"
	EnqueueFailed       Fault = "enqueue_failed"
	PINNotConfigured    Fault = "pin_not_configured"
	DeviceLocked        Fault = "device_locked" // and the device stays locked
	UnknownUnpaid       Fault = "unknown_unpaid"
	InterruptedUnpaid   Fault = "interrupted_unpaid"
	StrangeError        Fault = "strange_error"
	StrangeState        Fault = "strange_state"
)

// Faults of a transfer task after which the bank has paid.
const (
	None            Fault = "none"
	Stuck           Fault = "stuck" // runs until Release
	UnknownPaid     Fault = "unknown_paid"
	InterruptedPaid Fault = "interrupted_paid"
	Deferred        Fault = "deferred"
	DeferredNoFlag  Fault = "deferred_no_flag" // without money_moved
	SlipMismatch    Fault = "slip_mismatch"
	OtherAmount     Fault = "other_amount" // one yuan more is paid
	OtherPayee      Fault = "other_payee"
	NullResult      Fault = "null_result"
	NoCallback      Fault = "no_callback"
	DoubleCallback  Fault = "double_callback"
)

// Faults of the other tasks.
const (
	NotInLedger    Fault = "not_in_ledger" // a verification
	ListPartial    Fault = "list_partial"  // a pull, like the next three
	ExpandPartial  Fault = "expand_partial"
	Collision      Fault = "fingerprint_collision"
	StopsShort     Fault = "stops_short" // the app stalls half-way, and Farm takes that for the end
	BalanceNull    Fault = "balance_null"
	BalancePartial Fault = "balance_partial"
)

var (
	requestFaults = []Fault{DropRequest, LateRequest, ServerError, TooMany, Reject, Unauthorized, Forbidden, NotOurs, Locked, Redirect, KeyTaken}
	answerFaults  = []Fault{DropAnswer, Hang, BadGateway, HTML, CutOff, Huge, Nulls}
	taskFaults    = map[string][]Fault{
		typeTransfer: {
			ReviewMismatch, ReviewFieldsMissing, EnqueueFailed, PINNotConfigured, DeviceLocked, UnknownUnpaid,
			InterruptedUnpaid, StrangeError, StrangeState, None, Stuck, UnknownPaid, InterruptedPaid, Deferred,
			DeferredNoFlag, SlipMismatch, OtherAmount, OtherPayee, NullResult, NoCallback, DoubleCallback,
		},
		typeVerify:  {NotInLedger},
		typePull:    {ListPartial, ExpandPartial, Collision, StopsShort},
		typeBalance: {BalanceNull, BalancePartial},
	}
	// Seeded faults are those that need nobody to unlock or release anything, and
	// that pay what was ordered or nothing.
	seededFaults = []Fault{
		DropRequest, ServerError, TooMany, Reject, Locked, DropAnswer, BadGateway, HTML, CutOff, Nulls,
		ReviewMismatch, ReviewFieldsMissing, EnqueueFailed, UnknownUnpaid, InterruptedUnpaid, StrangeError,
		UnknownPaid, InterruptedPaid, Deferred, SlipMismatch, NullResult, NoCallback, DoubleCallback,
	}
	transferFaults = slices.Concat(requestFaults, answerFaults, taskFaults[typeTransfer])
	allFaults      = slices.Concat(transferFaults, taskFaults[typeVerify], taskFaults[typePull], taskFaults[typeBalance])
)

// Script adds faults to be used up in order, each by the next call or task that
// it can strike.
func (f *Farm) Script(faults ...Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script = append(f.script, faults...)
}

// ClearScript drops the faults that have not been used.
func (f *Farm) ClearScript() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script = nil
}

// Release lets stuck tasks finish and late requests arrive.
func (f *Farm) Release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	held := f.held
	f.held = nil
	for _, resume := range held {
		resume()
	}
}

// take uses up the first scripted fault of a family, if it is one of wanted.
func (f *Farm) take(family, wanted []Fault) Fault {
	at := slices.IndexFunc(f.script, func(fault Fault) bool { return slices.Contains(family, fault) })
	if at < 0 || !slices.Contains(wanted, f.script[at]) {
		return ""
	}
	fault := f.script[at]
	f.script = slices.Delete(f.script, at, at+1)
	return fault
}

func (f *Farm) rollFault() {
	if len(f.script) == 0 && f.random.IntN(100) < f.options.FaultPercent {
		f.script = append(f.script, seededFaults[f.random.IntN(len(seededFaults))])
	}
}

func (f *Farm) write(w http.ResponseWriter, r *http.Request, answer reply, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	switch answer.spoil {
	case Hang:
		select {
		case <-r.Context().Done():
		case <-f.closed.Done():
		}
		panic(http.ErrAbortHandler)
	case DropRequest, LateRequest, DropAnswer:
		panic(http.ErrAbortHandler) // how net/http closes a connection without a word
	case Redirect:
		w.Header().Set("Location", "/v1/tasks")
	case BadGateway:
		answer.status, body = http.StatusBadGateway, []byte("bad gateway")
	case HTML:
		w.Header().Set("Content-Type", "text/html")
		answer.status, body = http.StatusOK, []byte("<html><body>Down for maintenance</body></html>")
	case CutOff:
		body = body[:len(body)/2]
	case Huge:
		body = fmt.Appendf(nil, `{"padding":"%s"}`, bytes.Repeat([]byte("x"), 8<<20))
	case Nulls:
		body = []byte(`{"task_id":null,"status":null,"task":null}`)
	default:
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(body) // a caller that has gone is one of the things simulated
}
