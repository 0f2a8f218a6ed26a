package web

import (
	"cmp"
	"log/slog"
)

// openLog sets the log as the variables ask.
func (a *app) openLog() error {
	var level slog.Level
	if name := cmp.Or(a.Getenv("BURSAR_LOG_LEVEL"), "info"); level.UnmarshalText([]byte(name)) != nil {
		return badInput("BURSAR_LOG_LEVEL is %q; use debug, info, warn or error", name)
	}
	options := &slog.HandlerOptions{Level: level}
	switch format := a.Getenv("BURSAR_LOG_FORMAT"); format {
	case "", "text":
		a.log = slog.New(slog.NewTextHandler(a.Err, options))
	case "json":
		a.log = slog.New(slog.NewJSONHandler(a.Err, options))
	default:
		return badInput("BURSAR_LOG_FORMAT is %q; use text or json", format)
	}
	return nil
}
