package site

import (
	"slices"
	"time"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

type link = payout.Settings

// The names of the fields that say where a link's calls go.
const (
	AddressField     = "base_url"
	KeyVariableField = "api_key_env"
	MemberField      = "member"
)

const (
	unitsHint phrase.Text = "With its unit: 250ms, 15s, 10m or 2h."
	keyHint   phrase.Text = "The name of a variable on the server, never the key itself."
)

// The most that a page or a site file may give a channel.
const (
	maxAttempts       = 100
	maxCompensations  = 1_000_000
	maxCallsPerSecond = 10_000
)

var (
	spanCodec     = durationCodec(time.Millisecond)
	variableCodec = codec[string]{format: same, parse: parseVariable}
	currencyCodec = codec[string]{FieldKind: FieldKind{Blank: "Not set"}, format: same, parse: ParseChannelCurrency}
)

// CurrencyHint explains a channel's currency.
const CurrencyHint phrase.Text = "Confirm it with the provider. If it is not the currency of the books, nothing is sent."

// ParseChannelCurrency reads the currency in which Farm pays, which may be left unstated.
func ParseChannelCurrency(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	code, err := parseCurrency(text)
	if err != nil {
		return "", fault.Invalid("invalid_setting", "This must be the code of a currency with two decimals, like CNY or THB.")
	}
	return code, nil
}

func addressCodec(blank phrase.Text) codec[string] {
	return codec[string]{FieldKind: FieldKind{Blank: blank}, format: same, parse: func(text string) (string, error) {
		if text == "" && blank != "" {
			return "", nil
		}
		return ParseBaseURL(text)
	}}
}

// ExchangeFields is the fields of the link to the bill exchange.
var ExchangeFields = Fields[bill.Link]{
	newField(AddressField, "The exchange’s address", "Leave it empty to work through the bank’s portal.", addressCodec("None: through the bank’s portal"),
		func(l *bill.Link) *string { return &l.BaseURL }),
	newField(MemberField, "Our code at the exchange", "", textCodec("Not set"), func(l *bill.Link) *string { return &l.Member }),
	newField(KeyVariableField, "Variable that holds the key", keyHint, variableCodec, func(l *bill.Link) *string { return &l.APIKeyEnv }),
	newField("request_timeout", "Time to wait for an answer", unitsHint, spanCodec, func(l *bill.Link) *time.Duration { return &l.RequestTimeout }),
	newField("poll_every", "Time between look-ups", unitsHint, spanCodec, func(l *bill.Link) *time.Duration { return &l.PollEvery }),
	newField("query_after", "Silence before Bursar asks about a trade", unitsHint, spanCodec, func(l *bill.Link) *time.Duration { return &l.QueryAfter }),
}

// Redirects reports whether the changes send calls elsewhere, or under another name.
func Redirects(changes []FieldChange) bool {
	return slices.ContainsFunc(changes, func(c FieldChange) bool {
		return c.Field == AddressField || c.Field == KeyVariableField || c.Field == MemberField
	})
}

// ChannelFields returns the fields of a kind of channel.
func ChannelFields(kind payout.ChannelKind) Fields[link] {
	fields := Fields[link]{
		newField("timeout", "Time until an outcome is unknown", unitsHint, spanCodec, func(s *link) *time.Duration { return &s.Timeout }),
	}
	if kind == payout.ByFile {
		return append(fields, layoutFields...)
	}
	return append(fields,
		newField(AddressField, "Farm’s address", "", addressCodec(""), func(s *link) *string { return &s.BaseURL }),
		newField(KeyVariableField, "Variable that holds the key", keyHint, variableCodec, func(s *link) *string { return &s.APIKeyEnv }),
		newField("currency", "Currency that Farm pays in", CurrencyHint, currencyCodec, func(s *link) *string { return &s.Currency }),
		newField("callbacks", "Callbacks", "", boolCodec("Bursar only polls", "Farm also calls back"), func(s *link) *bool { return &s.Callbacks }),
		newField("request_timeout", "Time to wait for an answer", unitsHint, spanCodec, func(s *link) *time.Duration { return &s.RequestTimeout }),
		newField("backoff", "First pause before a retry", "It doubles with each try, up to 32 times this.", spanCodec, func(s *link) *time.Duration { return &s.Backoff }),
		newField("poll_every", "Time between look-ups", unitsHint, spanCodec, func(s *link) *time.Duration { return &s.PollEvery }),
		newField("pull_every", "Time between statement pulls", "With 0s, only on request.", durationCodec(0).zeroIs("Only on request"), func(s *link) *time.Duration { return &s.PullEvery }),
		newField("max_attempts", "Most attempts at a payout", "", numberCodec(1, maxAttempts), func(s *link) *int { return &s.MaxAttempts }),
		newField("max_compensations", "Most look-ups after a timeout", "", numberCodec(0, maxCompensations), func(s *link) *int { return &s.MaxCompensations }),
		newField("calls_per_second", "Most calls a second", "", numberCodec(1, maxCallsPerSecond), func(s *link) *int { return &s.CallsPerSecond }),
	)
}
