package batchdb

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"bursar/db"
	"bursar/domain/batch"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/table"
)

// File is a list of postings as a clerk hands it in.
type File struct {
	batch.Terms
	Name    string
	Data    []byte
	Options table.Options
	Control batch.Sum
}

// Upload reads and checks a file, and keeps it as a draft with every row's problem.
// It posts nothing. The same key again gives the first batch.
func Upload(ctx context.Context, tx *db.Tx, key string, file File) (batch.Batch, error) {
	if err := cmp.Or(db.CheckKey(key), file.Check(tx.Settings.Categories), file.CheckPeriod(tx.Day), fault.CheckText("file", file.Name, batch.MaxTitleLength)); err != nil {
		return batch.Batch{}, err
	}
	list, err := batch.Read(file.Data, file.Terms, tx.Settings, file.Options)
	if err != nil {
		return batch.Batch{}, fault.On("file", err)
	}
	lines := list.Lines
	b := batch.Batch{
		ID: tx.CallerID(key), Terms: file.Terms, FileName: file.Name, Fingerprint: batch.Fingerprint(lines),
		Control: file.Control, Paper: list.Paper, State: batch.Draft, Maker: tx.Actor.Ref, MadeAt: tx.Now,
	}
	// There is no row to lock yet, and a twin of this request must not write over it.
	if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended($1, 0))`, string(About(b.ID))); err != nil {
		return b, err
	}
	if first, err := Get(ctx, tx, b.ID); !errors.Is(err, db.ErrNotFound) {
		if err == nil && (first.Terms != b.Terms || !bytes.Equal(first.Fingerprint, b.Fingerprint)) {
			err = fault.ErrKeyReused
		}
		return first, err
	}

	if err := judge(ctx, tx, &b, lines); err != nil {
		return b, err
	}
	if err := saveLines(ctx, tx, b.ID, lines); err != nil {
		return b, err
	}
	tx.Audit(About(b.ID), "batch.uploaded", phrase.Say("Uploaded “{0}”: {1}.", file.Name, b.File().Say()))
	err = save(ctx, tx, &b)
	return b, err
}
