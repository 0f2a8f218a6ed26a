package page

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/handlers/front"
)

const (
	maxURLLength = 16 << 10
	// uploadTimeout allows for the largest file on a slow line.
	uploadTimeout = 5 * time.Minute
)

const contentSecurityPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
}

// guard stands before every handler.
func (router *Router) guard(route *Route, handle func(*Request) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := router.newRequest(c, route)
		if err := r.serve(handle); err != nil {
			r.fail(err)
		}
		front.Describe(r.Context(), route.Path, r.Actor.Ref)
		return nil
	}
}

func (r *Request) serve(handle func(*Request) error) (err error) {
	defer recoverInto(&err)
	defer r.beside.Wait()
	request := r.Echo.Request()
	if new(http.CrossOriginProtection).Check(request) != nil {
		return fault.Forbidden("cross_origin", "This was sent from another site, so nothing was done.")
	}
	if !readable(request.URL) {
		return errNoPage
	}
	request.Body = http.MaxBytesReader(r.Echo.Response(), request.Body, r.route.maxBodyBytes)
	if r.route.always || r.route.Public {
		r.setContext(db.OnAnyDate(r.Context()))
	}
	if err := r.resumeSession(); err != nil {
		return err
	}
	if !r.route.Public {
		if !r.Actor.IsStaff() {
			return r.askToSignIn()
		}
		if err := r.Actor.Require(r.route.Needs); err != nil {
			return err
		}
		if first, err := r.admit(); err != nil {
			return err
		} else if first != "" {
			return r.Redirect(first)
		}
	}
	if request.ContentLength > r.route.maxBodyBytes {
		return r.tooLarge()
	}
	if err := r.takePlace(); err != nil {
		return err
	}
	defer r.leaveFileRoom()
	if err := r.enterFileRoom(); err != nil {
		return err
	}
	return handle(r)
}

// takePlace gives staff one of the server's places, but not while a form is still to arrive. An upload
// arrives in its place, and the file room keeps those few.
func (r *Request) takePlace() error {
	if r.route.Public {
		return nil
	}
	request := r.Echo.Request()
	isUpload := r.route.takesFile() && (request.ContentLength < 0 || request.ContentLength > defaultMaxBodyBytes)
	if request.ContentLength != 0 && !isUpload {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return r.unreadable(err)
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	if err := front.Enter(r.Context()); err != nil {
		return err
	}
	if isUpload {
		_ = http.NewResponseController(r.Echo.Response()).SetReadDeadline(time.Now().Add(uploadTimeout))
	}
	return nil
}

// readable reports whether the URL holds only text that the database can take.
func readable(address *url.URL) bool {
	query, err := url.QueryUnescape(address.RawQuery)
	return err == nil && fault.CheckText("", address.Path+"?"+query, maxURLLength) == nil
}
