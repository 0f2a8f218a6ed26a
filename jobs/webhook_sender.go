package jobs

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/site"
)

const (
	sendTimeout    = 10 * time.Second
	maxAnswerBytes = 16 << 10
)

// WebhookSender sends webhooks where its allow-list lets it.
type WebhookSender struct {
	books   *db.DB
	allowed site.AllowList
	client  *http.Client
}

// NewWebhookSender returns a sender that follows no redirect and uses no proxy, since either would choose the address.
func NewWebhookSender(books *db.DB, allowed site.AllowList) *WebhookSender {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return allowed.CheckIP(resolved.Addr())
	}}
	return &WebhookSender{books: books, allowed: allowed, client: &http.Client{
		Timeout:       sendTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, MaxIdleConnsPerHost: deliveriesAtOnce, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxAnswerBytes,
		},
	}}
}

func (s *WebhookSender) deliver(ctx context.Context, e site.Endpoint, d site.Delivery) site.Delivery {
	status, err := s.post(ctx, e, d)
	result := phrase.Say("The receiver answered {0}.", status)
	if refusal, ok := fault.As(err); ok {
		result = refusal.Message
	} else if err != nil {
		// Quoted, since it may repeat the receiver's bytes.
		result = phrase.Say("The receiver did not answer: {0}", strings.Trim(strconv.Quote(strings.ReplaceAll(err.Error(), `"`, "")), `"`))
	}
	return d.After(s.books.Clock(), status/100 == 2, result)
}

func (s *WebhookSender) post(ctx context.Context, e site.Endpoint, d site.Delivery) (status int, err error) {
	if !s.books.Keys.Check(d.Content(), d.Seal) {
		return 0, fault.Conflict(seal.CodeBroken, "This was changed outside Bursar, so nothing is sent.")
	}
	if err := s.allowed.Check(e.URL); err != nil {
		return 0, err
	}
	signer, err := standardwebhooks.NewWebhook(e.Secret(s.books.Keys))
	if err != nil {
		return 0, err
	}
	id, now := "msg_"+d.ID.String(), time.Now()
	signature, err := signer.Sign(id, now, []byte(d.Body))
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, strings.NewReader(d.Body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	answer, err := s.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswerBytes) // only so that the connection can be used again
	return answer.StatusCode, nil
}
