package farmsim

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	stateSucceeded = "succeeded"
	stateFailed    = "failed"
)

type task struct {
	id, key, device, bank, taskType string
	callbackURL                     string
	payload                         payload
	fault                           Fault
	state, failure                  string
	result                          object
	created, updated                time.Time
}

func unixSeconds(at time.Time) json.Number {
	return json.Number(fmt.Sprintf("%d.%06d", at.Unix(), at.Nanosecond()/1000))
}

func (t *task) body() object {
	body := object{
		"task_id": t.id, "device_id": t.device, "type": t.taskType, "state": t.state, "result": t.result,
		"error": nil, "created_at": unixSeconds(t.created), "updated_at": unixSeconds(t.updated),
	}
	if t.failure != "" {
		body["error"] = t.failure
	}
	return body
}

func (f *Farm) getByID(r *http.Request, _ taskRequest) reply {
	return found(f.tasks[r.PathValue("id")])
}

func (f *Farm) getByKey(r *http.Request, _ taskRequest) reply {
	return found(f.byKey[r.URL.Query().Get("idempotency_key")])
}

func found(t *task) reply {
	if t == nil {
		return refuse(http.StatusNotFound, "task not found")
	}
	return reply{status: http.StatusOK, body: t.body()}
}

func (f *Farm) postRecovery(_ *http.Request, request taskRequest) reply {
	request.Type = typePull
	request.Payload = payload{AccountNumber: request.AccountNumber, Limit: request.Limit, Mode: modeRecovery, Trigger: modeRecovery}
	return f.submit(request)
}

var refusals = map[Fault]int{
	DropRequest: http.StatusServiceUnavailable, LateRequest: http.StatusServiceUnavailable,
	ServerError: http.StatusInternalServerError, TooMany: http.StatusTooManyRequests,
	Reject: http.StatusUnprocessableEntity, Unauthorized: http.StatusUnauthorized, Forbidden: http.StatusForbidden,
	NotOurs: http.StatusNotFound, Redirect: http.StatusTemporaryRedirect,
}

func (f *Farm) postTask(_ *http.Request, request taskRequest) reply {
	if request.Type != typeTransfer {
		return f.submit(request)
	}
	fault := Reject
	if !f.rejected[request.Key] {
		f.rollFault()
		fault = f.take(transferFaults, slices.Concat(requestFaults, answerFaults))
	}
	delete(f.rejected, request.Key)
	switch {
	case fault == Reject && request.CallbackURL != "":
		f.rejected[request.Key] = true // what is wrong is not the callback, so leaving that out does not help
	case fault == LateRequest:
		f.held = append(f.held, func() { f.submit(request) })
	case fault == Locked && f.byKey[request.Key] == nil:
		return lockedReply(f.now())
	case fault == KeyTaken:
		other := request
		other.Payload.Amount = "0.01"
		f.script = slices.Insert(f.script, 0, ReviewMismatch)
		f.submit(other)
	}
	if status, refused := refusals[fault]; refused {
		return reply{status, object{"detail": "simulated: " + string(fault)}, fault}
	}
	answer := f.submit(request)
	answer.spoil = fault
	return answer
}

func lockedReply(since time.Time) reply {
	detail := object{"error": "device_locked", "reason": "pin_locked", "locked_at": unixSeconds(since)}
	return reply{status: http.StatusLocked, body: object{"detail": detail}}
}

var priorities = map[string]int{typeTransfer: 9, typePull: 5, typeVerify: 5, typeBalance: 1}

// submit makes Farm's checks in Farm's order: owner, key, payload, replay, lock.
func (f *Farm) submit(request taskRequest) reply {
	t := &task{key: request.Key, device: cmp.Or(request.DeviceCode, request.DeviceID), taskType: request.Type}
	banks := f.banksOf(t.device)
	if len(banks) == 0 && !f.options.Unlisted {
		return refuse(http.StatusNotFound, "device not found")
	}
	if (t.key != "" || t.taskType == typeTransfer) && !keyFormat.MatchString(t.key) {
		return refuse(http.StatusUnprocessableEntity, "idempotency_key invalid")
	}
	if t.bank = strings.ToUpper(request.BankCode); t.bank == "" && len(banks) == 1 {
		t.bank = banks[0]
	}
	if t.bank == "" || !slices.Contains(banks, t.bank) && !f.options.Unlisted {
		return refuse(http.StatusUnprocessableEntity, "bank_code invalid")
	}
	var err error
	if t.payload, err = normalize(t.taskType, t.bank, request.Payload); err != nil {
		return refuse(http.StatusUnprocessableEntity, err.Error())
	}
	if request.CallbackURL != "" && !f.mayCall(request.CallbackURL) {
		return refuse(http.StatusUnprocessableEntity, "origin not allowed")
	}
	t.callbackURL = request.CallbackURL
	if first := f.byKey[t.key]; first != nil {
		if names := conflicts(first, t); names != nil {
			return reply{status: http.StatusConflict, body: object{"error": "idempotency_key_conflict", "conflict_fields": names, "task": first.body()}}
		}
		return reply{status: http.StatusOK, body: object{"replayed": true, "task": first.body()}}
	}
	if since, locked := f.locked[t.device]; locked {
		return lockedReply(since)
	}
	if number := t.payload.AccountNumber; f.options.Unlisted && number != "" && f.accounts[number] == nil {
		f.open(Account{Number: number, Bank: t.bank, Device: t.device, Balance: UnlistedBalance})
	}
	f.enqueue(t)
	return reply{status: http.StatusAccepted, body: object{
		"task_id": t.id, "device_id": t.device, "device_code": t.device, "bank_code": t.bank,
		"type": t.taskType, "status": "queued", "priority": priorities[t.taskType],
	}}
}

func (f *Farm) banksOf(device string) []string {
	var banks []string
	for _, held := range f.accounts {
		if held.Device == device && !slices.Contains(banks, held.Bank) {
			banks = append(banks, held.Bank)
		}
	}
	return banks
}

func (f *Farm) mayCall(address string) bool {
	asked, err := url.Parse(address)
	if err != nil {
		return false
	}
	if tenant, err := url.Parse(f.options.CallbackURL); err == nil && tenant.Host != "" {
		return asked.Scheme == tenant.Scheme && asked.Host == tenant.Host
	}
	ip, err := netip.ParseAddr(asked.Hostname())
	return asked.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

func (f *Farm) enqueue(t *task) {
	t.id, t.state, t.created, t.updated = "task-"+strings.ToLower(rand.Text()), "queued", f.now(), f.now()
	f.tasks[t.id] = t
	if t.key != "" {
		f.byKey[t.key] = t
	}
	family := taskFaults[t.taskType]
	if t.taskType == typeTransfer {
		family = transferFaults
	}
	t.fault = f.take(family, taskFaults[t.taskType])
	f.schedule(t)
}

func (f *Farm) run(t *task) {
	t.state, t.updated = stateSucceeded, f.now()
	held := f.accounts[t.payload.AccountNumber]
	switch _, locked := f.locked[t.device]; {
	case locked:
		t.fail("device_locked", object{})
	case t.taskType == typeBalance:
		f.runBalance(t)
	case held == nil || held.Device != t.device:
		t.fail("account_not_found", object{})
	case t.taskType == typePull:
		f.runPull(t, held)
	case t.taskType == typeTransfer:
		f.runTransfer(t, held)
	default:
		f.runVerify(t, held)
	}
	if t.fault != NoCallback {
		f.callBack(t.callbackURL, t.body())
	}
	if t.fault == DoubleCallback {
		f.callBack(t.callbackURL, t.body())
	}
}

// Idle reports whether no task is queued or running.
func (f *Farm) Idle() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range f.tasks {
		if t.state == "queued" || t.state == "running" {
			return false
		}
	}
	return true
}

func (t *task) fail(code string, result object) {
	result["status"], result["error"] = stateFailed, code
	t.state, t.failure, t.result = stateFailed, code, result
}

// Rewrite changes what Farm says of a task, and calls back: a later word that may
// contradict the first. The bank's ledger stays as it is.
func (f *Farm) Rewrite(key, state, failure, resultJSON string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := f.byKey[key]
	if t == nil {
		return fmt.Errorf("no task has key %q", key)
	}
	var result object
	if err := json.Unmarshal([]byte(resultJSON), &result); err != nil {
		return fmt.Errorf("read the result: %w", err)
	}
	t.state, t.failure, t.result, t.updated = state, failure, result, f.now()
	f.callBack(t.callbackURL, t.body())
	return nil
}

var callbackClient = &http.Client{
	Timeout:       5 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// callBack tries once and forgets, as Farm does.
func (f *Farm) callBack(address string, event object) {
	address = cmp.Or(address, f.options.CallbackURL)
	body, err := json.Marshal(event)
	if address == "" || err != nil {
		return
	}
	f.spawn(func() {
		request, err := http.NewRequestWithContext(f.closed, http.MethodPost, address, bytes.NewReader(body))
		if err != nil {
			return
		}
		request.Header.Set("Content-Type", "application/json")
		if response, err := callbackClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
	})
}
