package api

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/handlers/front"
)

const (
	maxBodyBytes = 256 << 10

	codeRateLimited = "rate_limited"
)

var errBodyTooLarge = fault.TooLarge("body_too_large", "A request’s body may be at most {0} KiB.", maxBodyBytes>>10)

// guarded runs a route for a request that is signed, new, within its client's rate
// and permitted, in that order: only its own requests use up a client's rate.
func (s *server) guarded(route route) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := &request{server: s, echo: c}
		sender, err := r.authenticate()
		if err == nil {
			err = s.limit(sender)
		}
		r.actor = sender.Actor()
		front.Describe(c.Request().Context(), route.path, r.actor.Ref)
		if err == nil {
			err = r.actor.Require(route.permission)
		}
		if err == nil {
			err = front.Enter(c.Request().Context())
		}
		if err == nil {
			err = route.handle(c.Request().Context(), r)
		}
		if refusal, ok := fault.As(err); ok {
			s.audit(c.Request(), route, sender, refusal)
		}
		return err
	}
}

func (r *request) authenticate() (sender access.Client, err error) {
	sent := r.echo.Request()
	if r.proof, err = access.ParseProof(func(name string) string { return single(sent.Header, name) }); err != nil {
		return sender, err
	}
	r.signed = access.SignedRequest{Method: sent.Method, Target: sent.RequestURI}
	if r.signed.Body, err = readBody(r.echo.Response().Writer, sent); err != nil {
		return sender, err
	}
	if !strings.HasPrefix(r.signed.Target, "/") {
		r.signed.Target = sent.URL.RequestURI() // a proxy sent the whole URL
	}
	return r.gate.Admit(sent.Context(), r.signed, r.proof)
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > maxBodyBytes {
		return nil, errBodyTooLarge
	}
	if r.ContentLength == 0 {
		return nil, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, errBodyTooLarge
	} else if err != nil {
		return nil, fault.Invalid("incomplete_body", "The request’s body did not arrive whole.")
	}
	return body, nil
}

// limit lets a client send one second's worth at once.
func (s *server) limit(sender access.Client) error {
	stored, known := s.limiters.Load(sender.ID)
	if !known {
		stored, _ = s.limiters.LoadOrStore(sender.ID, rate.NewLimiter(rate.Limit(sender.RateLimit), sender.RateLimit))
	}
	if !stored.(*rate.Limiter).AllowN(s.books.Clock(), 1) {
		return fault.Unavailable(codeRateLimited, "This client may send {0|request|requests} a second. Nothing was changed; try again.", sender.RateLimit)
	}
	return nil
}

// single returns a header that was sent exactly once, or "".
func single(header http.Header, name string) string {
	if values := header.Values(name); len(values) == 1 {
		return values[0]
	}
	return ""
}
