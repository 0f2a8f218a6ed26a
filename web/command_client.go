package web

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/web/apiclient"
)

type clientCommands struct {
	Keygen clientKeygenCommand `cmd:"" help:"Make a key for an API client. It needs no database."`
	Add    clientAddCommand    `cmd:"" help:"Let a program call the API."`
	List   clientListCommand   `cmd:"" help:"List the API's clients."`
	Rekey  clientRekeyCommand  `cmd:"" help:"Replace an API client's key."`
	Revoke clientRevokeCommand `cmd:"" help:"Shut an API client out for good."`
}

type clientKeygenCommand struct {
	File string `arg:"" name:"FILE" help:"A new file for the private key, which stays with the program."`
}

func (c clientKeygenCommand) Run(_ context.Context, a *app) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	if err := writeClientKey(c.File, key); err != nil {
		return err
	}
	public := apiclient.PublicKey(key)
	a.progress("The private key is in %s. Its public key, for \"bursar client add\" or the site file:", c.File)
	return a.report(map[string]string{"public_key": public, "file": c.File}, public)
}

// writeClientKey never overwrites a file, which may hold a key in use.
func writeClientKey(path string, key ed25519.PrivateKey) error {
	encoded, err := apiclient.MarshalKey(key)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return badInput("%w", err)
	}
	_, err = file.Write(encoded)
	return errors.Join(err, file.Close())
}

// clientArgument is embedded by a command that changes one client.
type clientArgument struct {
	ID string `arg:"" name:"ID" help:"The client's id."`
	institutionFlag
}

func (c clientArgument) change(ctx context.Context, a *app, done string, work func(*db.Tx) error) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		operator, err := c.operator(ctx, books)
		if err != nil {
			return err
		}
		if err := books.Write(ctx, operator, work); err != nil {
			return err
		}
		return a.report(map[string]string{"id": c.ID}, fmt.Sprintf(done, c.ID))
	})
}

type clientAddCommand struct {
	clientArgument
	PublicKey string         `required:"" placeholder:"KEY" help:"What \"bursar client keygen\" printed."`
	May       []access.Scope `required:"" placeholder:"WHAT" help:"Any of read, purchases, payouts and bills."`
	RateLimit int            `placeholder:"N" help:"Requests a second (500)."`
}

func (c clientAddCommand) Run(ctx context.Context, a *app) error {
	key, err := access.ParsePublicKey(c.PublicKey)
	if err != nil {
		return err
	}
	return c.change(ctx, a, "Added the client %s.", func(tx *db.Tx) error {
		return admindb.AddClient(ctx, tx, site.Client{ID: c.ID, PublicKey: key, May: c.May, RateLimit: c.RateLimit})
	})
}

type clientRekeyCommand struct {
	clientArgument
	PublicKey string `required:"" placeholder:"KEY" help:"What \"bursar client keygen\" printed."`
}

func (c clientRekeyCommand) Run(ctx context.Context, a *app) error {
	key, err := access.ParsePublicKey(c.PublicKey)
	if err != nil {
		return err
	}
	return c.change(ctx, a, "The client %s has its new key.", func(tx *db.Tx) error { return admindb.RekeyClient(ctx, tx, c.ID, key) })
}

type clientRevokeCommand struct{ clientArgument }

func (c clientRevokeCommand) Run(ctx context.Context, a *app) error {
	return c.change(ctx, a, "The client %s is revoked.", func(tx *db.Tx) error { return admindb.RevokeClient(ctx, tx, c.ID) })
}

type clientListCommand struct{ institutionFlag }

type listedClient struct {
	ID        string         `json:"id"`
	State     string         `json:"state"`
	May       []access.Scope `json:"may"`
	RateLimit int            `json:"rate_limit"`
	PublicKey string         `json:"public_key"`
}

func (c clientListCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		operator, err := c.operator(ctx, books)
		if err != nil {
			return err
		}
		listed, err := db.Read(ctx, books, operator, func(tx *db.Tx) ([]listedClient, error) {
			clients, err := admindb.Clients(ctx, tx)
			return db.Map(clients, func(c access.Client) listedClient { return listClient(tx, c) }), err
		})
		if err != nil {
			return err
		}
		var text strings.Builder
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "Id\tState\tMay\tRate limit\tPublic key")
		for _, one := range listed {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d/s\t%s\n", one.ID, one.State, strings.Trim(fmt.Sprint(one.May), "[]"), one.RateLimit, one.PublicKey)
		}
		if err := table.Flush(); err != nil {
			return err
		}
		return a.report(map[string][]listedClient{"clients": listed}, text.String())
	})
}

func listClient(tx *db.Tx, c access.Client) listedClient {
	state := "active"
	if !admindb.ClientIntact(tx, c) {
		state = "broken_seal"
	} else if c.Revoked() {
		state = "revoked"
	}
	return listedClient{ID: c.ID, State: state, May: c.May, RateLimit: c.RateLimit, PublicKey: base64.StdEncoding.EncodeToString(c.PublicKey)}
}
