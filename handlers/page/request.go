package page

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/labstack/echo/v4"

	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ref"
	"bursar/handlers/front"
	"bursar/views/i18n"
	"bursar/views/ui"
)

// Request is one request for a page.
type Request struct {
	Echo echo.Context
	// Actor is who is signed in. On a public route it may be nobody.
	Actor access.Actor

	member access.Member
	router *Router
	route  *Route
	id     string
	log    *slog.Logger
	shell  ui.Shell
	held   struct{ bytes, slots int64 } // of the router's fileRoom

	beside sync.WaitGroup
	frame  func() (ui.Shell, error) // waits for what StartFrame reads
}

func (router *Router) newRequest(c echo.Context, route *Route) *Request {
	id := front.RequestID(c.Response().Header())
	request := c.Request()
	r := &Request{
		Echo: c, router: router, route: route, id: id, log: router.Log.With("request", id),
		shell: ui.Shell{Path: request.URL.EscapedPath(), URL: request.URL.RequestURI()},
	}
	r.setContext(i18n.With(r.Context(), languageOf(request)))
	return r
}

// Context carries the reader's language and zone, and ends with the request.
func (r *Request) Context() context.Context { return r.Echo.Request().Context() }

func (r *Request) setContext(ctx context.Context) {
	r.Echo.SetRequest(r.Echo.Request().WithContext(ctx))
}

// Param returns a part of the path.
func (r *Request) Param(name string) string {
	value := r.Echo.Param(name)
	// Echo matches the escaped path where that differs from the plain one.
	if plain, err := url.PathUnescape(value); err == nil && r.Echo.Request().URL.RawPath != "" {
		return plain
	}
	return value
}

// ID returns a part of the path as an id. A malformed one is zero, which names no record.
func (r *Request) ID(name string) ref.ID {
	id, _ := ref.Parse(r.Param(name))
	return id
}

// Int is ID for a record that is numbered.
func (r *Request) Int(name string) int64 { return Cursor(r.Param(name)).Int() }

// Query returns a value of the URL's query. A form keeps its query through every step.
func (r *Request) Query(name string) string { return r.Echo.QueryParam(name) }

const maxTicked = 200

// Ticked returns the rows that were ticked in a ui.Ticked table, each once.
func (r *Request) Ticked() ([]string, error) {
	sent := r.Echo.QueryParams()[ui.TickName]
	if len(sent) == 0 || len(sent) > maxTicked {
		return nil, fault.Invalid("invalid_ticks", "Go back and tick from 1 to {0} rows.", maxTicked)
	}
	var ticked []string
	for _, id := range sent {
		if !slices.Contains(ticked, id) {
			ticked = append(ticked, id)
		}
	}
	return ticked, nil
}

// uploadMemoryBytes is how much of an upload is read before it spills to a temporary file.
const uploadMemoryBytes = 32 << 20

// Posted is what a form sent.
type Posted struct {
	Values url.Values
	files  map[string]ui.Upload
}

// Posted reads the request's body, once.
func (r *Request) Posted() (Posted, error) {
	posted, err := readBody(r.Echo.Request())
	if err != nil {
		return posted, r.unreadable(err)
	}
	if len(posted.files) > 0 && r.route.takesFile() {
		return posted, r.awaitTurn()
	}
	return posted, nil
}

func readBody(request *http.Request) (Posted, error) {
	if kind, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type")); kind != "multipart/form-data" {
		err := request.ParseForm()
		return Posted{Values: request.PostForm}, err
	}
	if err := request.ParseMultipartForm(uploadMemoryBytes); err != nil {
		return Posted{}, err
	}
	defer func() { _ = request.MultipartForm.RemoveAll() }()
	posted := Posted{Values: request.PostForm, files: map[string]ui.Upload{}}
	for name := range request.MultipartForm.File {
		file, header, err := request.FormFile(name)
		if err != nil {
			return Posted{}, err
		}
		data := make([]byte, header.Size)
		_, err = io.ReadFull(file, data)
		if err = errors.Join(err, file.Close(), fault.CheckText(name, header.Filename, maxURLLength)); err != nil {
			return Posted{}, err
		}
		posted.files[name] = ui.Upload{Name: header.Filename, Data: data}
	}
	return posted, nil
}

func (r *Request) unreadable(err error) error {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return r.tooLarge()
	}
	if errors.Is(err, syscall.ENOSPC) {
		return err // a large upload spills to disk
	}
	return fault.Invalid("unreadable_form", "The form did not arrive whole. Go back and send it again.")
}

func (r *Request) tooLarge() error {
	return fault.TooLarge("too_large", "That is too much to send here. The limit is {0} MB.", strconv.FormatInt(r.route.maxBodyBytes>>20, 10))
}

func (r *Request) fromHTMX() bool { return r.Echo.Request().Header.Get("HX-Request") == "true" }
