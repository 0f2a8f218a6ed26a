// Withdb runs a command with one throwaway PostgreSQL for all of its tests:
//
//	go run ./db/dbtest/withdb go test ./...
//
// It uses the server in BURSAR_TEST_DATABASE_URL instead when that is set.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"bursar/db/dbtest"
	"bursar/db/pgserver"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withdb:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) == 0 {
		return errors.New("name a command to run")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if os.Getenv(dbtest.Variable) != "" {
		return cmd.Run()
	}

	dir, err := os.MkdirTemp("", "bursar-test-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	server, err := pgserver.Open(ctx, dir, pgserver.Options{Disposable: true})
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(), dbtest.Variable+"="+server.URL())
	return errors.Join(cmd.Run(), server.Close())
}
