package monitordb

import (
	"context"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
)

// BackupState is the same for every institution.
func BackupState(ctx context.Context, tx *db.Tx) (s monitor.BackupState, _ error) {
	err := tx.QueryRow(ctx, `select since, file, made_at, failed, outside, proved_file, proved_at, proof_failed, keys_confirmed_at from backups`).Scan(
		(*zeronull.Timestamptz)(&s.Since), &s.Made.File, (*zeronull.Timestamptz)(&s.Made.At), &s.Made.Failed, &s.Outside,
		&s.Proved.File, (*zeronull.Timestamptz)(&s.Proved.At), &s.Proved.Failed, (*zeronull.Timestamptz)(&s.KeysConfirmed))
	return s, err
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
	return auditBackup(ctx, tx, "backup.made", phrase.Say("The daily backup {0} was made.", filepath.Base(file)))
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
	return auditBackup(ctx, tx, "backup.proved", phrase.Say("The backup {0} passed a trial restore.", filepath.Base(file)))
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
	return auditBackup(ctx, tx, "keys.confirmed", phrase.Say("A copy of the keys was confirmed."))
}

func auditBackup(ctx context.Context, tx *db.Tx, action string, said phrase.Message) error {
	institutions, err := admindb.ListInstitutions(ctx, tx)
	if err != nil {
		return err
	}
	for _, institution := range institutions {
		theirs, err := tx.As(ctx, access.System(institution.ID))
		if err != nil {
			return err
		}
		theirs.AuditAs(tx.Actor.Ref, "installation", action, said)
	}
	return nil
}
