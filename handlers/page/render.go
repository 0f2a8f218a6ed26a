package page

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/format/export"
	"bursar/domain/phrase"
)

// Render answers with a page. When htmx asks for an element by id, it answers
// with the page's templ.Fragment of that id, or has the page reloaded if there is none.
func (r *Request) Render(status int, component templ.Component) error {
	ctx, err := r.framed()
	if err != nil {
		return err
	}
	var html bytes.Buffer // so that a failure halfway still gets its error page
	if target := r.Echo.Request().Header.Get("HX-Target"); r.fromHTMX() && target != "" && !r.InPlace() {
		err = templ.RenderFragments(ctx, &html, component, target)
		if err == nil && html.Len() == 0 && status == http.StatusOK {
			r.Echo.Response().Header().Set("HX-Refresh", "true")
		}
	} else {
		err = component.Render(ctx, &html)
	}
	if err != nil {
		return err
	}
	return r.Echo.HTMLBlob(status, html.Bytes())
}

// Redirect sends the browser to a path of this site. Anything else means the home page.
func (r *Request) Redirect(path string) error {
	if !isLocal(path) {
		path = "/"
	}
	if r.fromHTMX() {
		r.Echo.Response().Header().Set("HX-Redirect", path)
		return r.Echo.NoContent(http.StatusNoContent)
	}
	return r.Echo.Redirect(http.StatusSeeOther, path)
}

// isLocal reports whether no browser would read the path as another site's address.
func isLocal(path string) bool {
	odd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && !strings.ContainsFunc(path, odd)
}

// Elsewhere is a path that a View may return, to send the browser there.
type Elsewhere string

// Render makes Elsewhere a component.
func (Elsewhere) Render(context.Context, io.Writer) error { return nil }

// File is a download. A View may return one in place of a page.
type File struct {
	Name        string
	ContentType string // by default, one that no browser opens
	Data        []byte
}

// Render makes a File a component.
func (f File) Render(_ context.Context, w io.Writer) error {
	_, err := w.Write(f.Data)
	return err
}

// Spreadsheet returns the sheet as a file, named after it and the day.
func Spreadsheet(tx *db.Tx, content export.Sheet, format export.Format) (File, error) {
	var data bytes.Buffer
	err := content.Write(&data, format)
	name := content.Name + " " + tx.Day.String() + "." + string(format)
	return File{Name: name, ContentType: format.ContentType(), Data: data.Bytes()}, err
}

// Download answers with a file, and records in the audit trail who took it.
func (r *Request) Download(file File) error {
	if err := r.Audit("export.downloaded", phrase.Say("Downloaded {0} from {1}.", file.Name, r.shell.URL)); err != nil {
		return err
	}
	if file.ContentType == "" {
		file.ContentType = "application/octet-stream"
	}
	r.Echo.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	return r.Echo.Blob(http.StatusOK, file.ContentType, file.Data)
}

// Audit records something that the member of staff did, and that changes no record.
func (r *Request) Audit(action string, message phrase.Message) error {
	return r.router.DB.Write(r.Context(), r.Actor, func(tx *db.Tx) error {
		tx.Audit(db.About("staff", r.Actor.Name()), action, message)
		return nil
	})
}
