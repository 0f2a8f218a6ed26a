package payoutdb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

const maxNameLetters = 255

var resultRow = db.Row[payout.ResultFile](func(r *payout.ResultFile) db.Fields {
	return db.Fields{
		db.Into(`r.id`, &r.ID), db.Into(`r.file_id`, &r.File), db.Into(`r.name`, &r.Name),
		db.Into(`r.uploaded_by`, &r.UploadedBy), db.Into(`r.uploaded_at`, &r.UploadedAt), db.Into(`r.applied_at`, &r.AppliedAt),
	}
})

var selectResults = `select ` + resultRow.SQL() + ` from payout_file_results r join payout_files f on f.id = r.file_id where f.institution_id = $1 and `

// AboutResult is the subject of the review that a result file leads to.
func AboutResult(id ref.ID) db.Subject { return db.About("payout_result", id) }

// UploadResult stores the bank's result file for a preview. It settles nothing yet.
func UploadResult(ctx context.Context, tx *db.Tx, id, fileID ref.ID, name string, data []byte, options table.Options) error {
	if err := fault.CheckText("", name, maxNameLetters); err != nil {
		return err
	}
	file, err := GetFile(ctx, tx, fileID)
	if err != nil {
		return err
	}
	if file.Downloads == 0 {
		return fault.Invalid("not_downloaded", "Nobody has downloaded {0} yet, so the bank cannot have a result for it.", file.Number())
	}
	digest := sha256.Sum256(data)
	if err := checkNotApplied(ctx, tx, fileID, digest[:]); err != nil {
		return err
	}
	rows, err := payout.ReadResult(data, file.Layout, options)
	if err != nil {
		return fault.On("file", err)
	}
	if !slices.ContainsFunc(file.Judge(rows).Findings, func(finding payout.ResultFinding) bool { return finding.Line != nil }) {
		return fault.Invalid("foreign_result",
			"No row can be tied to one payout of {0}, by its reference or by its account and amount. Is this the result of another file?", file.Number())
	}
	stated, err := json.Marshal(options)
	if err != nil {
		return err
	}
	tx.Audit(AboutFile(fileID), "payout_file.result_uploaded", phrase.Say("Uploaded the result file {0}.", name))
	_, err = tx.Exec(ctx, `
		insert into payout_file_results (id, file_id, name, digest, uploaded_by, uploaded_at, data, options, seal)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		id, fileID, name, digest[:], tx.Actor.Ref, tx.Now, data, string(stated), tx.Keys.Seal(resultContent(id, fileID, data, string(stated))))
	return err
}

// checkNotApplied catches last month's result, whose accounts and amounts may well fit again.
func checkNotApplied(ctx context.Context, tx *db.Tx, file ref.ID, digest []byte) error {
	others, err := fileSummaries(ctx, tx,
		`f.id <> $2 and f.id in (select file_id from payout_file_results where digest = $3 and applied_at is not null) limit 1`, file, digest)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return fault.Invalid("foreign_result", "This very result file has been applied to {0}.", others[0].Number())
	}
	return nil
}

// Results returns a file's result files, oldest first.
func Results(ctx context.Context, tx *db.Tx, file ref.ID) ([]payout.ResultFile, error) {
	return db.Collect(ctx, tx, resultRow.Scan, selectResults+`f.id = $2 order by r.uploaded_at`, tx.Institution(), file)
}

// StoredResult is a result file with its bytes, and how they are to be read.
type StoredResult struct {
	payout.ResultFile
	Data    []byte
	Options table.Options
}

// GetResult returns a result file, or db.ErrNotFound.
func GetResult(ctx context.Context, tx *db.Tx, id ref.ID) (stored StoredResult, err error) {
	if stored.ResultFile, err = db.CollectOne(ctx, tx, resultRow.Scan, selectResults+`r.id = $2`, tx.Institution(), id); err != nil {
		return stored, err
	}
	var (
		options string
		sealed  []byte
	)
	if err := tx.QueryRow(ctx, `select data, options, seal from payout_file_results where id = $1`, id).Scan(&stored.Data, &options, &sealed); err != nil {
		return stored, err
	}
	if !tx.Keys.Check(resultContent(id, stored.File, stored.Data, options), sealed) {
		return stored, payout.ErrFileBroken
	}
	if err := json.Unmarshal([]byte(cmp.Or(options, "{}")), &stored.Options); err != nil {
		return StoredResult{}, fmt.Errorf("read the options of result file %s: %w", id, err)
	}
	return stored, nil
}

func resultContent(id, file ref.ID, data []byte, options string) seal.Content {
	if options == "" { // uploaded before results had options
		return seal.Of("payout result/1").ID(id).ID(file).Bytes(seal.Content(data).Hash())
	}
	return seal.Of("payout result/2").ID(id).ID(file).Bytes(seal.Content(data).Hash()).Text(options)
}
