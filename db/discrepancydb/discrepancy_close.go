package discrepancydb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
)

// Close closes those of the discrepancies that are open, because their cause is gone.
func Close(ctx context.Context, tx *db.Tx, why phrase.Message, keys ...discrepancy.Key) error {
	if len(keys) == 0 {
		return nil
	}
	return closeWhere(ctx, tx, why, false,
		`(bank_account_id, kind, cause) in (select * from unnest($5::bigint[], $6::text[], $7::text[]))`,
		db.Map(keys, func(k discrepancy.Key) int64 { return int64(k.BankAccount) }),
		db.Map(keys, func(k discrepancy.Key) string { return string(k.Kind) }),
		db.Map(keys, func(k discrepancy.Key) string { return k.Cause }))
}

// Rule closes discrepancies by a person's decision, so that finding the same cause
// again does not reopen them.
func Rule(ctx context.Context, tx *db.Tx, why phrase.Message, ids ...discrepancy.ID) error {
	return closeWhere(ctx, tx, why, true, `id = any($5)`, ids)
}

func closeWhere(ctx context.Context, tx *db.Tx, why phrase.Message, ruled bool, condition string, args ...any) error {
	closed, err := db.Values[discrepancy.ID](ctx, tx, `
		update discrepancies set closed_at = $2, resolution = $3::text::jsonb, ruled = $4, version = version + 1
		where institution_id = $1 and closed_at is null and `+condition+` returning id`,
		append([]any{tx.Institution(), tx.Now, asJSON(why), ruled}, args...)...)
	if err != nil || len(closed) == 0 {
		return err
	}
	for _, id := range closed {
		tx.Audit(About(id), "discrepancy.closed", phrase.Say("Closed: {0}", why))
	}
	return reviewdb.Void(ctx, tx, why, db.Map(closed, About)...)
}
