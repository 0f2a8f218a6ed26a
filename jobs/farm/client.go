// Package farm is the client of the Farm task API, which works a bank's app on
// our behalf. It carries requests and reads answers; domain/payout says what
// they mean.
package farm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bursar/domain/payout"
)

const (
	// MaxBodyBytes is the longest answer that is read. A pull of fifty lines is
	// some 30 KB.
	MaxBodyBytes = 1 << 20

	maxEvidenceBytes = 64 << 10
	maxDetailBytes   = 300
)

// A redirect would turn a POST into a GET, or take the key to another host.
var transport = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client calls one Farm. It never repeats a call by itself.
type Client struct {
	baseURL string
	timeout time.Duration
	// The secrets are funcs, so that printing a Client does not print them.
	key, callbackURL func() string
}

// New returns a client whose calls each take at most timeout.
func New(baseURL, apiKey, callbackURL string, timeout time.Duration) Client {
	return Client{
		baseURL: strings.TrimRight(baseURL, "/"), timeout: timeout,
		key: func() string { return strings.TrimSpace(apiKey) }, callbackURL: func() string { return callbackURL },
	}
}

// Submit asks for a task, and for a callback when it ends if that is wanted.
func (c Client) Submit(ctx context.Context, order payout.Order, callBack bool) payout.Exchange {
	var callbackURL string
	if callBack {
		callbackURL = c.callbackURL()
	}
	path, body, err := encode(order, callbackURL)
	if err != nil {
		return payout.Exchange{Answer: payout.Answer{Detail: err.Error()}}
	}
	return c.call(ctx, http.MethodPost, path, body)
}

// Task reads the task with Farm's id.
func (c Client) Task(ctx context.Context, id string) payout.Exchange {
	exchange := c.call(ctx, http.MethodGet, "/v1/tasks/"+url.PathEscape(id), nil)
	if task := exchange.Answer.Task; task != nil && task.ID != id {
		exchange.Answer.Task, exchange.Answer.Detail = nil, "the answer is about another task"
	}
	return exchange
}

// TaskByKey reads the task with our idempotency key.
func (c Client) TaskByKey(ctx context.Context, key string) payout.Exchange {
	return c.call(ctx, http.MethodGet, "/v1/tasks?idempotency_key="+url.QueryEscape(key), nil)
}

func (c Client) call(ctx context.Context, method, path string, body []byte) payout.Exchange {
	status, answer, err := c.roundTrip(ctx, method, path, body)
	exchange := payout.Exchange{Answer: payout.Answer{Status: status}}
	if err != nil {
		exchange.Answer.Detail = err.Error()
	} else {
		exchange.Answer.Task, exchange.Answer.Detail = decode(status, answer)
	}
	// Farm may echo what it was sent, so the secrets are taken out of both sides.
	clean := func(text string, maxBytes int) string {
		for _, secret := range []string{c.callbackURL(), c.key()} {
			if len(secret) >= minSecretBytes {
				text = strings.ReplaceAll(text, secret, "[secret]")
			}
		}
		return payout.Storable(text, maxBytes)
	}
	exchange.Request = clean(strings.TrimSpace(method+" "+path+"\n"+string(body)), maxEvidenceBytes)
	exchange.Body = clean(string(answer), maxEvidenceBytes)
	exchange.Answer.Detail = clean(exchange.Answer.Detail, maxDetailBytes)
	return exchange
}

// Blanking out a shorter key would only garble the evidence.
const minSecretBytes = 6

func (c Client) roundTrip(ctx context.Context, method, path string, body []byte) (int, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.key())
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := transport.Do(request)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, MaxBodyBytes+1))
	// What did come is returned beside an error, since it is kept as evidence.
	if err != nil {
		return response.StatusCode, answer, fmt.Errorf("read the answer: %w", err)
	}
	if len(answer) > MaxBodyBytes {
		return response.StatusCode, answer, fmt.Errorf("the answer is over %d bytes", MaxBodyBytes)
	}
	return response.StatusCode, answer, nil
}
