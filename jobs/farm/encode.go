package farm

import (
	"encoding/json"
	"fmt"

	"bursar/domain/money"
	"bursar/domain/payout"
)

type taskRequest[Payload any] struct {
	DeviceCode     string          `json:"device_code"`
	BankCode       string          `json:"bank_code,omitempty"`
	Type           payout.TaskType `json:"type"`
	IdempotencyKey string          `json:"idempotency_key,omitempty"`
	CallbackURL    string          `json:"callback_url,omitempty"`
	Payload        *Payload        `json:"payload,omitempty"`
}

type moneyPath struct {
	ToBank        string       `json:"to_bank"`
	ToAccount     string       `json:"to_account"`
	AccountNumber string       `json:"account_number"`
	Amount        money.Amount `json:"amount"`
}

// The payload is part of a key's fingerprint at Farm. Changing what a transfer
// carries would turn the resend of a stored order into a conflict.
type transferPayload struct {
	moneyPath
	Verify      bool `json:"verify"`
	VerifyLimit int  `json:"verify_limit"`
}

type verifyPayload struct {
	moneyPath
	NotBefore        string   `json:"not_before"`
	PreFingerprints  []string `json:"pre_fingerprints"`
	SnapshotDegraded bool     `json:"snapshot_degraded"`
	SnapshotLimit    int      `json:"snapshot_limit,omitempty"`
	VerifyLimit      int      `json:"verify_limit,omitempty"`
}

type pullPayload struct {
	AccountNumber string `json:"account_number"`
	Mode          string `json:"mode"`
	Limit         int    `json:"limit"`
	*payout.Paging
}

type recoveryRequest struct {
	DeviceCode     string `json:"device_code"`
	BankCode       string `json:"bank_code,omitempty"`
	AccountNumber  string `json:"account_number"`
	Limit          int    `json:"limit"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
}

const transferWindow = 15

func encode(order payout.Order, callbackURL string) (path string, body []byte, err error) {
	transfer := moneyPath{order.ToBank, order.ToAccount, order.Account, order.Amount}
	switch {
	case order.Type == payout.Balance:
		return encodeTask[struct{}](order, callbackURL, nil)
	case order.Type == payout.Transfer:
		return encodeTask(order, callbackURL, &transferPayload{transfer, true, transferWindow})
	case order.Type == payout.Verify && order.Snapshot != nil:
		seen := order.Snapshot
		return encodeTask(order, callbackURL, &verifyPayload{
			transfer, seen.NotBefore, seen.PreFingerprints, seen.Degraded, seen.SnapshotLimit, seen.VerifyLimit,
		})
	case order.Type == payout.Pull && order.Paging != nil:
		return encodeTask(order, callbackURL, &pullPayload{order.Account, "recovery", payout.WindowLines, order.Paging})
	case order.Type == payout.Pull && order.Recovery:
		body, err = json.Marshal(recoveryRequest{order.Device, order.Bank, order.Account, payout.WindowLines, order.Key})
		return "/v1/transaction-pull/recovery", body, err
	case order.Type == payout.Pull:
		return encodeTask(order, callbackURL, &pullPayload{order.Account, "daily", payout.WindowLines, nil})
	default:
		return "", nil, fmt.Errorf("cannot order a task of type %q", order.Type)
	}
}

func encodeTask[Payload any](order payout.Order, callbackURL string, payload *Payload) (string, []byte, error) {
	body, err := json.Marshal(taskRequest[Payload]{order.Device, order.Bank, order.Type, order.Key, callbackURL, payload})
	return "/v1/tasks", body, err
}
