package site

import (
	"slices"
	"time"

	"bursar/domain/bill"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

type link = payout.Settings

// The names of the fields that say where a link's calls go.
const (
	AddressField     = "base_url"
	KeyVariableField = "api_key_env"
	Member           = "member"
)

const (
	units   phrase.Text = "With its unit: 250ms, 15s, 10m or 2h."
	keyHint phrase.Text = "The name of a variable on the server, never the key itself."
)

var (
	span     = duration(time.Millisecond)
	variable = codec[string]{format: same, parse: ParseVariable}
)

func address(blank phrase.Text) codec[string] {
	return codec[string]{FieldKind: FieldKind{Blank: blank}, format: same, parse: func(text string) (string, error) {
		if text == "" && blank != "" {
			return "", nil
		}
		return ParseBaseURL(text)
	}}
}

// ExchangeFields is the fields of the link to the bill exchange.
var ExchangeFields = Fields[bill.Link]{
	of(AddressField, "The exchange’s address", "Leave it empty to work through the bank’s portal.", address("None: through the bank’s portal"),
		func(l *bill.Link) *string { return &l.BaseURL }),
	of(Member, "Our code at the exchange", "", words("Not set"), func(l *bill.Link) *string { return &l.Member }),
	of(KeyVariableField, "Variable that holds the key", keyHint, variable, func(l *bill.Link) *string { return &l.APIKeyEnv }),
	of("request_timeout", "Time to wait for an answer", units, span, func(l *bill.Link) *time.Duration { return &l.RequestTimeout }),
	of("poll_every", "Time between look-ups", units, span, func(l *bill.Link) *time.Duration { return &l.PollEvery }),
	of("query_after", "Silence before Bursar asks about a trade", units, span, func(l *bill.Link) *time.Duration { return &l.QueryAfter }),
}

// Redirects reports whether the changes send calls elsewhere, or under another name.
func Redirects(changes []FieldChange) bool {
	return slices.ContainsFunc(changes, func(c FieldChange) bool {
		return c.Field == AddressField || c.Field == KeyVariableField || c.Field == Member
	})
}

// ChannelFields returns the fields of a kind of channel.
func ChannelFields(kind payout.ChannelKind) Fields[link] {
	fields := Fields[link]{
		of("timeout", "Time until an outcome is unknown", units, span, func(s *link) *time.Duration { return &s.Timeout }),
	}
	if kind == payout.ByFile {
		return append(fields, layout...)
	}
	return append(fields,
		of(AddressField, "Farm’s address", "", address(""), func(s *link) *string { return &s.BaseURL }),
		of(KeyVariableField, "Variable that holds the key", keyHint, variable, func(s *link) *string { return &s.APIKeyEnv }),
		of("callbacks", "Callbacks", "", either("Bursar only polls", "Farm also calls back"), func(s *link) *bool { return &s.Callbacks }),
		of("request_timeout", "Time to wait for an answer", units, span, func(s *link) *time.Duration { return &s.RequestTimeout }),
		of("backoff", "First pause before a retry", "It doubles with each try, up to 32 times this.", span, func(s *link) *time.Duration { return &s.Backoff }),
		of("poll_every", "Time between look-ups", units, span, func(s *link) *time.Duration { return &s.PollEvery }),
		of("pull_every", "Time between statement pulls", "With 0s, only on request.", duration(0).zeroIs("Only on request"), func(s *link) *time.Duration { return &s.PullEvery }),
		of("max_attempts", "Most attempts at a payout", "", numberCodec(1, 100), func(s *link) *int { return &s.MaxAttempts }),
		of("max_compensations", "Most look-ups after a timeout", "", numberCodec(0, 1_000_000), func(s *link) *int { return &s.MaxCompensations }),
		of("calls_per_second", "Most calls a second", "", numberCodec(1, 10_000), func(s *link) *int { return &s.CallsPerSecond }),
	)
}
