package web

import (
	"bursar/web/server"
	"context"
	"errors"
	"fmt"

	"bursar/web/installation"
)

type serveCommand struct{}

func (serveCommand) Help() string {
	return `Runs until it is interrupted, then finishes the requests and jobs in hand. Any number of servers may
share one database, given the same keys. There is no default login: make the first with "bursar user add".`
}

func (serveCommand) Run(ctx context.Context, a *app) (err error) {
	c, err := a.config()
	if err != nil {
		return err
	}
	if a.place().IsDemo() && !server.IsLoopback(c.Listen) {
		return errDemoBeyondLoopback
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
	err = c.Serve(ctx, opened, listener, func(url string) error {
		return a.report(map[string]string{"url": url}, fmt.Sprintf("Bursar is serving at %s", url))
	})
	if err == nil {
		a.checkpoint(ctx, opened.DB)
	}
	return err
}
