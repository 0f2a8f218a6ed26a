package discrepancydb

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

const maxCommentLength = 2000

// Comment adds to a discrepancy's timeline, even after it has closed.
func Comment(ctx context.Context, tx *db.Tx, id discrepancy.ID, text string) error {
	if _, err := Get(ctx, tx, id); err != nil {
		return err
	}
	if err := fault.RequireText("comment", text, maxCommentLength); err != nil {
		return err
	}
	tx.Audit(About(id), "discrepancy.commented", phrase.Say("Comment: {0}", text))
	return nil
}

// Attach keeps a document with a discrepancy, for good. Its hash goes in the audit trail.
func Attach(ctx context.Context, tx *db.Tx, id discrepancy.ID, name string, content []byte) error {
	if _, err := Lock(ctx, tx, id); err != nil {
		return err
	}
	attached, err := Documents(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := discrepancy.CheckDocument(name, len(content), len(attached)); err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	digest := hex.EncodeToString(sum[:])
	added, err := tx.Exec(ctx, `
		insert into discrepancy_documents (discrepancy_id, name, sha256, added_by, added_at, content) values ($1, $2, $3, $4, $5, $6)
		on conflict do nothing`, id, name, digest, tx.Actor.Ref, tx.Now, content)
	if err != nil {
		return err
	}
	if added.RowsAffected() == 1 {
		tx.Audit(About(id), "discrepancy.attached", phrase.Say("Attached {0}, with the SHA-256 {1}.", name, digest))
	}
	return nil
}

const fromDocuments = ` from discrepancy_documents f join discrepancies d on d.id = f.discrepancy_id where d.institution_id = $1 and d.id = $2 `

// Documents lists what is attached to a discrepancy, oldest first.
func Documents(ctx context.Context, tx *db.Tx, id discrepancy.ID) ([]discrepancy.Document, error) {
	return db.All[discrepancy.Document](ctx, tx,
		`select f.id, d.id, f.name, f.sha256, length(f.content), f.added_by, f.added_at`+fromDocuments+`order by f.id`, tx.Institution(), id)
}

// File is a document's name and bytes.
type File struct {
	Name    string
	Content []byte
}

// Document returns one of a discrepancy's documents, or db.ErrNotFound.
func Document(ctx context.Context, tx *db.Tx, id discrepancy.ID, document int64) (File, error) {
	return db.One[File](ctx, tx, `select f.name, f.content`+fromDocuments+`and f.id = $3`, tx.Institution(), id, document)
}
