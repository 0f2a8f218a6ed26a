package admindb

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// RevokeClient shuts a client out for good, on every server, from its next request.
func RevokeClient(ctx context.Context, tx *db.Tx, id string) error {
	current, err := lockClient(ctx, tx, id)
	if err != nil || current.Revoked() {
		return err
	}
	current.RevokedAt = &tx.Now
	tx.Audit(AboutClient(id), "client.revoked", phrase.Say("API client {0} revoked.", id))
	return saveClient(ctx, tx, current)
}

// RekeyClient gives a client a new key. It keeps its id, and so its idempotency keys.
func RekeyClient(ctx context.Context, tx *db.Tx, id string, key ed25519.PublicKey) error {
	current, err := lockClient(ctx, tx, id)
	switch {
	case err != nil:
		return err
	case !ClientIntact(tx, current):
		return errClientTampered // sealing it again would bless the change
	case current.Revoked():
		return access.ErrRevoked
	}
	current.PublicKey = key
	if err := current.Check(); err != nil {
		return err
	}
	tx.Audit(AboutClient(id), "client.rekeyed", phrase.Say("API client {0} now has the key {1}.", id, base64.StdEncoding.EncodeToString(key)))
	return saveClient(ctx, tx, current)
}

func lockClient(ctx context.Context, tx *db.Tx, id string) (access.Client, error) {
	if err := fault.CheckText("id", id, 64); err != nil {
		return access.Client{}, err
	}
	const own = `where institution_id = $1 and id = $2`
	if _, err := tx.Exec(ctx, `select from api_clients `+own+` for update`, tx.Institution(), id); err != nil {
		return access.Client{}, err
	}
	current, err := db.One[access.Client](ctx, tx, selectClients+own, tx.Institution(), id)
	if errors.Is(err, db.ErrNotFound) {
		return current, fault.NotFound("unknown_client", "There is no client {0}.", id)
	}
	return current, err
}

func saveClient(ctx context.Context, tx *db.Tx, c access.Client) error {
	tx.NoteVersion(AboutClient(c.ID), c.Versions, c.Content())
	_, err := tx.Exec(ctx, `update api_clients set public_key = $2, revoked_at = $3, seal = $4 where id = $1`,
		c.ID, c.PublicKey, c.RevokedAt, tx.Keys.Seal(c.Content()))
	return err
}
