package pgserver

import (
	"context"
	"fmt"
)

// Revive starts the server again if it has died, and reports whether it had. Any of its users may call it.
func (s *Server) Revive(ctx context.Context) (died bool, err error) {
	if alive, err := isHeld(s.cluster.path(serverLock)); err != nil || alive {
		return false, err
	}
	if !Exists(s.cluster.dir) { // starting would make an empty one in its place
		return true, fmt.Errorf("the database in %s is gone", s.cluster.dir)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	gate, err := awaitLock(ctx, s.cluster.path(gateLock), exclusive)
	if err != nil {
		return true, err
	}
	defer gate.Close()
	return true, s.cluster.ensureRunning(ctx, s.options)
}
