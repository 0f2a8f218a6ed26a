package page_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/static"
	"bursar/views/ui"
)

func guarded(router *page.Router) {
	echo := func(_ context.Context, _ *db.Tx, r *page.Request) (templ.Component, error) {
		return ui.Problem("Today", phrase.Literal("got "+r.Param("word")), ""), nil
	}
	router.Get("/books/:word", access.ReadBooks, echo)
	router.Get("/staff", access.ManageStaff, echo)
	router.Get("/unguarded", "", echo)
	router.Handle("/fails", access.ReadBooks, func(*page.Request) error { return errors.New("inner detail") }, http.MethodGet)
	router.Handle("/panics", access.ReadBooks, func(*page.Request) error { panic("inner detail") }, http.MethodGet)
	router.Get("/work", access.ReadBooks, func(context.Context, *db.Tx, *page.Request) (templ.Component, error) {
		return templ.Join(ui.Paragraph("Outside"), ui.Progress(phrase.Literal("Importing"), 1, 3)), nil
	})
}

func TestRoutesNeedTheirPermission(t *testing.T) {
	s := setup(t, guarded)
	assert.Contains(t, s.get("/books/a%2Fb%25").body, "got a/b%")
	assert.Contains(t, s.get("/books/%E5%BC%A0%2541").body, "got 张%41")
	assert.Equal(t, http.StatusForbidden, s.get("/staff").status)
	assert.Equal(t, http.StatusForbidden, s.get("/unguarded").status)
	assert.Equal(t, 2, s.audited("access.refused"))
	assert.Equal(t, "/books/a", s.get("/staff", "Referer", s.url+"/books/a").link("Go back"))
	assert.Empty(t, s.get("/staff", "Referer", "http://other.example/books/a").link("Go back"))
	for _, path := range []string{"/nowhere", "/logout", "/books/%00", "/books/a?q=%ff"} {
		assert.Equal(t, http.StatusNotFound, s.get(path).status, path)
	}

	s.post("/logout")
	assert.Equal(t, "/login?next=%2Fbooks%2Fa%3Fq%3D1", s.get("/books/a?q=1").header.Get("Location"))
	assert.Equal(t, "/login?next=%2Fnowhere", s.get("/nowhere").header.Get("Location"))
	assert.Contains(t, s.get(static.URL("app.js")).header.Get("Cache-Control"), "immutable")
}

func TestSessionEndsWhenItsRowsAreEdited(t *testing.T) {
	s := setup(t, guarded)
	s.exec(`update staff set role = 'admin'`)
	assert.Equal(t, http.StatusSeeOther, s.get("/staff").status)
	assert.Equal(t, http.StatusUnprocessableEntity, s.signIn("/login").status)
}

func TestFormsFromOtherSitesAreRefused(t *testing.T) {
	s := setup(t, guarded)
	assert.Equal(t, http.StatusForbidden, s.send(http.MethodPost, "/logout", "", "Sec-Fetch-Site", "cross-site").status)
	assert.Equal(t, http.StatusForbidden, s.send(http.MethodPost, "/logout", "", "Origin", "http://other.example").status)
	shown := s.get("/books/a")
	assert.Equal(t, http.StatusOK, shown.status)
	assert.Contains(t, shown.header.Get("Content-Security-Policy"), "default-src 'self'")
	assert.Equal(t, "no-store", shown.header.Get("Cache-Control"))
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	s := setup(t, guarded)
	for _, next := range []string{"//other.example", "http://other.example", `/\other.example`, "/\t/other.example", `/./\other.example`} {
		assert.Equal(t, "/", s.get(ui.Href("/language", "to", "zh", "next", next)).header.Get("Location"), next)
	}
	assert.Contains(t, s.get("/books/a", "Accept-Language", "en").body, "<h1>今日工作</h1>")
}

func TestFailureShowsItsIDAndNotItsCause(t *testing.T) {
	s := setup(t, guarded)
	for _, path := range []string{"/fails", "/panics"} {
		failed := s.get(path)
		assert.Equal(t, http.StatusInternalServerError, failed.status)
		assert.Contains(t, failed.body, "under "+failed.header.Get("X-Request-Id")+".")
		assert.NotContains(t, failed.body, "inner detail")
	}
}

func TestPollGetsItsFragmentOrAReload(t *testing.T) {
	s := setup(t, guarded)
	running := s.get("/work", "HX-Request", "true", "HX-Target", "progress")
	assert.True(t, strings.HasPrefix(running.body, `<div id="progress"`))
	assert.Contains(t, running.body, "Step 2 of 3")
	assert.Empty(t, running.header.Get("HX-Refresh"))
	assert.Equal(t, "true", s.get("/books/a", "HX-Request", "true", "HX-Target", "progress").header.Get("HX-Refresh"))
}
