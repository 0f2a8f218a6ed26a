package web

import (
	"context"
	"errors"
	"fmt"

	"bursar/domain/fault"
	"bursar/web/installation"
)

const (
	exitDone     = 0
	exitFailed   = 1
	exitBadInput = 2
)

// errBooksNotRight is returned by a command that has reported what is wrong with the books.
var errBooksNotRight = errors.New("the books are not right")

type inputError struct{ error }

// badInput refuses a command's usage or input. A refusal from a use case needs no such wrapping.
func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// exitStatus prints the error, if there is one, and returns the status that goes with it.
func (a *app) exitStatus(err error) int {
	if err == nil {
		return exitDone
	}
	a.status.show(nil)
	status, code := classify(err)
	message := err.Error()
	if errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	a.progress("bursar: %s", message)
	if a.json && !a.reported {
		_ = a.report(map[string]map[string]string{"error": {"code": code, "message": message}}, "")
	}
	return status
}

func classify(err error) (status int, code string) {
	refusal, refused := fault.As(err)
	switch {
	case refused && refusal.Kind == fault.KindUnavailable:
		return exitFailed, refusal.Code
	case refused:
		return exitBadInput, refusal.Code
	case errors.As(err, new(inputError)):
		return exitBadInput, "bad_input"
	case errors.Is(err, installation.ErrNotSetUp):
		return exitBadInput, "not_set_up"
	case errors.Is(err, installation.ErrKeys):
		return exitBadInput, "wrong_keys"
	default:
		return exitFailed, "failed"
	}
}
