// Package clientdb keeps the API's clients, and the nonces that they have used.
package clientdb

import (
	"context"

	"bursar/db"
	"bursar/domain/client"
	"bursar/domain/phrase"
)

const selectClients = `select id, institution_id, public_key, may, rate_limit, added_at, revoked_at, seal from api_clients `

// About is the subject of a client's timeline.
func About(id string) db.Subject { return db.About("client", id) }

// List returns the institution's clients, revoked ones too.
func List(ctx context.Context, tx *db.Tx) ([]client.Client, error) {
	return db.All[client.Client](ctx, tx, selectClients+`where institution_id = $1 order by id`, tx.Institution())
}

// Intact reports whether the client is as Bursar stored it.
func Intact(tx *db.Tx, c client.Client) bool { return tx.Keys.Check(c.Content(), c.Seal) }

// Verify is the db.Check of the clients' seals.
func Verify(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	clients, err := List(ctx, tx)
	for _, c := range clients {
		if !Intact(tx, c) {
			faults = append(faults, db.Tampered(phrase.Say("API client {0}", c.ID)).Message)
		}
	}
	return faults, err
}
