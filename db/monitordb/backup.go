package monitordb

import (
	"context"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
)

// BackupState is the same for every institution.
func BackupState(ctx context.Context, tx *db.Tx) (monitor.BackupState, error) {
	return db.CollectOne(ctx, tx, backupRow.Scan, `select `+backupRow.SQL()+` from backups`)
}

var backupRow db.Row[monitor.BackupState] = func(s *monitor.BackupState) db.Fields {
	return db.Fields{
		db.Into("since", (*zeronull.Timestamptz)(&s.Since)), db.Into("outside", &s.Outside),
		db.Into("file", &s.Made.File), db.Into("made_at", (*zeronull.Timestamptz)(&s.Made.At)), db.Into("failed", &s.Made.Failed),
		db.Into("proved_file", &s.Proved.File), db.Into("proved_at", (*zeronull.Timestamptz)(&s.Proved.At)), db.Into("proof_failed", &s.Proved.Failed),
		db.Into("keys_confirmed_at", (*zeronull.Timestamptz)(&s.KeysConfirmed)),
	}
}

// ScheduleBackups records whether a server makes the backups. Books may have been moved to or from a private PostgreSQL.
func ScheduleBackups(ctx context.Context, tx *db.Tx, daily bool) error {
	_, err := tx.Exec(ctx, `update backups set since = case when $1 then $2::timestamptz end where (since is not null) <> $1`, daily, tx.Now)
	return err
}

// NoteBackup records a backup that is whole and on disk.
func NoteBackup(ctx context.Context, tx *db.Tx, file string, outside bool) error {
	if _, err := tx.Exec(ctx, `update backups set file = $1, made_at = $2, outside = $3, failed = false`, file, tx.Now, outside); err != nil {
		return err
	}
	return admindb.AuditInstallation(ctx, tx, "backup.made", phrase.Say("The daily backup {0} was made.", filepath.Base(file)))
}

// NoteFailedBackup keeps the last success on record.
func NoteFailedBackup(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `update backups set failed = true`)
	return err
}

// NoteProof records that a backup was restored, and verified without a fault.
func NoteProof(ctx context.Context, tx *db.Tx, file string) error {
	if _, err := tx.Exec(ctx, `update backups set proved_file = $1, proved_at = $2, proof_failed = false`, file, tx.Now); err != nil {
		return err
	}
	return admindb.AuditInstallation(ctx, tx, "backup.proved", phrase.Say("The backup {0} passed a trial restore.", filepath.Base(file)))
}

// NoteFailedProof keeps the last success on record.
func NoteFailedProof(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `update backups set proof_failed = true`)
	return err
}

// ConfirmKeys records that a copy of the keys has been shown to exist.
func ConfirmKeys(ctx context.Context, tx *db.Tx) error {
	if _, err := tx.Exec(ctx, `update backups set keys_confirmed_at = $1`, tx.Now); err != nil {
		return err
	}
	return admindb.AuditInstallation(ctx, tx, "keys.confirmed", phrase.Say("A copy of the keys was confirmed."))
}
