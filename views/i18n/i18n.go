// Package i18n says phrases in the reader's language and times in the site's zone.
//
// English is written in the source. Chinese is in zh/AREA.yaml, each file a flat
// map from the English to its translation.
package i18n

import (
	"context"
	"time"

	"golang.org/x/text/language"

	"bursar/domain/phrase"
)

// Language is a language that Bursar speaks.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Tag returns the language as HTML's lang attribute spells it.
func (l Language) Tag() string {
	if l == Chinese {
		return "zh-Hans"
	}
	return "en"
}

// Match returns the first language that Bursar speaks among the preferences, each
// a tag or an Accept-Language header. With none, it is English.
func Match(preferences ...string) Language {
	for _, preference := range preferences {
		tags, _, _ := language.ParseAcceptLanguage(preference)
		for _, tag := range tags {
			base, _ := tag.Base()
			if spoken := Language(base.String()); spoken == English || spoken == Chinese {
				return spoken
			}
		}
	}
	return English
}

type (
	languageKey struct{}
	zoneKey     struct{}
)

// With returns a context whose reader reads the language.
func With(ctx context.Context, spoken Language) context.Context {
	return context.WithValue(ctx, languageKey{}, spoken)
}

// From returns the reader's language; English by default.
func From(ctx context.Context) Language {
	if spoken, ok := ctx.Value(languageKey{}).(Language); ok {
		return spoken
	}
	return English
}

// WithZone returns a context whose times are shown in the zone.
func WithZone(ctx context.Context, zone *time.Location) context.Context {
	return context.WithValue(ctx, zoneKey{}, zone)
}

// Zone returns the zone in which times are shown; UTC by default.
func Zone(ctx context.Context) *time.Location {
	if zone, ok := ctx.Value(zoneKey{}).(*time.Location); ok && zone != nil {
		return zone
	}
	return time.UTC
}

// T fills text with args, as phrase.Say does, in the reader's language.
func T(ctx context.Context, text phrase.Text, args ...any) string {
	return Say(ctx, phrase.Say(text, args...))
}

// Say renders a message in the reader's language. A phrase with no translation,
// such as one stored by an older version, stays in English.
func Say(ctx context.Context, message phrase.Message) string {
	if From(ctx) == English {
		return message.String()
	}
	return message.Render(func(text phrase.Text) string {
		if translation, ok := chinese()[text]; ok {
			return translation
		}
		return string(text)
	})
}

// Time renders an instant to the minute, and the zero time as "".
func Time(ctx context.Context, instant time.Time) string {
	if instant.IsZero() {
		return ""
	}
	return instant.In(Zone(ctx)).Format("2006-01-02 15:04")
}
