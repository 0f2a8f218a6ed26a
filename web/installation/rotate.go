package installation

import (
	"cmp"
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Rotate adds a sealing key and retires the others, and returns the new keys. Wherever it is
// killed, the books open with the key file as it then is, and it can be run again.
func Rotate(ctx context.Context, place Place, books *db.DB) (*seal.Keyring, error) {
	rotated, err := books.Keys.Rotated()
	if err != nil {
		return nil, err
	}
	err = books.With(rotated).Write(ctx, access.Operator(0), func(tx *db.Tx) error {
		if err := tx.Countersign(ctx); err != nil {
			return err
		}
		// Under the lock, for another rotation may have ended while this one waited.
		if present, err := readKeys(place); err != nil || present.SealingKeys() != books.Keys.SealingKeys() {
			return cmp.Or[error](err, fault.Conflict("keys_rotated", "The keys have been rotated. Start this server again with the new key file."))
		}
		tx.Audit("installation", "keys.rotated", phrase.Say("The sealing key was rotated; there are now {0}.", rotated.SealingKeys()))
		return WriteKeys(place, rotated) // on disk before the database asks for it
	})
	if err != nil {
		return nil, err
	}
	retiring := rotated.Retiring()
	// In a transaction, which keeps a later rotation from coming between.
	return retiring, books.With(retiring).Write(ctx, access.Operator(0), func(*db.Tx) error { return WriteKeys(place, retiring) })
}

// Adopt makes a database from before a rotation usable with today's keys, and leaves any other
// alone. It vouches for what the retired keys sealed there, so it is only for one that the operator restored.
func Adopt(ctx context.Context, books *db.DB) error {
	var then int
	err := books.Pool.QueryRow(ctx, `select coalesce(max(sealing_keys), 0) from installation`).Scan(&then)
	if err != nil || then == 0 || then > books.Keys.Retired() {
		return err
	}
	return books.With(books.Keys.AsOf(then)).Write(db.OnAnyDate(ctx), access.Operator(0), func(tx *db.Tx) error {
		tx.Audit("installation", "keys.adopted", phrase.Say("A database from before a rotation was countersigned with the newest key."))
		return tx.Countersign(ctx)
	})
}
