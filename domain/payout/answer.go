package payout

import (
	"cmp"
	"fmt"
	"strings"

	"bursar/domain/phrase"
)

const (
	statusOK                  = 200
	statusAccepted            = 202
	statusBadRequest          = 400
	statusUnauthorized        = 401
	statusForbidden           = 403
	statusNotFound            = 404
	statusConflict            = 409
	statusUnprocessableEntity = 422
	statusLocked              = 423
	statusTooManyRequests     = 429
	statusInternalServerError = 500
)

// Answer is what came back from one call to Farm.
type Answer struct {
	Status int    // 0 if nothing came
	Task   *Task  // nil unless the body held a readable one
	Detail string // Farm's words for a refusal, or why there is no answer
}

// Down reports whether the answer counts against the channel's breaker.
func (a Answer) Down() bool {
	return a.Status == 0 || a.Status == statusTooManyRequests || a.Status >= statusInternalServerError
}

// Describe puts an answer that brought no task in a few words.
func (a Answer) Describe() string {
	switch {
	case a.Status == 0:
		return cmp.Or(a.Detail, "-")
	case a.Detail == "":
		return fmt.Sprintf("HTTP %d", a.Status)
	default:
		return fmt.Sprintf("HTTP %d, %s", a.Status, a.Detail)
	}
}

// Reply is what an answer means.
type Reply string

// The meanings of an answer.
const (
	Accepted        Reply = "accepted"         // Farm has the task: follow it
	Unanswered      Reply = "unanswered"       // Farm may have it or not: the same key again
	Rejected        Reply = "rejected"         // this send queued nothing, and no other would
	Barred          Reply = "barred"           // this send queued nothing: pause, and keep the key
	CallbackRefused Reply = "callback_refused" // this send queued nothing: the same key without callback_url
	CallbackDoubted Reply = "callback_doubted" // the same, though Farm's words do not blame the callback
	KeyConflict     Reply = "key_conflict"     // the key belongs to another request
	NotFound        Reply = "not_found"        // a look-up found nothing, which proves nothing
)

// Label names the reply for people.
func (r Reply) Label() phrase.Text {
	switch r {
	case Accepted:
		return "Farm has the task"
	case Rejected:
		return "Farm rejected the request"
	case Barred:
		return "Farm would not take the request"
	case CallbackRefused:
		return "Farm would not take our callback address"
	case CallbackDoubted:
		return "Farm refused the request, perhaps for its callback address"
	case KeyConflict:
		return "Farm knows this key for another request"
	case NotFound:
		return "Farm knows no such task"
	default:
		return "No usable answer"
	}
}

// QueuedNothing reports whether the send that got this reply left no task behind.
func (r Reply) QueuedNothing() bool { return r == Rejected || r == Barred || r.BlamesCallback() }

// BlamesCallback reports whether the send is to be repeated without callback_url before its refusal counts.
func (r Reply) BlamesCallback() bool { return r == CallbackRefused || r == CallbackDoubted }

// Pause is why a device or a channel takes no new tasks.
type Pause string

// The reasons for a pause.
const (
	DeviceLocked  Pause = "device_locked"
	PINMissing    Pause = "pin_not_configured"
	DeviceUnknown Pause = "device_unknown"
	KeyRefused    Pause = "key_refused"
	// WrongCurrency is the one pause that no probe lifts, since a balance names no currency.
	WrongCurrency Pause = "wrong_currency"
)

// WholeChannel reports whether the pause stops every device of the channel.
func (p Pause) WholeChannel() bool { return p == KeyRefused || p == WrongCurrency }

// StopsLookUps reports whether even the tasks that Farm already has must wait.
func (p Pause) StopsLookUps() bool { return p == KeyRefused }

// Label says what is wrong.
func (p Pause) Label() phrase.Text {
	switch p {
	case DeviceLocked:
		return "The bank device is locked"
	case PINMissing:
		return "The bank device has no PIN set"
	case DeviceUnknown:
		return "Farm does not know this device as ours"
	case WrongCurrency:
		return "Farm pays in another currency than the books are kept in"
	default:
		return "Farm refuses our API key"
	}
}

// Waiting says why a payout behind the pause has not gone out.
func (p Pause) Waiting() phrase.Message {
	return phrase.Say("{0}. The payout waits, and goes out once that is put right.", p)
}

// Interpret says what the answer to a call means, and what it pauses. sentCallback says whether
// a send carried callback_url. The package's doc has the table.
func (a Answer) Interpret(kind CallKind, sentCallback bool) (Reply, Pause) {
	if kind == LookUp {
		return a.toLookUp()
	}
	// Farm takes only its tenant's origin, and does not document how it says no.
	blamed := sentCallback && strings.Contains(strings.ToLower(a.Detail), "callback")
	if sentCallback && !blamed && (a.Status == statusUnprocessableEntity || a.Status == statusForbidden) {
		return CallbackDoubted, ""
	}
	return a.toSend(blamed)
}

func (a Answer) toSend(blamesCallback bool) (Reply, Pause) {
	switch a.Status {
	case statusAccepted, statusOK:
		if a.Task != nil {
			return Accepted, ""
		}
	case statusConflict:
		return KeyConflict, ""
	case statusUnprocessableEntity:
		if blamesCallback {
			return CallbackRefused, ""
		}
		return Rejected, ""
	case statusBadRequest:
		if blamesCallback {
			return CallbackRefused, ""
		}
	case statusLocked:
		return Barred, DeviceLocked
	case statusNotFound:
		return Barred, DeviceUnknown
	case statusUnauthorized, statusForbidden:
		if blamesCallback {
			return CallbackRefused, ""
		}
		return Barred, KeyRefused
	}
	return Unanswered, ""
}

func (a Answer) toLookUp() (Reply, Pause) {
	switch {
	case a.Status == statusOK && a.Task != nil:
		return Accepted, ""
	case a.Status == statusNotFound:
		return NotFound, ""
	case a.Status == statusUnauthorized, a.Status == statusForbidden:
		return Barred, KeyRefused
	default:
		return Unanswered, ""
	}
}
