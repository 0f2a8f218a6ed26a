// Package pgserver runs a private PostgreSQL for installations that name no other.
//
// Commands that run together share one server. Three file locks in its directory arrange that, and the kernel
// drops a lock with its holder, so a killed process leaves nothing to clean up:
//
//	gate.lock    held alone while one process starts, joins or leaves
//	users.lock   shared by every process that uses the server
//	server.lock  inherited by PostgreSQL, so held exactly while any of its processes lives
//
// A server whose last user was killed keeps running until the next user leaves.
package pgserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	role     = "bursar"
	database = "bursar"
	port     = "5432" // only names the socket file: nothing listens on TCP

	// patience bounds a start or a stop. Recovery after a crash is the long case.
	patience = 5 * time.Minute
)

// ErrInUse refuses to erase a database under another command.
var ErrInUse = errors.New("another command is using the database")

// Options say how to start the server. They have no effect on one that already runs.
type Options struct {
	// Disposable trades safety in a power cut for speed. It is for tests and trial restores, never for a site's books.
	Disposable bool
}

// Server is one user's hold on a running PostgreSQL.
type Server struct {
	cluster *cluster
	options Options
	users   *os.File
	leave   sync.Once
}

// Open joins the server of dir, and first creates or starts it if need be. The caller must Close it.
func Open(ctx context.Context, dir string, options Options) (*Server, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	server, err := open(ctx, dir, options)
	if err != nil {
		return nil, fmt.Errorf("private PostgreSQL in %s: %w", dir, err)
	}
	return server, nil
}

func open(ctx context.Context, dir string, options Options) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	gate, err := awaitLock(ctx, filepath.Join(dir, gateLock), exclusive)
	if err != nil {
		return nil, err
	}
	defer gate.Close()

	cluster, err := locate(dir)
	if err != nil {
		return nil, err
	}
	users, err := awaitLock(ctx, cluster.path(usersLock), shared)
	if err != nil {
		return nil, err
	}
	server := &Server{cluster: cluster, options: options, users: users}
	if err := cluster.ensureRunning(ctx, options); err != nil {
		// An interrupted start must not leave a server behind.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return nil, errors.Join(err, server.release(ctx))
	}
	return server, nil
}

// Exists reports whether dir already holds a database.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, dataDir))
	return !errors.Is(err, os.ErrNotExist)
}

// Erase deletes the database of dir, unless a command is using it.
func Erase(ctx context.Context, dir string) error {
	if !Exists(dir) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	gate, err := awaitLock(ctx, filepath.Join(dir, gateLock), exclusive)
	if err != nil {
		return err
	}
	defer gate.Close()
	cluster, err := locate(dir)
	if err != nil {
		return err
	}
	inUse, err := isHeld(cluster.path(usersLock))
	if err != nil {
		return err
	}
	if inUse {
		return ErrInUse
	}
	if err := errors.Join(cluster.stop(ctx), os.RemoveAll(cluster.path(newDataDir))); err != nil {
		return err
	}
	// Renamed first, a half-deleted directory is never taken for a database.
	if err := os.Rename(cluster.path(dataDir), cluster.path(newDataDir)); err != nil {
		return err
	}
	return os.RemoveAll(cluster.path(newDataDir))
}

// URL is the address of the database. It stays the same when the server restarts.
func (s *Server) URL() string { return s.cluster.url(database) }

// Close leaves the server, and stops it if no other user remains. Later calls do nothing.
func (s *Server) Close() (err error) {
	s.leave.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		var gate *os.File
		if gate, err = awaitLock(ctx, s.cluster.path(gateLock), exclusive); err != nil {
			err = errors.Join(err, unlock(s.users))
			return
		}
		defer gate.Close()
		err = s.release(ctx)
	})
	return err
}

// release needs the gate, which keeps a newcomer from joining between the count and the stop.
func (s *Server) release(ctx context.Context) error {
	if err := unlock(s.users); err != nil {
		return err
	}
	others, err := isHeld(s.cluster.path(usersLock))
	if err != nil || others {
		return err
	}
	return s.cluster.stop(ctx)
}

func (c *cluster) url(name string) string {
	query := url.Values{"host": {c.socketDir}, "port": {port}, "sslmode": {"disable"}}
	return "postgres://" + role + "@/" + name + "?" + query.Encode()
}
