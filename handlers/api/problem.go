package api

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/handlers/front"
)

// problem is an error as RFC 9457 has it.
type problem struct {
	Title   string `json:"title"`
	Status  int    `json:"status"`
	Code    string `json:"code"`
	Detail  string `json:"detail"`
	Field   string `json:"field,omitempty"`
	Request string `json:"request"`
}

var (
	errNoRoute  = fault.NotFound("unknown_route", "The API has no such route. /api/v1/openapi.yaml lists them.")
	errMethod   = fault.Invalid("method_not_allowed", "This route does not take this method.")
	errInternal = &fault.Error{
		Code:    "internal_error",
		Message: phrase.Say("Bursar could not finish this, and it may or may not have been done. Send it again with the same idempotency key."),
	}
)

// fail answers with the problem for an error. Only a refusal's own words are sent.
func (s *server) fail(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	header := c.Response().Header()
	refusal, refused := fault.As(err)
	switch outage := front.Outage(c.Response(), c.Request(), err); {
	case outage != nil:
		refusal = outage
	case refused:
	case errors.Is(err, echo.ErrNotFound):
		refusal = errNoRoute
	case errors.Is(err, echo.ErrMethodNotAllowed):
		refusal = errMethod
	default:
		refusal = errInternal
		if c.Request().Context().Err() == nil {
			s.log.Error("request failed", "request", front.RequestID(header), "route", c.Path(), "error", err)
		}
	}
	status := statusOf(refusal, c.Request().Method)
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bursar-Signature")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	_ = send(c, status, "application/problem+json", problem{ // it fails only if the client has gone
		Title: http.StatusText(status), Status: status, Code: refusal.Code, Detail: refusal.Error(),
		Field: refusal.Field, Request: front.RequestID(header),
	})
}

var statuses = map[fault.Kind]int{
	fault.KindInvalid:         http.StatusUnprocessableEntity,
	fault.KindNotFound:        http.StatusNotFound,
	fault.KindUnauthenticated: http.StatusUnauthorized,
	fault.KindForbidden:       http.StatusForbidden,
	fault.KindConflict:        http.StatusConflict,
	fault.KindTooLarge:        http.StatusRequestEntityTooLarge,
	fault.KindUnavailable:     http.StatusServiceUnavailable,
}

func statusOf(refusal *fault.Error, method string) int {
	switch refusal.Code {
	case errInternal.Code:
		return http.StatusInternalServerError
	case errNoRoute.Code:
		return http.StatusNotFound
	case errMethod.Code:
		return http.StatusMethodNotAllowed
	case codeRateLimited:
		return http.StatusTooManyRequests
	case fault.ErrKeyReused.Code:
		return http.StatusConflict
	}
	// To a POST, 404 means no such route and 409 a reused key, and nothing else.
	if method == http.MethodPost && (refusal.Kind == fault.KindNotFound || refusal.Kind == fault.KindConflict) {
		return http.StatusUnprocessableEntity
	}
	return statuses[refusal.Kind]
}
