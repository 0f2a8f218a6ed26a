package db

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"bursar/domain/fault"
)

// doing puts before a failure of the database the functions that led to it, outermost first:
// "prisonerdb.TakeCash: ledgerdb.Post: ...". So a use case can return such an error as it is.
func doing(err error) error {
	if _, refused := fault.As(err); err == nil || refused {
		return err
	}
	var (
		counters [32]uintptr
		steps    []string
	)
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "bursar/db/") {
			step, _, _ := strings.Cut(path.Base(frame.Function), ".func")
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return err
	}
	slices.Reverse(steps)
	return fmt.Errorf("%s: %w", strings.Join(slices.Compact(steps), ": "), err)
}
