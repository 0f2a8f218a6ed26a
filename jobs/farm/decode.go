package farm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"bursar/domain/money"
	"bursar/domain/payout"
)

// decode returns the task in an answer, or else words for why there is none.
func decode(status int, body []byte) (*payout.Task, string) {
	top := fields{garbled: new(bool)}
	if json.Unmarshal(body, &top.values) != nil {
		return nil, "the answer is not a JSON object"
	}
	// encoding/json lets the last of two names win, which could hide money_moved.
	if !jsontext.Value(body).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return nil, "the answer gives a field twice"
	}
	var task *payout.Task
	switch status {
	case http.StatusAccepted:
		// The receipt says only that the task exists.
		if id := top.text("task_id"); payout.IsTaskID(id) {
			task = &payout.Task{ID: id, State: payout.Queued}
		}
	case http.StatusOK, http.StatusConflict:
		if top.has("task") {
			top = top.object("task")
		}
		task = decodeTask(top)
	default:
		return nil, refusal(top)
	}
	if task == nil {
		return nil, "the answer names no task"
	}
	return task, ""
}

// refusal picks the reason out of an error body, leaving behind any echo of the
// request.
func refusal(top fields) string {
	detail := top.object("detail")
	words := []string{top.text("error"), top.text("detail"), detail.text("error"), detail.text("reason")}
	for _, problem := range top.objects("detail") {
		words = append(words, strings.Join(problem.texts("loc"), "."), problem.text("msg"))
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ": ")
}

func decodeTask(top fields) *payout.Task {
	task := payout.Task{
		ID:        top.text("task_id"),
		Type:      payout.TaskType(top.text("type")),
		State:     payout.TaskState(top.text("state")),
		CreatedAt: top.instant("created_at"),
		UpdatedAt: top.instant("updated_at"),
	}
	if !payout.IsTaskID(task.ID) || task.State == "" {
		return nil
	}
	result := top.object("result")
	for _, code := range []string{top.text("error"), result.text("error")} {
		if code != "" && !slices.Contains(task.Errors, code) {
			task.Errors = append(task.Errors, code)
		}
	}
	switch task.Type {
	case payout.Pull:
		task.Pull = decodePull(result)
	case payout.Balance:
		task.Balance = decodeBalance(result)
	default:
		task.Transfer = decodeTransfer(result)
	}
	// The result has a status of its own, and a success that it denies is no clean one.
	task.Garbled = *top.garbled || task.State == payout.Succeeded && result.optional().text("status") == "failed"
	return &task
}

func decodeTransfer(result fields) payout.TransferResult {
	slip, verification := result.object("slip"), result.object("verification")
	return payout.TransferResult{
		MoneyMoved:          result.flag("money_moved"),
		NeedsReconciliation: result.yes("needs_reconciliation"),
		Deferred:            verification.yes("deferred"),
		LedgerVerified:      result.yes("ledger_verified"),
		Partial:             result.yes("list_partial") || result.yes("expand_partial"),
		ToBank:              result.text("to_bank"),
		ToAccount:           result.text("to_account"),
		Account:             result.text("account_number"),
		Amount:              result.text("amount"),
		Currency:            result.text("currency"),
		HasSlip:             len(slip.values) > 0,
		SlipRef:             slip.text("ref_id"),
		SlipAmount:          slip.text("amount"),
		Fingerprint:         cmp.Or(result.object("matched_transaction").text("fingerprint"), verification.text("fingerprint")),
		Snapshot: payout.Snapshot{
			NotBefore:       cmp.Or(result.text("not_before"), verification.text("not_before")),
			PreFingerprints: result.texts("pre_fingerprints"),
			Degraded:        result.yes("snapshot_degraded"),
			SnapshotLimit:   read[int](result, "snapshot_limit"),
			VerifyLimit:     read[int](result, "verify_limit"),
		},
	}
}

func decodePull(result fields) payout.PullResult {
	pull := payout.PullResult{
		Account:    payout.PlainNumber(result.object("account").text("number")),
		Incomplete: result.yes("tx_store_incomplete") || result.yes("list_partial") || result.yes("fingerprint_collision"),
		Collision:  result.yes("fingerprint_collision"),
		Stop:       result.text("scroll_stop"),
	}
	// Only beside tx_store_cursor is cursor the bank's own, for the next page.
	if result.has("tx_store_cursor") && result.has("cursor") {
		pull.NextPage = result.values["cursor"]
	}
	seen := map[string]bool{}
	for _, row := range result.objects("transactions") {
		line, ok := decodeLine(row)
		if !ok || seen[line.Fingerprint] {
			*result.garbled = true
		}
		seen[line.Fingerprint] = true
		pull.Lines = append(pull.Lines, line)
	}
	miscounted := result.has("fetched_count") && read[int](result, "fetched_count") != len(pull.Lines)
	if miscounted || !result.has("transactions") {
		*result.garbled = true
	}
	return pull
}

func decodeLine(row fields) (payout.Line, bool) {
	party := row.object("counterparty")
	line := payout.Line{
		Fingerprint: row.text("fingerprint"),
		Bank:        party.text("bank"),
		Account:     party.text("account"),
		Name:        party.optional().text("name"),
		Memo:        cmp.Or(row.optional().text("description"), row.optional().text("memo")),
	}
	amount, amountErr := money.Parse(row.text("amount"))
	bookedAt, timeErr := time.Parse(time.RFC3339, row.text("booked_at"))
	line.BookedAt = bookedAt
	switch direction := row.text("direction"); {
	case direction == "withdraw":
		line.Amount = -amount.Abs()
	case (direction == "deposit" || direction == "credit") && amount > 0:
		line.Amount = amount
	}
	return line, amountErr == nil && timeErr == nil && line.Amount != 0 && line.Fingerprint != ""
}

func decodeBalance(result fields) payout.BalanceResult {
	balance := payout.BalanceResult{Partial: result.yes("accounts_partial")}
	for _, row := range result.objects("accounts") {
		reading := payout.Reading{Account: payout.PlainNumber(row.text("number"))}
		if amount, err := money.Parse(row.text("balance")); err == nil {
			reading.Balance = &amount
		}
		balance.Readings = append(balance.Readings, reading)
	}
	return balance
}
