package page

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/handlers/front"
	"bursar/views/i18n"
	"bursar/views/ui"
)

var errNoPage = fault.NotFound("not_found", "There is no page at this address.")

type answer struct {
	status int
	title  phrase.Text
}

var answers = map[fault.Kind]answer{
	fault.KindInvalid:         {http.StatusUnprocessableEntity, "This cannot be done"},
	fault.KindNotFound:        {http.StatusNotFound, "Not found"},
	fault.KindUnauthenticated: {http.StatusForbidden, "Not allowed"},
	fault.KindForbidden:       {http.StatusForbidden, "Not allowed"},
	fault.KindConflict:        {http.StatusConflict, "This has changed"},
	fault.KindTooLarge:        {http.StatusRequestEntityTooLarge, "Over the limit"},
	fault.KindUnavailable:     {http.StatusServiceUnavailable, "Not just now"},
}

// Status returns the HTTP status of a refusal.
func Status(refusal *fault.Error) int { return answers[refusal.Kind].status }

// fail answers with the page for an error. Only a refusal's own words are shown.
func (r *Request) fail(err error) {
	if response, request := r.Echo.Response(), r.Echo.Request(); !response.Committed {
		response.Header().Set("HX-Reswap", "none") // app.js says the plain words over the page as it is
		if front.SayOutage(response, request, languageOf(request), err) {
			return
		}
	}
	if r.Context().Err() != nil {
		return // the browser has gone
	}
	if _, ok := errors.AsType[*echo.HTTPError](err); ok {
		err = errNoPage
	}
	shown := answer{http.StatusInternalServerError, "Something went wrong"}
	message := phrase.Say("Bursar could not finish this. If you were saving something, check whether it is there before you enter it again. Your administrator can find the cause under {0}.", r.id)
	if refusal, ok := fault.As(err); ok {
		shown, message = answers[refusal.Kind], refusal.Message
		r.auditIfForbidden(refusal)
	} else {
		r.log.Error("request failed", "route", r.route.Path, "error", err)
	}
	if r.Echo.Response().Committed {
		return
	}
	if r.fromHTMX() || r.Render(shown.status, ui.Problem(shown.title, message, r.cameFrom())) != nil {
		_ = r.Echo.String(shown.status, i18n.Say(r.Context(), message))
	}
}

// cameFrom returns the other page of this site that led here, if there is one.
func (r *Request) cameFrom() string {
	request := r.Echo.Request()
	from, err := url.Parse(request.Referer())
	if err != nil || from.Host != request.Host || from.Path == request.URL.Path || !isLocal(from.RequestURI()) {
		return ""
	}
	return from.RequestURI()
}

func (r *Request) auditIfForbidden(refusal *fault.Error) {
	if refusal.Kind != fault.KindForbidden || !r.Actor.IsStaff() {
		return
	}
	if err := r.Audit("access.refused", phrase.Say("Refused at {0}: {1}", r.shell.Path, refusal.Message)); err != nil {
		r.log.Error("a refusal was not audited", "error", err)
	}
}
