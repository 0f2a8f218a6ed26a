package pgserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

const (
	gateLock   = "gate.lock"
	usersLock  = "users.lock"
	serverLock = "server.lock"

	shared    = syscall.LOCK_SH
	exclusive = syscall.LOCK_EX

	pollEvery = 10 * time.Millisecond
)

var errHeld = errors.New("lock is held")

// tryLock returns the locked file, or errHeld.
func tryLock(path string, mode int) (*os.File, error) {
	// Read-only is enough to lock, and lets the directory's owner lock a file that root made.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY|syscall.O_NOFOLLOW, 0o644)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), mode|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errHeld
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return file, nil
}

func awaitLock(ctx context.Context, path string, mode int) (*os.File, error) {
	for {
		file, err := tryLock(path, mode)
		if !errors.Is(err, errHeld) {
			return file, err
		}
		if err := pause(ctx); err != nil {
			return nil, fmt.Errorf("wait for %s: %w", path, err)
		}
	}
}

// unlock frees the lock at once. Closing alone would not, while a child between fork and exec shares the file.
func unlock(file *os.File) error {
	return errors.Join(syscall.Flock(int(file.Fd()), syscall.LOCK_UN), file.Close())
}

func isHeld(path string) (bool, error) {
	file, err := tryLock(path, exclusive)
	if errors.Is(err, errHeld) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return false, unlock(file)
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollEvery):
		return nil
	}
}
