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
	address, err := a.address()
	if err != nil {
		return err
	}
	return a.withBooks(ctx, func(books *db.DB) error {
		return a.serve(ctx, books, address, func(url string) error {
			return a.report(map[string]string{"url": url}, fmt.Sprintf("Bursar is serving at %s", url))
		})
	})
}
