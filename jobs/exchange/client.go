// Package exchange carries messages to and from the bill exchange, or a site's
// adapter for it. It does not read them: docs/formats.md says what they are.
package exchange

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"bursar/domain/bill"
)

const (
	// MaxBatch is the most messages that one fetch returns.
	MaxBatch       = 100
	maxAnswerBytes = MaxBatch * bill.MaxMessageBytes
)

// Client is one member's link to the exchange.
type Client struct {
	link bill.Link
	key  string
	http *http.Client
}

// New returns a client that sends the key, if there is one, as a bearer token.
func New(link bill.Link, key string) *Client {
	return &Client{link: link, key: key, http: &http.Client{
		Timeout: link.RequestTimeout,
		// The key must not follow a redirect to somewhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Send delivers one message. An error does not prove that it was not taken, and
// sending the same message again is safe.
func (c *Client) Send(ctx context.Context, body []byte) error {
	_, err := c.call(ctx, http.MethodPost, "messages", body)
	return err
}

// Delivery is a message as it came, with the receipt that acknowledges it.
type Delivery struct {
	Receipt string          `json:"receipt"`
	Message json.RawMessage `json:"message"`
}

// Fetch returns messages that have not been acknowledged.
func (c *Client) Fetch(ctx context.Context) ([]Delivery, error) {
	body, err := c.call(ctx, http.MethodGet, "inbox", nil)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Deliveries []Delivery `json:"deliveries"`
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, fmt.Errorf("read the exchange's inbox: %w", err)
	}
	return answer.Deliveries[:min(len(answer.Deliveries), MaxBatch)], nil
}

// Acknowledge tells the exchange that the deliveries are safely stored.
func (c *Client) Acknowledge(ctx context.Context, receipts []string) error {
	body, err := json.Marshal(map[string][]string{"receipts": receipts})
	if err == nil {
		_, err = c.call(ctx, http.MethodPost, "acks", body)
	}
	return err
}

func (c *Client) call(ctx context.Context, method, resource string, body []byte) ([]byte, error) {
	address := c.link.BaseURL + "/v1/members/" + url.PathEscape(c.link.Member) + "/" + resource
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the exchange answered HTTP %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
}
