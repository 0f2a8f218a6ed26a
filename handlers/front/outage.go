package front

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"syscall"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/views/i18n"
)

// Outage returns the answer to a request that failed for the state of the server, and else nil. Unlike
// other refusals it may follow a change, and then says so.
func Outage(w http.ResponseWriter, r *http.Request, err error) *fault.Error {
	ctx := r.Context()
	var refusal *fault.Error
	switch {
	case turnedAway(ctx) || errors.Is(err, ErrOverloaded):
		refusal = ErrOverloaded
	case errors.Is(context.Cause(ctx), db.ErrFrozen) || db.IsAway(err):
		refusal = unavailable(ctx, monitor.DatabaseAway.Reason())
	case db.IsFull(err):
		refusal = unavailable(ctx, monitor.DatabaseFull.Reason())
	case errors.Is(err, syscall.ENOSPC):
		refusal = unavailable(ctx, phrase.Say("The server’s disk is full."))
	default:
		return nil
	}
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok && e.outage == nil {
		e.outage = cmp.Or(context.Cause(ctx), err)
	}
	w.Header().Set("Retry-After", "1")
	w.Header().Set("Cache-Control", "no-store")
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close") // or the answer would wait for the rest of the body
	}
	return refusal
}

func turnedAway(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrOverloaded) }

func unavailable(ctx context.Context, reason phrase.Message) *fault.Error {
	if t, ok := ctx.Value(ticketKey{}).(*ticket); ok && t.entered && t.writes {
		return fault.Unavailable("outcome_unknown", "{0} This may or may not have been saved. Send it again as it is; it will not be done twice.", reason)
	}
	return fault.Unavailable("unavailable", "{0} Nothing was changed; try again in a moment.", reason)
}

// SayOutage answers in plain words, without the database that a page would need. It reports whether
// there was an Outage.
func SayOutage(w http.ResponseWriter, r *http.Request, language i18n.Language, err error) bool {
	refusal := Outage(w, r, err)
	if refusal != nil {
		http.Error(w, i18n.Say(i18n.With(r.Context(), language), refusal.Message), http.StatusServiceUnavailable)
	}
	return refusal != nil
}

// SayOverloaded refuses a page for which there is no room.
func SayOverloaded(w http.ResponseWriter, r *http.Request) {
	SayOutage(w, r, i18n.Match(r.Header.Get("Accept-Language")), ErrOverloaded)
}
