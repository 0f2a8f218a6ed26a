package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"bursar/views/ui"
	"bursar/web/apiclient"
)

// tally is what came of one kind of request.
type tally struct {
	name  string
	mutex sync.Mutex
	// done and turnedAway are how long each answer took.
	done, turnedAway []time.Duration
	failures         int
	firstFailure     error
}

// time sends a request. A 429 or 503 with a Retry-After is turned away, and it returns that wait.
func (t *tally) time(request func() error) (wait time.Duration) {
	start := time.Now()
	err := request()
	took := time.Since(start)

	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err == nil {
		t.done = append(t.done, took)
		return 0
	}
	if answer, ok := errors.AsType[*answerError](err); ok && (answer.status == http.StatusTooManyRequests || answer.status == http.StatusServiceUnavailable) {
		if seconds, _ := strconv.Atoi(answer.retryAfter); seconds > 0 {
			t.turnedAway = append(t.turnedAway, took)
			return time.Duration(seconds) * time.Second
		}
	}
	if t.failures++; t.failures == 1 {
		t.firstFailure = fmt.Errorf("%s: %w", t.name, err)
	}
	return time.Second
}

func (t *tally) String() string {
	spread := func(times []time.Duration) string {
		if len(times) == 0 {
			return "0\t\t"
		}
		return fmt.Sprintf("%d\t%s\t%s", len(times), milliseconds(median(times)), milliseconds(p95(times)))
	}
	return fmt.Sprintf("%s\t%s\t%s\t%d", t.name, spread(t.done), spread(t.turnedAway), t.failures)
}

const tallyHeading = "done\tmedian ms\tp95\tturned away\tmedian ms\tp95\terrors"

// phase is a stretch of time in which users and tills send requests.
type phase struct {
	end                 time.Time
	callers             sync.WaitGroup
	pages, forms, sales tally
}

func newPhase(name string, length time.Duration) *phase {
	return &phase{
		end:   time.Now().Add(length),
		pages: tally{name: name + ": pages"}, forms: tally{name: name + ": purchases by form"}, sales: tally{name: name + ": purchases by till"},
	}
}

func (f *phase) tallies() []*tally { return []*tally{&f.pages, &f.forms, &f.sales} }

// repeat calls until the phase ends. Between calls it waits for pause on average, and as long as it was told to.
func (f *phase) repeat(ctx context.Context, client *http.Client, pause time.Duration, call func() time.Duration) {
	f.callers.Go(func() {
		defer client.CloseIdleConnections()
		for wait := time.Duration(0); ; wait = call() {
			if wait += mathrand.N(2*pause + 1); time.Until(f.end) < wait {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
		}
	})
}

// browse has a user open pages, and enter a purchase one time in ten.
func (f *phase) browse(ctx context.Context, u user, pause time.Duration) {
	u.client = newClient(u.client.Jar)
	f.repeat(ctx, u.client, pause, func() time.Duration {
		if mathrand.IntN(10) > 0 {
			return f.pages.time(func() error { return u.get(ctx, pages[mathrand.IntN(len(pages))].path()) })
		}
		purchase := randomPurchase()
		form := url.Values{"account": {purchase.Account}, "amount": {purchase.Amount.String()}, "memo": {purchase.Memo}, ui.StepName: {ui.StepConfirm}}
		return f.forms.time(func() error { return u.post(ctx, "/purchases/new", form) })
	})
}

// sell has a till send signed purchases.
func (f *phase) sell(ctx context.Context, till apiclient.Client, pause time.Duration) {
	client := newClient(nil)
	f.repeat(ctx, client, pause, func() time.Duration {
		return f.sales.time(func() error { return sendPurchase(ctx, client, till) })
	})
}

func sendPurchase(ctx context.Context, client *http.Client, till apiclient.Client) error {
	purchase := randomPurchase()
	body, err := json.Marshal(apiclient.Order{Account: purchase.Account, Amount: purchase.Amount.String(), Memo: purchase.Memo})
	if err != nil {
		return err
	}
	request, err := till.NewRequest(ctx, http.MethodPost, "/api/v1/purchases", purchase.Key, body)
	if err != nil {
		return err
	}
	return send(client, request, http.StatusCreated)
}
