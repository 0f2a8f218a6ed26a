package pgserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

const (
	logName     = "server.log"
	maxLogBytes = 16 << 20
)

// ensureRunning returns once the database accepts connections. The caller holds the gate.
func (c *cluster) ensureRunning(ctx context.Context, options Options) error {
	for started := false; ; {
		alive, err := isHeld(c.path(serverLock))
		switch {
		case err != nil:
			return err
		case alive:
			if err = c.ensureDatabase(ctx); err == nil {
				return nil
			}
		case started:
			return fmt.Errorf("the server stopped as it started; %s ends:\n%s", logName, c.logTail())
		default:
			if err = c.start(ctx, options); err != nil {
				return err
			}
			started = true
		}
		if late := pause(ctx); late != nil {
			return fmt.Errorf("the server does not answer: %w", errors.Join(late, err))
		}
	}
}

func (c *cluster) start(ctx context.Context, options Options) error {
	dir, err := os.Open(c.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	bin, err := c.prepare(ctx, dir, options)
	if err != nil {
		return err
	}
	if err := c.clearRemains(); err != nil {
		return err
	}
	log, err := c.openLog()
	if err != nil {
		return err
	}
	defer log.Close()
	alive, err := awaitLock(ctx, c.path(serverLock), exclusive)
	if err != nil {
		return err
	}
	defer alive.Close()

	cmd := c.command(context.WithoutCancel(ctx), filepath.Join(bin, "postgres"), "-D", c.pathForChild(dataDir))
	for _, setting := range c.settings(options) {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = []*os.File{dir, alive}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // only reaps it: the server lock tells whether it lives
	return nil
}

func (c *cluster) settings(options Options) []string {
	settings := []string{
		"listen_addresses=", "port=" + port, "unix_socket_directories=" + c.socketDir,
		"jit=off", // compiling costs more than our short queries do
		"shared_buffers=512MB", "work_mem=16MB", "maintenance_work_mem=128MB",
		"max_wal_size=2GB", "random_page_cost=1.1",
		"log_parameter_max_length=0", "log_error_verbosity=terse", // keep prisoners' data out of the log
	}
	if options.Disposable {
		return append(settings, "max_connections=500", "fsync=off", "synchronous_commit=off", "full_page_writes=off")
	}
	return append(settings, "max_connections=200", "fsync=on", "synchronous_commit=on", "full_page_writes=on")
}

// clearRemains removes what a crash or a copy left of an earlier server of ours. The free server lock proves
// that it is gone, where PostgreSQL would be misled by a process number that is in use again.
func (c *cluster) clearRemains() error {
	if _, ours := c.postmaster(); ours {
		if err := os.Remove(c.pidFile()); err != nil {
			return err
		}
	}
	return c.makePrivateDir(c.socketDir)
}

func (c *cluster) pidFile() string { return filepath.Join(c.path(dataDir), "postmaster.pid") }

// postmaster reads the server's process number. It is not ours if someone started PostgreSQL by hand.
func (c *cluster) postmaster() (pid int, ours bool) {
	const pidLine, socketLine = 0, 4
	text, err := os.ReadFile(c.pidFile())
	lines := strings.Split(string(text), "\n")
	if err != nil || len(lines) <= socketLine {
		return 0, false
	}
	pid, err = strconv.Atoi(lines[pidLine])
	return pid, err == nil && pid > 1 && strings.HasPrefix(lines[socketLine], socketPrefix)
}

func (c *cluster) ensureDatabase(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, c.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var exists bool
	err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)`, database).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, `CREATE DATABASE `+database)
	}
	return err
}

// stop asks for a fast shutdown and waits for the last process to end. The caller holds the gate.
func (c *cluster) stop(ctx context.Context) error {
	for asked := false; ; {
		alive, err := isHeld(c.path(serverLock))
		if err != nil {
			return err
		}
		if !alive {
			return os.RemoveAll(c.socketDir)
		}
		if pid, ours := c.postmaster(); ours && !asked {
			if err := syscall.Kill(pid, syscall.SIGINT); err != nil && !errors.Is(err, syscall.ESRCH) {
				return fmt.Errorf("stop PostgreSQL: %w", err)
			}
			asked = true
		}
		if err := pause(ctx); err != nil {
			return fmt.Errorf("stop PostgreSQL: %w", err)
		}
	}
}

// openLog opens the server's log, and first sets a long one aside.
func (c *cluster) openLog() (*os.File, error) {
	path := c.path(logName)
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		if err := os.Rename(path, path+".old"); err != nil {
			return nil, err
		}
	}
	log, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err := c.handOver(path); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	return log, nil
}

func (c *cluster) logTail() string {
	const tailLines = 8
	text, err := os.ReadFile(c.path(logName))
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
