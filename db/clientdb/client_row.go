// Package clientdb keeps the API's clients, and the nonces that they have used.
package clientdb

import (
	"context"

	"bursar/db"
	"bursar/domain/client"
	"bursar/domain/phrase"
)

var (
	selectVersions = db.SelectVersions(`'client:' || api_clients.id`)
	selectClients  = `select id, institution_id, public_key, may, rate_limit, added_at, revoked_at, seal, ` + selectVersions + ` from api_clients `
)

// About is the subject of a client's timeline.
func About(id string) db.Subject { return db.About("client", id) }

// List returns the institution's clients, revoked ones too.
func List(ctx context.Context, tx *db.Tx) ([]client.Client, error) {
	return db.All[client.Client](ctx, tx, selectClients+`where institution_id = $1 order by id`, tx.Institution())
}

// Intact reports whether the client is as Bursar last stored it.
func Intact(tx *db.Tx, c client.Client) bool {
	return tx.Keys.Check(c.Content(), c.Seal) && tx.IsLatest(About(c.ID), c.Versions, c.Content())
}

// NoteFirstVersions notes the clients that were stored before versions were.
func NoteFirstVersions(ctx context.Context, tx *db.Tx) error {
	unnoted := selectClients + `where institution_id = $1 and cardinality(` + selectVersions + `) = 0 order by id`
	if _, err := tx.Exec(ctx, unnoted+` for no key update`, tx.Institution()); err != nil {
		return err
	}
	clients, err := db.All[client.Client](ctx, tx, unnoted, tx.Institution())
	for _, c := range clients {
		if Intact(tx, c) {
			tx.NoteVersion(About(c.ID), nil, c.Content())
		}
	}
	return err
}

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
