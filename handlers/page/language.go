package page

import (
	"net/http"

	"bursar/views/i18n"
)

const (
	languageCookie        = "bursar_language"
	languageCookieSeconds = 365 * 24 * 60 * 60
)

// languageOf is the one that the reader chose, or else the browser's.
func languageOf(r *http.Request) i18n.Language {
	var chosen string
	if cookie, err := r.Cookie(languageCookie); err == nil {
		chosen = cookie.Value
	}
	return i18n.Match(chosen, r.Header.Get("Accept-Language"))
}

// SetLanguage remembers the language in this browser.
func (r *Request) SetLanguage(language i18n.Language) {
	r.Echo.SetCookie(&http.Cookie{
		Name: languageCookie, Value: string(language), Path: "/", MaxAge: languageCookieSeconds,
		HttpOnly: true, Secure: r.router.Secure, SameSite: http.SameSiteLaxMode,
	})
}
