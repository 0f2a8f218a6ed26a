package field

import (
	"time"

	"bursar/domain/payout"
)

type link = payout.Settings

// Channel returns the fields of a kind of channel. Where it sends to, and with
// which key, is for the site file alone.
func Channel(kind payout.ChannelKind) Fields[link] {
	const units = "With its unit: 250ms, 15s, 10m or 2h."
	span := duration(time.Millisecond)
	fields := Fields[link]{
		of("timeout", "Time until an outcome is unknown", units, span, func(s *link) *time.Duration { return &s.Timeout }),
	}
	if kind == payout.File {
		return fields
	}
	return append(fields,
		of("request_timeout", "Time to wait for an answer", units, span, func(s *link) *time.Duration { return &s.RequestTimeout }),
		of("backoff", "First pause before a retry", "It doubles with each try, up to 32 times this.", span, func(s *link) *time.Duration { return &s.Backoff }),
		of("poll_every", "Time between look-ups", units, span, func(s *link) *time.Duration { return &s.PollEvery }),
		of("pull_every", "Time between statement pulls", "With 0s, only on request.", duration(0), func(s *link) *time.Duration { return &s.PullEvery }),
		of("max_attempts", "Most attempts at a payout", "", number(1, 100), func(s *link) *int { return &s.MaxAttempts }),
		of("max_compensations", "Most look-ups after a timeout", "", number(0, 1_000_000), func(s *link) *int { return &s.MaxCompensations }),
		of("calls_per_second", "Most calls a second", "", number(1, 10_000), func(s *link) *int { return &s.CallsPerSecond }),
	)
}
