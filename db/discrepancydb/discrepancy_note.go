package discrepancydb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

const (
	maxCommentLength = 2000
	maxNameLength    = 200
)

// Comment adds to a discrepancy's timeline, even after it has closed.
func Comment(ctx context.Context, tx *db.Tx, id discrepancy.ID, text string) error {
	_, err := Get(ctx, tx, id)
	if err = cmp.Or(err, fault.RequireText("comment", text, maxCommentLength)); err == nil {
		tx.Audit(About(id), "discrepancy.commented", phrase.Say("Comment: {0}", text))
	}
	return err
}

// Attach keeps a document with a discrepancy, for good. Its hash goes in the audit trail.
func Attach(ctx context.Context, tx *db.Tx, id discrepancy.ID, name string, content []byte) error {
	if _, err := Lock(ctx, tx, id); err != nil {
		return err
	}
	attached, err := Documents(ctx, tx, id)
	switch err = cmp.Or(err, fault.RequireText("document", name, maxNameLength)); {
	case err != nil:
		return err
	case len(content) == 0 || len(content) > discrepancy.MaxDocumentBytes:
		return fault.Invalid("invalid_document", "A document may not be empty, or larger than {0} MB.", discrepancy.MaxDocumentBytes>>20).On("document")
	case len(attached) >= discrepancy.MaxDocuments:
		return fault.TooLarge("too_many_documents", "A discrepancy holds at most {0} documents.", discrepancy.MaxDocuments).On("document")
	}
	sum := sha256.Sum256(content)
	digest := hex.EncodeToString(sum[:])
	added, err := tx.Exec(ctx, `
		insert into discrepancy_documents (discrepancy_id, name, sha256, added_by, added_at, content) values ($1, $2, $3, $4, $5, $6)
		on conflict do nothing`, id, name, digest, tx.Actor.Ref, tx.Now, content)
	if err == nil && added.RowsAffected() == 1 {
		tx.Audit(About(id), "discrepancy.attached", phrase.Say("Attached {0}, with the SHA-256 {1}.", name, digest))
	}
	return err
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
