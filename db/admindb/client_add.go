package admindb

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

// AddClient lets a program call the API within the transaction's institution.
func AddClient(ctx context.Context, tx *db.Tx, asked site.Client) error {
	added := access.Client{
		ID: asked.ID, Institution: tx.Institution(), PublicKey: asked.PublicKey,
		May: slices.Compact(slices.Sorted(slices.Values(asked.May))), RateLimit: cmp.Or(asked.RateLimit, access.DefaultRateLimit),
	}
	if err := added.Check(); err != nil {
		return err
	}
	may := db.Map(added.May, func(scope access.Scope) string { return string(scope) })
	_, err := tx.Exec(ctx, `
		insert into api_clients (id, institution_id, public_key, may, rate_limit, added_at, seal) values ($1, $2, $3, $4, $5, $6, $7)`,
		added.ID, added.Institution, added.PublicKey, may, added.RateLimit, tx.Now, tx.Keys.Seal(added.Content()))
	if db.IsUniqueViolation(err) {
		return fault.Conflict("client_exists", "There is already a client {0}.", added.ID).On("id")
	}
	if err != nil {
		return err
	}
	// A client of this name may have been removed outside Bursar.
	versions, err := db.Value[db.Versions](ctx, tx, `select `+selectClientVersions+` from api_clients where id = $1`, added.ID)
	if err != nil {
		return err
	}
	tx.NoteVersion(AboutClient(added.ID), versions, added.Content())
	tx.Audit(AboutClient(added.ID), "client.added", phrase.Say("API client {0} added with the key {1}. It may: {2}.",
		added.ID, base64.StdEncoding.EncodeToString(added.PublicKey), access.SayScopes(added.May)))
	return nil
}
