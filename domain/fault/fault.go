// Package fault is the one error type for refusals: errors that a person or a
// program can act on. Any other error is a failure of Bursar or its machine.
package fault

import (
	"errors"

	"bursar/domain/phrase"
)

// Kind decides the HTTP status and the exit status of a refusal.
type Kind int

// The kinds of refusal.
const (
	KindInvalid         Kind = iota + 1 // the input or a rule says no: 422
	KindNotFound                        // 404
	KindForbidden                       // 403
	KindConflict                        // someone else got there first: 409
	KindTooLarge                        // past a stated limit: 413
	KindUnavailable                     // not now, try later: 503
	KindUnauthenticated                 // a program's request is not believed: 401
)

// Error is a refusal. Nothing was changed by the request that got it.
type Error struct {
	Kind    Kind
	Code    string // stable, for programs: "insufficient_funds"
	Field   string // the input at fault, if it is one
	Message phrase.Message
}

func (e *Error) Error() string { return e.Message.String() }

// On returns the refusal as one about the named input field.
func (e *Error) On(field string) *Error {
	located := *e
	located.Field = field
	return &located
}

// At returns the refusal with its place, such as a row, before the message.
func (e *Error) At(place phrase.Message) *Error {
	located := *e
	located.Message = phrase.Say("{0}: {1}", place, e.Message)
	return &located
}

// Invalid refuses input, or a request that breaks a rule.
func Invalid(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindInvalid, Code: code, Message: phrase.Say(text, args...)}
}

// NotFound says that a record does not exist, or not for this caller.
func NotFound(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindNotFound, Code: code, Message: phrase.Say(text, args...)}
}

// Unauthenticated says that a request has not proved who sent it.
func Unauthenticated(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindUnauthenticated, Code: code, Message: phrase.Say(text, args...)}
}

// Forbidden says that the caller may not do this.
func Forbidden(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindForbidden, Code: code, Message: phrase.Say(text, args...)}
}

// Conflict says that the record is no longer as the caller saw it.
func Conflict(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindConflict, Code: code, Message: phrase.Say(text, args...)}
}

// TooLarge refuses input past a stated limit.
func TooLarge(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindTooLarge, Code: code, Message: phrase.Say(text, args...)}
}

// Unavailable says that the same request may succeed later.
func Unavailable(code string, text phrase.Text, args ...any) *Error {
	return &Error{Kind: KindUnavailable, Code: code, Message: phrase.Say(text, args...)}
}

// As returns the refusal in err's chain, if there is one.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Code returns the code of the refusal in err's chain, or "".
func Code(err error) string {
	if refusal, ok := As(err); ok {
		return refusal.Code
	}
	return ""
}

// On ties a refusal to an input field and leaves any other error as it is.
func On(field string, err error) error {
	if refusal, ok := As(err); ok {
		return refusal.On(field)
	}
	return err
}

// At puts a place before a refusal and leaves any other error as it is.
func At(place phrase.Message, err error) error {
	if refusal, ok := As(err); ok {
		return refusal.At(place)
	}
	return err
}

// ErrKeyReused refuses a key that was first sent with another request.
var ErrKeyReused = Conflict("idempotency_conflict", "This was already sent once, with other details. Nothing was changed.")
