package page

import (
	"fmt"
	"runtime/debug"

	"bursar/db"
)

// Beside starts a read on a connection of its own, so that a page waits for the slowest of its parts and not
// for their sum. Wait with no transaction open, or requests could each hold a connection while they want another.
func Beside[T any](r *Request, read func(*db.Tx) (T, error)) (wait func() (T, error)) {
	var (
		ctx, actor = r.Context(), r.Actor
		result     T
		err        error
	)
	r.beside.Go(func() {
		defer recoverInto(&err)
		result, err = db.Read(ctx, r.router.DB, actor, read)
	})
	return func() (T, error) {
		r.beside.Wait()
		return result, err
	}
}

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
