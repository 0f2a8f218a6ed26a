package payout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/payout"
)

func TestWhatEachAnswerMeans(t *testing.T) {
	task := &payout.Task{ID: "t"}
	const blame = "Callback_url has another origin"
	for _, c := range []struct {
		answer       payout.Answer
		send, lookUp payout.Reply
		pause        payout.Pause // after a send
		down         bool
	}{
		{payout.Answer{Status: 202, Task: task}, payout.Accepted, payout.Unanswered, "", false},
		{payout.Answer{Status: 200, Task: task}, payout.Accepted, payout.Accepted, "", false},
		{payout.Answer{Status: 202}, payout.Unanswered, payout.Unanswered, "", false},
		{payout.Answer{Status: 200}, payout.Unanswered, payout.Unanswered, "", false},
		{payout.Answer{}, payout.Unanswered, payout.Unanswered, "", true},
		{payout.Answer{Status: 307}, payout.Unanswered, payout.Unanswered, "", false},
		{payout.Answer{Status: 400}, payout.Unanswered, payout.Unanswered, "", false},
		{payout.Answer{Status: 429}, payout.Unanswered, payout.Unanswered, "", true},
		{payout.Answer{Status: 500, Detail: blame}, payout.Unanswered, payout.Unanswered, "", true},
		{payout.Answer{Status: 422, Detail: "origin not allowed"}, payout.CallbackDoubted, payout.Unanswered, "", false},
		{payout.Answer{Status: 423}, payout.Barred, payout.Unanswered, payout.DeviceLocked, false},
		{payout.Answer{Status: 404}, payout.Barred, payout.NotFound, payout.DeviceUnknown, false},
		{payout.Answer{Status: 401}, payout.Barred, payout.Barred, payout.KeyRefused, false},
		{payout.Answer{Status: 403}, payout.CallbackDoubted, payout.Barred, "", false},
		{payout.Answer{Status: 400, Detail: blame}, payout.CallbackRefused, payout.Unanswered, "", false},
		{payout.Answer{Status: 401, Detail: blame}, payout.CallbackRefused, payout.Barred, "", false},
		{payout.Answer{Status: 403, Detail: blame}, payout.CallbackRefused, payout.Barred, "", false},
		{payout.Answer{Status: 422, Detail: blame}, payout.CallbackRefused, payout.Unanswered, "", false},
		{payout.Answer{Status: 409, Task: task}, payout.KeyConflict, payout.Unanswered, "", false},
	} {
		send, pause := c.answer.Interpret(payout.Send, true)
		lookUp, _ := c.answer.Interpret(payout.LookUp, true)
		assert.Equal(t, c.send, send, "send: %+v", c.answer)
		assert.Equal(t, c.pause, pause, "send: %+v", c.answer)
		assert.Equal(t, c.lookUp, lookUp, "look-up: %+v", c.answer)
		assert.Equal(t, c.down, c.answer.Down(), "breaker: %+v", c.answer)
	}
}

func TestACallbackAddressThatWasNotSentIsNotBlamed(t *testing.T) {
	reply, _ := payout.Answer{Status: 422, Detail: "callback_url"}.Interpret(payout.Send, false)
	assert.Equal(t, payout.Rejected, reply)
	_, pause := payout.Answer{Status: 403}.Interpret(payout.Send, false)
	assert.Equal(t, payout.KeyRefused, pause)
}

func TestALoopbackAddressIsNotSentToAFarmElsewhere(t *testing.T) {
	here, elsewhere := payout.Settings{Callbacks: true, BaseURL: "http://localhost:8091"}, payout.Settings{Callbacks: true, BaseURL: "https://farm.example"}
	for _, address := range []string{"http://127.0.0.1:8080", "http://[::1]:8080", "http://LOCALHOST", "http://0.0.0.0:8080", "http://:8080"} {
		assert.True(t, here.CallsBack(transfer, address), address)
		assert.False(t, elsewhere.CallsBack(transfer, address), address)
	}
	assert.True(t, elsewhere.CallsBack(transfer, "https://bursar.example"))
	assert.False(t, here.CallsBack(transfer, ""))
}

// A send that queued nothing stops counting against a cancellation, so no doubtful answer may be one.
func TestOnlyAPlainRefusalQueuedNothing(t *testing.T) {
	var statuses []int
	for status := range 600 {
		if reply, _ := (payout.Answer{Status: status}).Interpret(payout.Send, true); reply.QueuedNothing() {
			statuses = append(statuses, status)
		}
	}
	assert.Equal(t, []int{401, 403, 404, 422, 423}, statuses)
}

func TestWhichPausesStopTheWholeChannel(t *testing.T) {
	for pause, want := range map[payout.Pause]bool{
		payout.KeyRefused: true, payout.WrongCurrency: true, payout.DeviceLocked: false, payout.PINMissing: false, payout.DeviceUnknown: false,
	} {
		assert.Equal(t, want, pause.WholeChannel(), pause)
	}
}

func TestAnAnswerIsDescribedByWhatItHas(t *testing.T) {
	assert.Equal(t, "-", payout.Answer{}.Describe())
	assert.Equal(t, "connection refused", payout.Answer{Detail: "connection refused"}.Describe())
	assert.Equal(t, "HTTP 502", payout.Answer{Status: 502}.Describe())
	assert.Equal(t, "HTTP 422, no such bank", payout.Answer{Status: 422, Detail: "no such bank"}.Describe())
}
