package daydb

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

const (
	termReviewName   = "term_close"
	actionTermClosed = "term.closed"
)

// termRequest is what the maker of a month's or a year's close signed.
type termRequest struct {
	Term day.Term `json:"term"`
	// Digest is of the summary, which approval works out again.
	Digest   []byte       `json:"digest"`
	Standing day.Standing `json:"standing"`
	Note     string       `json:"note"`
}

var termReview = reviewdb.Kind[termRequest]{Name: termReviewName, Label: "Month and year end", Permission: access.Review, Approve: closeTerm}

// RequestTermClose reconciles, and asks a second person to close a month or a year. Its days
// are closed and cannot change, so posting goes on meanwhile.
func RequestTermClose(ctx context.Context, tx *db.Tx, key string, term day.Term, note string) (review.Review, error) {
	if err := prepareClose(ctx, tx, term.Last()); err != nil {
		return review.Review{}, err
	}
	outlook, digest, err := closable(ctx, tx, term)
	if err != nil {
		return review.Review{}, err
	}
	if err := outlook.CheckNote(note); err != nil {
		return review.Review{}, err
	}
	proposal := reviewdb.Proposal{Subject: aboutTerm(tx, term), Content: outlook.ForReview(note)}
	return termReview.Request(ctx, tx, tx.CallerID(key), proposal, termRequest{Term: term, Digest: digest, Standing: outlook.Standing, Note: note})
}

// closable is SurveyTerm with the summary's digest, but refuses a term that cannot close now.
func closable(ctx context.Context, tx *db.Tx, term day.Term) (day.TermOutlook, []byte, error) {
	outlook, err := SurveyTerm(ctx, tx, term)
	if err != nil {
		return day.TermOutlook{}, nil, err
	}
	if err := outlook.Refusal(); err != nil {
		return day.TermOutlook{}, nil, err
	}
	digest, err := outlook.Digest()
	return outlook, digest, err
}

func closeTerm(ctx context.Context, tx *db.Tx, decided review.Review, request termRequest) error {
	term := request.Term
	outlook, digest, err := closable(ctx, tx, term)
	if err != nil {
		return err
	}
	if !bytes.Equal(digest, request.Digest) {
		return fault.Conflict("term_changed", "The figures of {0} have changed since the request. Reject it, and have it made again.", term)
	}
	previous, err := TermSheet(ctx, tx, term.Span.Of(term.First-1))
	if err != nil && !errors.Is(err, db.ErrNotFound) {
		return err
	}
	if previous.Broken {
		return brokenTerm(previous.Term)
	}
	names, err := admindb.StaffNames(ctx, tx, tx.Institution())
	if err != nil {
		return err
	}
	signer := func(ref string, at time.Time) day.Signer {
		return day.Signer{Ref: ref, Name: cmp.Or(names[ref], access.Actor{Ref: ref}.Name()), At: at}
	}
	sheet, err := day.TermSheet{
		Summary: outlook.Summary, Standing: request.Standing, Note: request.Note,
		Maker: signer(decided.Maker, decided.MadeAt), Reviewer: signer(tx.Actor.Ref, tx.Now), Previous: previous.Hash,
	}.Sign(tx.Institution(), tx.Keys.SigningKey())
	if err != nil {
		return err
	}
	tx.Audit(aboutTerm(tx, term), actionTermClosed, phrase.Say("The books of {0} were closed and signed.", term))
	_, err = tx.Exec(ctx, `insert into closed_terms (institution_id, last_day, months, sheet, signature) values ($1, $2, $3, $4, $5)`,
		tx.Institution(), term.Last(), term.Span, sheet.Text, sheet.Signature)
	return err
}
