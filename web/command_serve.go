package web

import (
	"context"
	"fmt"

	"bursar/db"
)

type serveCommand struct{}

func (serveCommand) Help() string {
	return `Runs until it is interrupted, then finishes the requests and jobs in hand. Any number of servers may
share one database, given the same keys. There is no default login: make the first with "bursar user add".`
}

func (serveCommand) Run(ctx context.Context, a *app) error {
	at, err := a.address()
	if err != nil {
		return err
	}
	if a.place().IsDemo() && !isLoopback(at.listen) {
		return errDemoBeyondLoopback
	}
	return a.withBooks(ctx, func(books *db.DB) error {
		listener, err := at.bind(ctx)
		if err != nil {
			return err
		}
		defer listener.Close()
		return a.serve(ctx, books, listener, at.publicURL, func(url string) error {
			return a.report(map[string]string{"url": url}, fmt.Sprintf("Bursar is serving at %s", url))
		})
	})
}
