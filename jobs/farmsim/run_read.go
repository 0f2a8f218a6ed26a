package farmsim

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/money"
)

func (f *Farm) runBalance(t *task) {
	rows := []object{}
	var total money.Amount
	for _, held := range f.sortedAccounts() {
		if held.Device != t.device || held.Bank != t.bank {
			continue
		}
		shown := held.Balance
		if held.misread != nil {
			shown, held.misread = *held.misread, nil
		}
		total += shown
		row := object{"nickname": "Savings", "number": held.Number, "balance": shown.String()}
		if t.fault == BalanceNull {
			row["nickname"], row["balance"] = nil, nil
		}
		rows = append(rows, row)
		if t.fault == "" {
			if f.options.AutoPull && held.baseline != nil && *held.baseline != shown {
				f.announce(held)
			}
			held.baseline = &shown
		}
	}
	t.result = object{"status": "ok", "deposits_total": total.String(), "accounts": rows, "accounts_partial": t.fault == BalancePartial}
	if t.fault == BalanceNull {
		t.result["deposits_total"] = nil
	}
}

// announce tells the tenant of a changed balance, and pulls the lines unasked.
func (f *Farm) announce(held *account) {
	held.baseline = new(held.Balance)
	f.callBack("", object{"event": "balance.changed", "device_id": held.Device, "bank_code": held.Bank, "account_number": held.Number})
	f.enqueue(&task{
		device: held.Device, bank: held.Bank, taskType: typePull,
		payload: payload{AccountNumber: held.Number, Mode: modeDaily, Limit: new(20), Trigger: "balance_changed"},
	})
}

func (f *Farm) runPull(t *task, held *account) {
	lines, stop := f.scroll(t.payload, held)
	if t.fault == ListPartial {
		lines, stop = lines[:(len(lines)+1)/2], "wda_error"
	}
	if t.fault == StopsShort {
		lines, stop = lines[:(len(lines)+1)/2], "no_advance"
	}
	rows, fresh := []object{}, []object{}
	collision, seen := t.fault == Collision, map[string]bool{}
	for index, line := range lines {
		collision = collision || seen[line.Fingerprint]
		seen[line.Fingerprint] = true
		rows = append(rows, f.row(index, line, t.fault))
	}
	result := object{
		"status": "ok", "bank_code": t.bank, "account": object{"number": held.Number}, "limit": *t.payload.Limit,
		"fetched_count": len(rows), "transactions": rows, "scroll_mode": t.payload.Mode, "scroll_stop": stop,
		"list_partial": t.fault == ListPartial, "expand_partial": t.fault == ExpandPartial, "fingerprint_collision": collision,
	}
	if t.fault == ListPartial || collision {
		result["tx_store_incomplete"] = true
		t.fail("tx_store_incomplete", result)
		return
	}
	for index, line := range lines {
		if !held.stored[line.Fingerprint] {
			held.stored[line.Fingerprint] = true
			fresh = append(fresh, rows[index])
		}
	}
	result["new_transactions"], result["new_count"] = fresh, len(fresh)
	result["cursor"] = object{"account_number": held.Number, "seen_count": len(held.stored), "updated_at": unixSeconds(f.now())}
	if t.payload.asked() {
		result["tx_store_cursor"], result["cursor"] = result["cursor"], nil
		if stop == "limit" {
			result["cursor"] = pageCursor{After: lines[len(lines)-1].Fingerprint}
		}
	}
	t.result = result
}

// scroll goes down the app's list from the newest line, and says why it stopped.
func (f *Farm) scroll(order payload, held *account) ([]Movement, string) {
	if len(held.lines) == 0 {
		return nil, "empty"
	}
	list := newest(held.lines, len(held.lines))
	if order.Cursor != nil {
		list = list[1+slices.IndexFunc(list, func(line Movement) bool { return line.Fingerprint == order.Cursor.After }):]
	}
	today := f.now().In(f.options.Zone).Format(time.DateOnly)
	if order.asked() {
		order.Month = cmp.Or(order.Month, today[:len("2006-01")]) // the app pages through one month at a time
	}
	var lines []Movement
	for _, line := range list {
		day := line.At.In(f.options.Zone).Format(time.DateOnly)
		switch {
		case order.Month != "" && day[:len("2006-01")] != order.Month:
			continue
		case len(lines) == *order.Limit:
			return lines, "limit"
		case order.Mode == modeDaily && !order.asked() && day < today:
			return lines, "day_floor"
		case order.StopWhenSeen && slices.Contains(order.Known, line.Fingerprint):
			return append(lines, line), "no_advance"
		}
		lines = append(lines, line)
	}
	return lines, "no_advance"
}

func (f *Farm) row(index int, line Movement, fault Fault) object {
	party := object{"bank": line.PartyBank, "account": line.PartyAccount}
	row := object{
		"index": index, "amount": line.Amount.Abs().String(), "direction": "deposit",
		"booked_at": line.At.In(f.options.Zone).Format(isoSeconds), "fingerprint": line.Fingerprint, "counterparty": party,
	}
	if line.Amount < 0 {
		row["direction"] = "withdraw"
	}
	if line.Direction != "" {
		row["direction"] = line.Direction
	}
	if f.options.Details && fault != ExpandPartial {
		row["description"], party["name"] = line.Memo, line.PartyName
	}
	return row
}
