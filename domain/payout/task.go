package payout

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/money"
)

// TaskType is one of the four things that Farm does.
type TaskType string

// The types of task.
const (
	Balance  TaskType = "balance"
	Pull     TaskType = "transaction_pull"
	Transfer TaskType = "transfer"
	Verify   TaskType = "transfer_verify"
)

// Order is a whole request for a task. It is stored before it is first sent, so
// that every send of its key says the same.
type Order struct {
	Type    TaskType `json:"type"`
	Key     string   `json:"key"`
	Device  string   `json:"device"`
	Bank    string   `json:"bank"`
	Account string   `json:"account"` // ours

	// For a transfer and its verification.
	ToBank    string       `json:"to_bank,omitempty"`
	ToAccount string       `json:"to_account,omitempty"`
	Amount    money.Amount `json:"amount,omitempty"`
	Snapshot  *Snapshot    `json:"snapshot,omitempty"`

	// For a pull.
	Recovery bool    `json:"recovery,omitempty"`
	Paging   *Paging `json:"paging,omitempty"`
	// Through is the last day on which the round's earlier pulls may have missed lines. It is not sent.
	Through calendar.Day `json:"through,omitzero"`
}

// Snapshot is what Farm saw on the account before a transfer. A verification
// hands it back unchanged.
type Snapshot struct {
	NotBefore       string   `json:"not_before"`
	PreFingerprints []string `json:"pre_fingerprints"`
	Degraded        bool     `json:"degraded"`
	SnapshotLimit   int      `json:"snapshot_limit,omitempty"`
	VerifyLimit     int      `json:"verify_limit,omitempty"`
}

// PagingBank is the one bank whose lines can be read page by page.
const PagingBank = "KTB"

// Paging asks PagingBank for lines beyond the newest fifty, a month at a time.
type Paging struct {
	Month               string          `json:"month,omitempty"`  // as 2026-08
	Cursor              json.RawMessage `json:"cursor,omitempty"` // as the last page gave it
	RequireDescriptions bool            `json:"require_descriptions,omitempty"`
}

// TaskState is how far Farm has got. Farm may send one that is not listed here.
type TaskState string

// The states of a task.
const (
	Queued    TaskState = "queued"
	Running   TaskState = "running"
	Succeeded TaskState = "succeeded"
	Failed    TaskState = "failed"
)

// Flag is a yes or no that may be missing.
type Flag int8

// The values of a Flag.
const (
	Unstated Flag = iota
	No
	Yes
)

// Task is what Farm says about a task.
type Task struct {
	ID                   string
	Type                 TaskType
	State                TaskState
	Errors               []string  // from error and result.error
	CreatedAt, UpdatedAt time.Time // zero when not given
	// Garbled means that part of the result was not of the documented type. Such
	// a task proves no failure and gives no lines.
	Garbled bool

	Transfer TransferResult // of a transfer or a verification
	Pull     PullResult
	Balance  BalanceResult
}

var taskID = regexp.MustCompile(`^[!-~]{1,200}$`)

// IsTaskID reports whether id can be stored and put in the path of a look-up.
func IsTaskID(id string) bool {
	return taskID.MatchString(id) && strings.Trim(id, ".") != "" && !strings.ContainsAny(id, `/\`)
}

// Ended reports whether Farm has finished with the task.
func (t Task) Ended() bool { return t.State == Succeeded || t.State == Failed }

// Live reports whether Farm has the task queued or running.
func (t Task) Live() bool { return t.State == Queued || t.State == Running }

// Cause returns the task's errors as one string.
func (t Task) Cause() string { return strings.Join(t.Errors, ", ") }

// DeviceFault returns the error, if any, that says the device can do nothing
// until a person sees to it.
func (t Task) DeviceFault() Pause {
	for _, pause := range []Pause{DeviceLocked, PINMissing} {
		if slices.Contains(t.Errors, string(pause)) {
			return pause
		}
	}
	return ""
}

// TransferResult is the money path of a transfer or a verification.
type TransferResult struct {
	MoneyMoved          Flag
	NeedsReconciliation bool
	Deferred            bool
	LedgerVerified      bool
	Partial             bool // the lines were not all read

	// What Farm echoes; "" where it echoes nothing.
	ToBank, ToAccount, Account, Amount, Currency string

	HasSlip     bool
	SlipRef     string
	SlipAmount  string
	Fingerprint string // of the line that Farm matched
	Snapshot    Snapshot
}

// PullResult is a window on an account's lines.
type PullResult struct {
	Account    string
	Lines      []Line // newest first
	Incomplete bool   // Farm itself would not store them
	Collision  bool   // because two of them look alike
	Stop       string // why Farm stopped scrolling
	NextPage   json.RawMessage
}

// Line is a movement that a pull saw.
type Line struct {
	Fingerprint string
	Amount      money.Amount // money in is positive
	BookedAt    time.Time
	Bank        string // of the other party, like Account and Name
	Account     string
	Name        string
	Memo        string
}

// BalanceResult is what a device's balance screen showed.
type BalanceResult struct {
	Readings []Reading
	Partial  bool
}

// Reading is one account on that screen.
type Reading struct {
	Account string
	Balance *money.Amount // nil if it could not be read
}
