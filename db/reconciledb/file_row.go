package reconciledb

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"bursar/db"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
)

var fileRow = db.Row[reconcile.File](func(f *reconcile.File) db.Fields {
	return db.Fields{
		db.Into("f.id", &f.ID), db.Into("f.bank_account_id", &f.BankAccount), db.Into("b.number", &f.BankNumber),
		db.Into("f.name", &f.Name), db.Into("f.size", &f.Size), db.Into("f.sha256", &f.SHA256), db.Into("f.state", &f.State), db.Into("f.step", &f.Step),
		db.Into("f.options", &f.Options), db.Into("f.report", &f.Report), db.Into("f.refusal_code", &f.RefusalCode), db.Into("f.refusal", &f.Refusal),
		db.Into("f.uploaded_by", &f.UploadedBy), db.Into("f.uploaded_at", &f.UploadedAt), db.Into("f.imported_by", &f.ImportedBy), db.Into("f.imported_at", &f.ImportedAt),
	}
})

var selectFiles = `select ` + fileRow.SQL() + `
	from statement_files f join bank_accounts b on b.id = f.bank_account_id where f.institution_id = $1 and `

// filesWhere returns the institution's files, aliased f, that meet a condition.
// The condition's arguments start at $2, and it may end in ORDER BY and LIMIT.
func filesWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]reconcile.File, error) {
	return db.Collect(ctx, tx, fileRow.Scan, selectFiles+condition, append([]any{tx.Institution()}, args...)...)
}

// GetFile returns a file, or db.ErrNotFound.
func GetFile(ctx context.Context, tx *db.Tx, id int64) (reconcile.File, error) {
	return db.CollectOne(ctx, tx, fileRow.Scan, selectFiles+`f.id = $2`, tx.Institution(), id)
}

// Files returns up to limit files, newest first, with ids below the given one. An
// empty bank account, state or id narrows nothing.
func Files(ctx context.Context, tx *db.Tx, bankNumber string, state reconcile.FileState, before int64, limit int) ([]reconcile.File, error) {
	var where db.Condition
	where.AndIf(bankNumber != "", `b.number = ?`, bankNumber)
	where.AndIf(state != "", `f.state = ?`, state)
	where.AndIf(before != 0, `f.id < ?`, before)
	return filesWhere(ctx, tx, where.Page(`f.id desc`, limit), where.Args...)
}

// CountPreviewedFiles counts the files that were left at their preview, and that no
// later import for their bank account has overtaken.
func CountPreviewedFiles(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `
		select count(*) from statement_files f where f.institution_id = $1 and f.state = 'previewed' and not exists (
			select from statement_files later where later.bank_account_id = f.bank_account_id and later.imported_at > f.uploaded_at)`, tx.Institution())
}

// FileContent returns a file's bytes as they were given.
func FileContent(ctx context.Context, tx *db.Tx, id int64) ([]byte, error) {
	return db.Value[[]byte](ctx, tx, `select content from statement_files where institution_id = $1 and id = $2`, tx.Institution(), id)
}

// AboutFile is the subject of a file's timeline.
func AboutFile(id int64) db.Subject { return db.About("statement_file", id) }

const maxNameLength = 200

// storeFile stores a file, or returns the one with the same bytes. One that is not in the
// books yet will be read with the options, or else as the last one was.
func storeFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, name string, data []byte, options bankfile.Options) (reconcile.File, error) {
	remembered, err := db.Value[bankfile.Options](ctx, tx, `
		select coalesce((select options from statement_readings where bank_account_id = $1), '{}')`, bank)
	if err != nil {
		return reconcile.File{}, err
	}
	hash := sha256.Sum256(data)
	digest := hex.EncodeToString(hash[:])
	same, err := filesWhere(ctx, tx, `f.bank_account_id = $2 and f.sha256 = $3`, bank, digest)
	if err != nil {
		return reconcile.File{}, err
	}
	if len(same) == 1 {
		if file := &same[0]; file.State != reconcile.FileImported {
			file.Options = reconcile.OverlayOptions(options, reconcile.OverlayOptions(file.Options, remembered))
		}
		return same[0], nil
	}
	name = reconcile.Storable(path.Base(strings.ReplaceAll(name, `\`, "/")), maxNameLength)
	id, err := db.Value[int64](ctx, tx, `
		insert into statement_files (institution_id, bank_account_id, name, size, sha256, state, options, uploaded_by, uploaded_at, content)
		values ($1, $2, $3, $4, $5, 'checking', $6, $7, $8, coalesce($9::bytea, '')) returning id`,
		tx.Institution(), bank, name, len(data), digest, reconcile.OverlayOptions(options, remembered), tx.Actor.Ref, tx.Now, data)
	if err != nil {
		return reconcile.File{}, err
	}
	return GetFile(ctx, tx, id)
}

func saveFile(ctx context.Context, tx *db.Tx, file reconcile.File) error {
	_, err := tx.Exec(ctx, `
		update statement_files set state = $2, step = 0, options = $3, report = $4, refusal_code = $5, refusal = $6, imported_by = $7, imported_at = $8
		where id = $1`, file.ID, file.State, file.Options, file.Report, file.RefusalCode, file.Refusal, file.ImportedBy, file.ImportedAt)
	return err
}
