package web

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"bursar/web/server"

	"bursar/web/installation"
)

type serveCommand struct{}

func (serveCommand) Help() string {
	return `Runs until it is interrupted, then finishes the requests and jobs in progress. Any number of servers may
share one database, given the same keys. There is no default login: make the first with "bursar user add".
With the private PostgreSQL it makes a backup every day, and restores one every week to prove it.`
}

func (serveCommand) Run(ctx context.Context, a *app) (err error) {
	c, err := a.config()
	if err != nil {
		return err
	}
	if a.place().IsDemo() && !server.IsLoopback(c.Listen) {
		return errDemoBeyondLoopback
	}
	plan, err := a.backupPlan()
	if err != nil {
		return err
	}
	opened, err := installation.Open(ctx, a.place())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	listener, err := server.Bind(ctx, "BURSAR_LISTEN", c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	a.checkpoint(ctx, opened.DB)
	if !a.place().IsDemo() {
		var backups sync.WaitGroup
		defer backups.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		backups.Go(func() { opened.BackUpDaily(ctx, plan, a.log) })
	}
	err = c.Serve(ctx, opened, listener, func(url string) error {
		return a.report(map[string]string{"url": url}, fmt.Sprintf("Bursar is serving at %s", url))
	})
	if err == nil {
		a.checkpoint(ctx, opened.DB)
	}
	return err
}
