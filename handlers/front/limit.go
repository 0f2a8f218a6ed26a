package front

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"bursar/domain/fault"
)

// overloaded is the route of a request that was turned away.
const overloaded = "overloaded"

// leastLobby keeps a low limit from letting strangers push a request out before it is known.
const leastLobby = 512

// ErrOverloaded is the refusal of a request past the limit.
var ErrOverloaded = fault.Unavailable("busy", "The server has too much in hand. Nothing was changed; try again in a moment.")

// ticket is a request's claim to a place.
type ticket struct {
	guest   *guest
	places  chan struct{}
	entered bool
	writes  bool
}

type ticketKey struct{}

// Limit has so many places for requests, which next takes with Enter. With none free, a request goes to refuse
// at once, since a queue would only grow until all in it had timed out.
func Limit(most int, log *slog.Logger, next http.Handler, refuse http.HandlerFunc) http.Handler {
	places, lobby, warning := make(chan struct{}, most), &lobby{room: max(most, leastLobby)}, &rate.Sometimes{Interval: time.Minute}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		t := &ticket{places: places, writes: r.Method != http.MethodGet, guest: &guest{ReadCloser: r.Body, lobby: lobby, line: http.NewResponseController(w), cancel: cancel}}
		r = r.WithContext(context.WithValue(ctx, ticketKey{}, t))
		r.Body = t.guest

		if len(places) == most {
			cancel(ErrOverloaded)
			refuse(w, r)
		} else {
			t.serve(next, w, r)
		}
		if turnedAway(ctx) {
			warning.Do(func() { log.Warn("requests are being turned away", "limit", most) })
			Describe(ctx, overloaded, "")
		}
	})
}

func (t *ticket) serve(next http.Handler, w http.ResponseWriter, r *http.Request) {
	t.guest.lobby.admit(t.guest)
	defer func() {
		if t.entered {
			<-t.places
		} else {
			t.guest.leave()
		}
	}()
	next.ServeHTTP(w, r)
}

// Enter takes a place for a request, once it is known to be a member of staff's or a client's and before it
// changes anything. Until then the request may be ended to make room.
func Enter(ctx context.Context) error {
	t, limited := ctx.Value(ticketKey{}).(*ticket)
	if !limited {
		return nil
	}
	if t.guest.leave() {
		select {
		case t.places <- struct{}{}:
			t.entered = true
			return nil
		default:
			t.guest.cancel(ErrOverloaded)
		}
	}
	return ErrOverloaded
}
