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
		`(bank_account_id, kind, cause) in (select * from unnest($2::bigint[], $3::text[], $4::text[]))`,
		db.Map(keys, func(k discrepancy.Key) int64 { return int64(k.BankAccount) }),
		db.Map(keys, func(k discrepancy.Key) string { return string(k.Kind) }),
		db.Map(keys, func(k discrepancy.Key) string { return k.Cause }))
}

// Rule closes discrepancies by a person's decision, so that finding the same cause
// again does not reopen them.
func Rule(ctx context.Context, tx *db.Tx, why phrase.Message, ids ...discrepancy.ID) error {
	return closeWhere(ctx, tx, why, true, `id = any($2)`, ids)
}

// closeWhere leaves one whose seal is broken as it is, since a new seal would vouch for the edit.
func closeWhere(ctx context.Context, tx *db.Tx, why phrase.Message, ruled bool, condition string, args ...any) error {
	open, err := seals.Intact(ctx, tx, selectSealed+`d.closed_at is null and `+condition+` order by d.id for no key update`,
		append([]any{tx.Institution()}, args...)...)
	if err != nil || len(open) == 0 {
		return err
	}
	ids := db.Map(open, func(d discrepancy.Discrepancy) discrepancy.ID { return d.ID })
	_, err = tx.Exec(ctx, `
		update discrepancies d set closed_at = $3, resolution = $4::text::jsonb, ruled = $5, version = version + 1, seal = given.seal
		from unnest($1::bigint[], $2::bytea[]) given (id, seal) where d.id = given.id and d.id = any($1)`,
		ids, db.Map(open, func(d discrepancy.Discrepancy) []byte {
			d.ClosedAt, d.Ruled = &tx.Now, ruled
			return seals.Of(tx, d)
		}), tx.Now, asJSON(why), ruled)
	if err != nil {
		return err
	}
	for _, id := range ids {
		tx.Audit(About(id), "discrepancy.closed", phrase.Say("Closed: {0}", why))
	}
	return reviewdb.Void(ctx, tx, why, db.Map(ids, About)...)
}
