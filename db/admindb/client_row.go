package admindb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

var (
	selectClientVersions = db.SelectVersions(`'client:' || api_clients.id`)
	selectClients        = `select id, institution_id, public_key, may, rate_limit, added_at, revoked_at, seal, ` + selectClientVersions + ` from api_clients `
)

// AboutClient is the subject of a client's timeline.
func AboutClient(id string) db.Subject { return db.About("client", id) }

// Clients returns the institution's clients, revoked ones too.
func Clients(ctx context.Context, tx *db.Tx) ([]access.Client, error) {
	return db.All[access.Client](ctx, tx, selectClients+`where institution_id = $1 order by id`, tx.Institution())
}

// ClientIntact reports whether the client is as Bursar last stored it.
func ClientIntact(tx *db.Tx, c access.Client) bool {
	return tx.Keys.Check(c.Content(), c.Seal) && tx.IsLatest(AboutClient(c.ID), c.Versions, c.Content())
}

// NoteFirstClientVersions notes the clients that were stored before versions were.
func NoteFirstClientVersions(ctx context.Context, tx *db.Tx) error {
	unnoted := selectClients + `where institution_id = $1 and cardinality(` + selectClientVersions + `) = 0 order by id`
	if _, err := tx.Exec(ctx, unnoted+` for no key update`, tx.Institution()); err != nil {
		return err
	}
	clients, err := db.All[access.Client](ctx, tx, unnoted, tx.Institution())
	if err != nil {
		return err
	}
	for _, c := range clients {
		if ClientIntact(tx, c) {
			tx.NoteVersion(AboutClient(c.ID), nil, c.Content())
		}
	}
	return nil
}

// VerifyClients is the db.Check of the clients' seals.
func VerifyClients(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	clients, err := Clients(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, c := range clients {
		if !ClientIntact(tx, c) {
			faults = append(faults, db.Tampered(phrase.Say("API client {0}", c.ID)).Message)
		}
	}
	return faults, nil
}
