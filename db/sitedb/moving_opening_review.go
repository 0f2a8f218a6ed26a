package sitedb

import (
	"bytes"
	"context"
	"crypto/sha256"
	"reflect"

	"bursar/domain/seal"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/site"
)

// OpeningUpload is a file that is kept for its dry run and its review.
type OpeningUpload struct {
	OpeningFile
	Loaded bool
}

// AboutOpening is the subject of an upload's reviews.
func AboutOpening(id ref.ID) db.Subject { return db.About("opening", id) }

// SaveOpening stores a file, unless it cannot be read at all. It loads nothing.
func SaveOpening(ctx context.Context, tx *db.Tx, id ref.ID, file OpeningFile) error {
	if _, err := PreviewOpening(ctx, tx, file); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `insert into openings (id, institution_id, terms, file_name, data, maker) values ($1, $2, $3, $4, $5, $6) on conflict do nothing`,
		id, tx.Institution(), file.Terms, file.Name, file.Data, tx.Actor.Ref)
	return err
}

// GetOpening returns what SaveOpening has stored. Someone who may not read the books finds only their own.
func GetOpening(ctx context.Context, tx *db.Tx, id ref.ID) (OpeningUpload, error) {
	return db.One[OpeningUpload](ctx, tx, `select terms, file_name, data, loaded from openings where institution_id = $1 and id = $2 and ($3 or maker = $4)`,
		tx.Institution(), id, tx.Actor.May(access.ReadBooks), tx.Actor.Ref)
}

// openingPayload is what a reviewer approves: these terms and these very bytes.
type openingPayload struct {
	Upload ref.ID            `json:"upload"`
	Terms  site.OpeningTerms `json:"terms"`
	Digest []byte            `json:"digest"`
}

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

// openingReview is the second signature on opening balances.
var openingReview = reviewdb.Kind[openingPayload]{
	Name: "opening", Label: "Opening balances", Permission: access.Review, Draft: true,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, sealed openingPayload) error {
		upload, err := GetOpening(ctx, tx, sealed.Upload)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(upload.Terms, sealed.Terms) || !bytes.Equal(digest(upload.Data), sealed.Digest) {
			return fault.Invalid(seal.CodeBroken, "The file was changed outside Bursar, so it is not loaded.")
		}
		if err := LoadOpening(ctx, tx, upload.OpeningFile); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `update openings set loaded = true where id = $1`, sealed.Upload)
		return err
	},
}

// RequestOpening sends a kept file to review, if it could be loaded now.
func RequestOpening(ctx context.Context, tx *db.Tx, key string, id ref.ID) (review.Review, error) {
	upload, err := GetOpening(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	opening, err := PreviewOpening(ctx, tx, upload.OpeningFile)
	if err != nil {
		return review.Review{}, err
	}
	if err := opening.CheckLoadable(); err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Opening balances of {0}", opening.BankAccount), Link: "/openings/" + id.String(),
		Facts:    append(opening.Facts(), phrase.Is("File", upload.Name)),
		Warnings: []phrase.Message{phrase.Say("Opening balances are loaded once. Check these figures against the bank’s statement and the signed list.")},
	}
	if opening.NewBank {
		content.Warnings = append(content.Warnings, phrase.Say("This also adds bank account {0}.", opening.BankAccount))
	}
	return openingReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: AboutOpening(id), Amount: opening.Balance, Content: content},
		openingPayload{Upload: id, Terms: upload.Terms, Digest: digest(upload.Data)})
}
