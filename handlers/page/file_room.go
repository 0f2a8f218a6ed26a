package page

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"bursar/domain/fault"
)

// The limits of all requests together. A file takes several times its size in
// memory while it is parsed.
const (
	maxUploadingBytes = 128 << 20 // a larger file is taken alone
	maxParsing        = 2
	maxWaitForTurn    = 20 * time.Second
)

var errBusyWithFiles = fault.Unavailable("busy", "Bursar is busy with other files. Nothing was changed; try again in a minute.")

// fileRoom bounds the memory that files take.
type fileRoom struct{ bytes, slots *semaphore.Weighted }

func newFileRoom() fileRoom {
	return fileRoom{bytes: semaphore.NewWeighted(maxUploadingBytes), slots: semaphore.NewWeighted(maxParsing)}
}

func (r *Route) takesFile() bool { return r.maxBodyBytes > defaultMaxBodyBytes }

// enterFileRoom finds a place for a large body before any of it is read. An
// upload waits for a slot only once it has arrived, so that a slow line holds
// up no parsing.
func (r *Request) enterFileRoom() error {
	if r.route.readsFile {
		return r.awaitTurn()
	}
	size := r.Echo.Request().ContentLength
	if size < 0 {
		size = r.route.maxBodyBytes
	}
	if size <= defaultMaxBodyBytes {
		return nil
	}
	size = min(size, maxUploadingBytes)
	if !r.router.files.bytes.TryAcquire(size) {
		return r.busyWithFiles()
	}
	r.held.bytes = size
	return nil
}

func (r *Request) awaitTurn() error {
	ctx, cancel := context.WithTimeout(r.Context(), maxWaitForTurn)
	defer cancel()
	if r.router.files.slots.Acquire(ctx, 1) != nil {
		return r.busyWithFiles()
	}
	r.held.slots++
	return nil
}

func (r *Request) leaveFileRoom() {
	r.router.files.bytes.Release(r.held.bytes)
	r.router.files.slots.Release(r.held.slots)
}

func (r *Request) busyWithFiles() error {
	r.Echo.Response().Header().Set("Retry-After", "60")
	return errBusyWithFiles
}
