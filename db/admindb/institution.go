package admindb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Institution is one prison, with its own staff, books and settings.
type Institution struct {
	ID   access.InstitutionID
	Code string
	Name string
}

// Install fixes the installation's currency, time zone and keys. Once they are
// fixed, it refuses others.
func Install(ctx context.Context, tx *db.Tx, currency string, zone *time.Location) error {
	_, err := tx.Exec(ctx, `insert into installation (currency, time_zone, key_fingerprint, sealing_keys) values ($1, $2, $3, $4) on conflict do nothing`,
		currency, zone.String(), tx.Keys.Fingerprint(), tx.Keys.SealingKeys())
	if err != nil {
		return err
	}
	var fixedCurrency, fixedZone, fingerprint string
	err = tx.QueryRow(ctx, `select currency, time_zone, key_fingerprint from installation for update`).Scan(&fixedCurrency, &fixedZone, &fingerprint)
	switch {
	case err != nil:
		return err
	case fingerprint != tx.Keys.Fingerprint():
		return fault.Invalid("wrong_keys", "This database was sealed with other keys.")
	case fixedCurrency != currency || fixedZone != zone.String():
		return fault.Invalid("installation_differs", "This installation keeps {0} in the zone {1}, and neither can be changed.", fixedCurrency, fixedZone)
	}
	tx.Currency, tx.Zone = currency, zone
	return nil
}

// AddInstitution stores a new institution. Use db.Tx.As to act within it.
func AddInstitution(ctx context.Context, tx *db.Tx, code, name string) (Institution, error) {
	added, err := db.One[Institution](ctx, tx, `insert into institutions (code, name) values ($1, $2) returning id, code, name`, code, name)
	if db.IsUniqueViolation(err) {
		return added, fault.Conflict("duplicate_institution", "Institution {0} already exists.", code)
	}
	if err != nil {
		return Institution{}, err
	}
	tx.Audit(db.About("institution", added.ID), "institution.added", phrase.Say("Institution {0} added.", code))
	return added, nil
}

const selectInstitutions = `select id, code, name from institutions`

// Institutions returns every institution, oldest first.
func Institutions(ctx context.Context, d *db.DB) ([]Institution, error) {
	rows, err := d.Pool.Query(ctx, selectInstitutions+` order by id`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Institution])
}

// ListInstitutions is Institutions within a transaction.
func ListInstitutions(ctx context.Context, tx *db.Tx) ([]Institution, error) {
	return db.All[Institution](ctx, tx, selectInstitutions+` order by id`)
}

// HasSeveralInstitutions reports whether the installation has more than one institution.
func HasSeveralInstitutions(ctx context.Context, tx *db.Tx) (bool, error) {
	return db.Value[bool](ctx, tx, `select count(*) > 1 from institutions`)
}

// EachInstitution visits every institution, even after one has failed, and returns all the failures.
func EachInstitution(ctx context.Context, d *db.DB, visit func(Institution) error) error {
	institutions, err := Institutions(ctx, d)
	if err != nil {
		return err
	}
	for _, institution := range institutions {
		if failure := visit(institution); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", institution.Code, failure))
		}
	}
	return err
}

// InstitutionByCode returns the institution with the code, or db.ErrNotFound.
func InstitutionByCode(ctx context.Context, tx *db.Tx, code string) (Institution, error) {
	return db.One[Institution](ctx, tx, selectInstitutions+` where code = $1`, code)
}

// OwnInstitution returns the actor's institution.
func OwnInstitution(ctx context.Context, tx *db.Tx) (Institution, error) {
	return db.One[Institution](ctx, tx, selectInstitutions+` where id = $1`, tx.Institution())
}

// AboutRestore is the subject of all that is recorded of restores from a backup.
const AboutRestore db.Subject = "restore"

// SetBehind says whether the books may lack the latest work.
func SetBehind(ctx context.Context, tx *db.Tx, behind bool) error {
	_, err := tx.Exec(ctx, `update institutions set behind_since = case when $2 then coalesce(behind_since, $3) end where id = $1`,
		tx.Institution(), behind, tx.Now)
	if err != nil {
		return err
	}
	tx.Behind = behind
	return nil
}

// CloseThrough ends posting on every day up to this one. The transaction must
// come from db.DB.WriteAlone.
func CloseThrough(ctx context.Context, tx *db.Tx, day calendar.Day) error {
	if day <= tx.ClosedThrough {
		return fault.Conflict("day_closed", "{0} is already closed.", day)
	}
	if _, err := tx.Exec(ctx, `update institutions set closed_through = $2 where id = $1`, tx.Institution(), day); err != nil {
		return err
	}
	tx.ClosedThrough, tx.Day = day, max(tx.Day, day+1)
	return nil
}

// AuditInstallation records what concerns the whole installation in every institution's trail.
func AuditInstallation(ctx context.Context, tx *db.Tx, action string, said phrase.Message) error {
	institutions, err := ListInstitutions(ctx, tx)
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
