// Package batchdb takes a file of postings through checking and review to the books.
package batchdb

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/batch"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// About is the subject of a batch's timeline.
func About(id ref.ID) db.Subject { return db.About("batch", id) }

// Get returns a batch, or db.ErrNotFound.
func Get(ctx context.Context, tx *db.Tx, id ref.ID) (batch.Batch, error) {
	return db.Only(where(ctx, tx, `id = $2`, id))
}

// Filter narrows a list. Its zero value is every batch.
type Filter struct {
	Kind  batch.Kind
	State batch.State
}

// List returns up to limit batches, newest first, that come before the given No.
func List(ctx context.Context, tx *db.Tx, filter Filter, before int64, limit int) ([]batch.Batch, error) {
	var c db.Condition
	c.AndIf(filter.Kind != "", `kind = ?`, filter.Kind)
	c.AndIf(filter.State != "", `state = ?`, filter.State)
	c.AndIf(before != 0, `no < ?`, before)
	return where(ctx, tx, c.Page("no desc", limit), c.Args...)
}

// Twins returns the other batches that list the same people and amounts, unless they
// were discarded or reversed. The newest few are enough to warn of.
func Twins(ctx context.Context, tx *db.Tx, b batch.Batch) ([]batch.Batch, error) {
	return where(ctx, tx, `fingerprint = $2 and id <> $3 and state not in ('discarded', 'reversed') order by no desc limit 3`, b.Fingerprint, b.ID)
}

// Unfinished returns the batches that await their job.
func Unfinished(ctx context.Context, tx *db.Tx) ([]ref.ID, error) {
	return db.Values[ref.ID](ctx, tx, `select id from batches where institution_id = $1 and state in ('posting', 'reversing') order by no`, tx.Institution())
}

func lock(ctx context.Context, tx *db.Tx, id ref.ID) (batch.Batch, error) {
	return db.Only(where(ctx, tx, `id = $2 for no key update`, id))
}

func lockIn(ctx context.Context, tx *db.Tx, id ref.ID, state batch.State) (batch.Batch, error) {
	b, err := lock(ctx, tx, id)
	if err != nil {
		return b, err
	}
	return b, b.Expect(state)
}

const selectBatches = `
	select id, no, kind, title, category, against, file_name, fingerprint, made_at,
		control_count, control_total, good_count, good_total, bad_count, bad_total, left_out_count, left_out_total,
		reserve_percent, digest, state, version, maker, posted_on, reason, failure, paper, period, seal
	from batches where institution_id = $1 and `

var seals = db.Seals[batch.Batch]{
	Content: batch.Batch.Content,
	Name:    func(b batch.Batch) phrase.Message { return phrase.Say("Batch {0}", b.No) },
	Broken:  func(b *batch.Batch) *bool { return &b.Broken },
	Scan: func(row pgx.CollectableRow) (b batch.Batch, err error) {
		var failure string
		err = row.Scan(&b.ID, &b.No, &b.Kind, &b.Title, &b.Category, &b.Against, &b.FileName, &b.Fingerprint, &b.MadeAt,
			&b.Control.Count, &b.Control.Total, &b.Good.Count, &b.Good.Total, &b.Bad.Count, &b.Bad.Total, &b.LeftOut.Count, &b.LeftOut.Total,
			&b.ReservePercent, &b.Digest, &b.State, &b.Version, &b.Maker, &b.PostedOn, &b.Reason, &failure, &b.Paper, &b.Period)
		b.Failure = decode(failure)
		return b, err
	},
}

func where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]batch.Batch, error) {
	return seals.AsFound(ctx, tx, selectBatches+condition, append([]any{tx.Institution()}, args...)...)
}

// Verify is the db.Check of the batches' seals.
func Verify(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return seals.Verify(ctx, tx, selectBatches+`true order by no`, tx.Institution())
}

// save writes the batch's next version.
func save(ctx context.Context, tx *db.Tx, b *batch.Batch) error {
	b.Version++
	return tx.QueryRow(ctx, `
		insert into batches (id, institution_id, kind, title, category, against, file_name, fingerprint, made_at,
			control_count, control_total, good_count, good_total, bad_count, bad_total, left_out_count, left_out_total,
			reserve_percent, digest, state, version, maker, posted_on, reason, failure, seal, paper, period)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28)
		on conflict (id) do update set (
			control_count, control_total, good_count, good_total, bad_count, bad_total, left_out_count, left_out_total,
			reserve_percent, digest, state, version, maker, posted_on, reason, failure, seal)
			= ($10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26)
		returning no`,
		b.ID, tx.Institution(), b.Kind, b.Title, b.Category, b.Against, b.FileName, b.Fingerprint, b.MadeAt,
		b.Control.Count, b.Control.Total, b.Good.Count, b.Good.Total, b.Bad.Count, b.Bad.Total, b.LeftOut.Count, b.LeftOut.Total,
		b.ReservePercent, b.Digest, b.State, b.Version, b.Maker, b.PostedOn, b.Reason, encode(b.Failure), seals.Of(tx, *b),
		b.Paper, b.Period).Scan(&b.No)
}

func encode(message phrase.Message) string {
	if message.IsZero() {
		return ""
	}
	encoded, _ := json.Marshal(message) // only strings
	return string(encoded)
}

// decode never turns a stored problem into none.
func decode(encoded string) (message phrase.Message) {
	if encoded != "" && (json.Unmarshal([]byte(encoded), &message) != nil || message.IsZero()) {
		return phrase.Literal(encoded)
	}
	return message
}
