package farmsim

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

const (
	typeBalance  = "balance"
	typePull     = "transaction_pull"
	typeTransfer = "transfer"
	typeVerify   = "transfer_verify"

	modeDaily    = "daily"
	modeRecovery = "recovery"

	window = 50
)

type taskRequest struct {
	DeviceCode  string  `json:"device_code"`
	DeviceID    string  `json:"device_id"`
	BankCode    string  `json:"bank_code"`
	Type        string  `json:"type"`
	Key         string  `json:"idempotency_key"`
	CallbackURL string  `json:"callback_url"`
	Payload     payload `json:"payload"`

	// Of the recovery route.
	AccountNumber string `json:"account_number"`
	Limit         *int   `json:"limit"`
}

type payload struct {
	AccountNumber string `json:"account_number,omitempty"`

	ToBank      string `json:"to_bank,omitempty"`
	ToAccount   string `json:"to_account,omitempty"`
	Amount      string `json:"amount,omitempty"`
	Verify      *bool  `json:"verify,omitempty"`
	VerifyLimit *int   `json:"verify_limit,omitempty"`

	Exclude          []string `json:"exclude_fingerprints,omitempty"`
	Pre              []string `json:"pre_fingerprints,omitempty"`
	SnapshotDegraded *bool    `json:"snapshot_degraded,omitempty"`
	SnapshotLimit    *int     `json:"snapshot_limit,omitempty"`
	NotBefore        string   `json:"not_before,omitempty"`

	Mode    string `json:"mode,omitempty"`
	Limit   *int   `json:"limit,omitempty"`
	Trigger string `json:"trigger,omitempty"`
	paging
}

type paging struct {
	Month               string      `json:"month,omitempty"`
	Cursor              *pageCursor `json:"cursor,omitempty"`
	RequireDescriptions bool        `json:"require_descriptions,omitempty"`
	StopWhenSeen        bool        `json:"stop_when_seen,omitempty"`
	Known               []string    `json:"known_fingerprint_refs,omitempty"`
}

type pageCursor struct {
	After string `json:"after"`
}

func (p paging) asked() bool {
	return p.Month != "" || p.Cursor != nil || p.RequireDescriptions || p.StopWhenSeen
}

var (
	keyFormat    = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,128}$`)
	amountFormat = regexp.MustCompile(`^\+?[0-9][0-9,]{0,20}(\.[0-9]{1,20})?$`)
	amountCap    = decimal.NewFromInt(1_000_000)

	errAmount = errors.New("amount invalid")
)

// normalize returns the payload as Farm stores and fingerprints it.
func normalize(taskType, bank string, in payload) (payload, error) {
	if taskType == typeBalance {
		return payload{}, nil
	}
	out := payload{AccountNumber: digits(in.AccountNumber)}
	if out.AccountNumber == "" {
		return out, errors.New("account_number required")
	}
	switch taskType {
	case typePull:
		return normalizePull(bank, in, out)
	case typeTransfer:
		out.Verify = cmp.Or(in.Verify, new(true))
		out.VerifyLimit = clamp(in.VerifyLimit, 15, 5)
		return normalizeMoneyPath(in, out)
	case typeVerify:
		return normalizeVerify(in, out)
	default:
		return out, errors.New("type invalid")
	}
}

func clamp(value *int, fallback, least int) *int {
	return new(min(max(*cmp.Or(value, &fallback), least), window))
}

func normalizePull(bank string, in, out payload) (payload, error) {
	out.Mode, out.Trigger, out.paging = cmp.Or(in.Mode, modeDaily), in.Trigger, in.paging
	if !slices.Contains([]string{modeDaily, modeRecovery, "full"}, out.Mode) {
		return out, errors.New("mode invalid")
	}
	if bank != "KTB" && (in.asked() || in.Known != nil) {
		return out, errors.New("paging fields are for KTB only")
	}
	out.Limit = clamp(in.Limit, 20, 1)
	if out.Mode == modeRecovery {
		out.Limit = clamp(in.Limit, window, 1)
	}
	return out, nil
}

func normalizeMoneyPath(in, out payload) (payload, error) {
	out.ToBank, out.ToAccount = strings.ToUpper(strings.TrimSpace(in.ToBank)), digits(in.ToAccount)
	if out.ToBank == "" || out.ToAccount == "" {
		return out, errors.New("to_bank and to_account required")
	}
	text := strings.TrimSpace(in.Amount)
	if !amountFormat.MatchString(text) {
		return out, errAmount
	}
	amount, err := decimal.NewFromString(strings.ReplaceAll(text, ",", ""))
	if err != nil || !amount.IsPositive() || amount.GreaterThan(amountCap) || !amount.Shift(2).IsInteger() {
		return out, errAmount
	}
	out.Amount = amount.StringFixed(2)
	return out, nil
}

func normalizeVerify(in, out payload) (payload, error) {
	out.Pre, out.SnapshotDegraded, out.NotBefore = in.Exclude, in.SnapshotDegraded, in.NotBefore
	if out.Pre == nil {
		out.Pre = in.Pre
	}
	out.SnapshotLimit = cmp.Or(in.SnapshotLimit, in.VerifyLimit)
	_, err := time.Parse(time.RFC3339, in.NotBefore)
	switch {
	case out.Pre == nil:
		return out, errors.New("pre_fingerprints must be a list")
	case out.SnapshotDegraded == nil:
		return out, errors.New("snapshot_degraded required")
	case out.SnapshotLimit == nil || *out.SnapshotLimit < 5 || *out.SnapshotLimit > window:
		return out, errors.New("snapshot_limit invalid")
	case err != nil:
		return out, errors.New("not_before invalid")
	}
	return normalizeMoneyPath(in, out)
}

// conflicts names the parts of the fingerprint in which two tasks differ.
func conflicts(a, b *task) []string {
	var names []string
	for _, part := range [][3]string{
		{"type", a.taskType, b.taskType},
		{"device_id", a.device, b.device},
		{"bank_code", a.bank, b.bank},
		{"payload", a.payload.canonical(), b.payload.canonical()},
	} {
		if part[1] != part[2] {
			names = append(names, part[0])
		}
	}
	return names
}

func (p payload) canonical() string {
	text, _ := json.Marshal(p) // plain strings, numbers and lists
	return string(text)
}
