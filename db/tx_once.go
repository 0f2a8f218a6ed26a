package db

import (
	"bytes"
	"context"
	"strconv"

	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

const maxKeyLength = 255

// CheckKey refuses what cannot be an idempotency key.
func CheckKey(key string) error {
	if fault.RequireText("", key, maxKeyLength) != nil {
		return fault.Invalid("invalid_idempotency_key", "An idempotency key must be text of 1 to {0} characters.", maxKeyLength)
	}
	return nil
}

// CallerID turns the actor's idempotency key into the id of what it makes. Two
// actors' keys never collide.
func (tx *Tx) CallerID(key string) ref.ID { return tx.CallerIDOf(tx.Actor, key) }

// CallerIDOf is CallerID for another actor, whose request this transaction carries.
func (tx *Tx) CallerIDOf(caller access.Actor, key string) ref.ID {
	return tx.DerivedID("caller", caller.Ref, key)
}

// DerivedID is the id of what is made once for a cause, whoever acts: the deposit
// of a statement line, or the reversal of a transaction. Build it from parts that
// a restored database would have again, not from a sequence's numbers.
func (tx *Tx) DerivedID(purpose string, parts ...string) ref.ID {
	return tx.Keys.ID(append([]string{purpose, strconv.FormatInt(int64(tx.Institution()), 10)}, parts...)...)
}

// Once runs work unless the actor has sent this key before. The same request
// again gets the first result, and another request gets fault.ErrKeyReused. A refusal
// rolls the transaction back, so it uses up no key.
func (tx *Tx) Once(ctx context.Context, key string, request []byte, work func() (string, error)) (result string, replayed bool, err error) {
	if err := CheckKey(key); err != nil {
		return "", false, err
	}
	// The digest is keyed, since a form may carry a password.
	id, digest := tx.CallerID(key), tx.Keys.ID("request", string(seal.Content(request).Hash()))

	// A twin that is still running makes this insert wait for its outcome.
	inserted, err := tx.Exec(ctx, `insert into requests (id, digest) values ($1, $2) on conflict do nothing`, id, digest[:])
	if err != nil {
		return "", false, err
	}
	if inserted.RowsAffected() == 0 {
		var first []byte
		if err := tx.QueryRow(ctx, `select digest, result from requests where id = $1`, id).Scan(&first, &result); err != nil {
			return "", false, err
		}
		if !bytes.Equal(first, digest[:]) {
			return "", false, fault.ErrKeyReused
		}
		return result, true, nil
	}

	if result, err = work(); err != nil {
		return "", false, err
	}
	_, err = tx.Exec(ctx, `update requests set result = $2 where id = $1`, id, result)
	return result, false, err
}
