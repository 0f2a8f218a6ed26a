package admindb

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/unicode/norm"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/seal"
)

// Member is a member of staff.
type Member struct {
	Institution access.InstitutionID
	Login       string
	Name        string // the real one; empty until it is given
	Role        access.Role
	Active      bool
	// Generation is kept in each session. Raising it ends them all.
	Generation int
	// IssuedAt is when others set the password. It is zero once the member has chosen one.
	IssuedAt         time.Time
	HasAuthenticator bool
	// Broken means that the seal did not fit or an older row was put back, so the login cannot be used or changed.
	Broken bool
}

// Actor returns the member as the actor of a request.
func (m Member) Actor() access.Actor { return access.Staff(m.Institution, m.Login, m.Role) }

// Subject names the member in the audit trail.
func (m Member) Subject() db.Subject { return db.About("staff", m.Login) }

// MustChangePassword reports whether the member has yet to choose their own password.
func (m Member) MustChangePassword() bool { return !m.IssuedAt.IsZero() }

func (m Member) usable() bool { return m.Active && !m.Broken }

type row struct {
	Member
	passwordHash string
	totpSecret   []byte
	totpLastStep int64
	versions     db.Versions
}

// content is sealed so that nobody can make themselves a supervisor, or set
// another's password, by editing the table.
func (r row) content() seal.Content {
	purpose := seal.Of("staff/1")
	if r.Name != "" {
		purpose = seal.Of("staff/2").Text(r.Name)
	}
	return purpose.Int(int64(r.Institution)).Text(r.Login).Text(string(r.Role)).Bool(r.Active).
		Int(int64(r.Generation)).Text(r.passwordHash).Int(r.IssuedAt.UnixMicro()).Bytes(r.totpSecret).Int(r.totpLastStep)
}

// version leaves out the last code used, which changes at each sign-in.
func (r row) version() seal.Content {
	r.totpLastStep = 0
	return r.content()
}

var selectStaffVersions = db.SelectVersions(`'staff:' || login`)

func where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]row, error) {
	return db.Collect(ctx, tx, func(source pgx.CollectableRow) (r row, err error) {
		var (
			issuedAt *time.Time
			sealed   []byte
		)
		err = source.Scan(&r.Institution, &r.Login, &r.Name, &r.Role, &r.Active, &r.Generation, &r.passwordHash, &issuedAt, &r.totpSecret, &r.totpLastStep, &sealed, &r.versions)
		if issuedAt != nil {
			r.IssuedAt = *issuedAt
		}
		r.HasAuthenticator, r.Broken = len(r.totpSecret) > 0, !tx.Keys.Check(r.content(), sealed) || !tx.IsLatest(r.Subject(), r.versions, r.version())
		return r, err
	}, `select institution_id, login, name, role, active, generation, password_hash, issued_at, totp_secret, totp_last_step, seal, `+selectStaffVersions+`
		from staff where `+condition, args...)
}

// byLogin looks in every institution: the login is what tells which one is meant.
func byLogin(ctx context.Context, tx *db.Tx, login string) (row, error) {
	return db.Only(where(ctx, tx, `login = $1`, login))
}

// GetStaff returns a member of the institution's staff.
func GetStaff(ctx context.Context, tx *db.Tx, login string) (Member, error) {
	found, err := db.Only(where(ctx, tx, `institution_id = $1 and login = $2`, tx.Institution(), NormaliseLogin(login)))
	return found.Member, err
}

// ListStaff returns the institution's staff, by login.
func ListStaff(ctx context.Context, tx *db.Tx) ([]Member, error) {
	rows, err := where(ctx, tx, `institution_id = $1 order by login`, tx.Institution())
	return db.Map(rows, func(r row) Member { return r.Member }), err
}

// lockStaff refuses a broken login, since sealing it afresh would vouch for what was changed.
func lockStaff(ctx context.Context, tx *db.Tx, login string) (row, error) {
	const own = `institution_id = $1 and login = $2`
	if _, err := tx.Exec(ctx, `select from staff where `+own+` for no key update`, tx.Institution(), NormaliseLogin(login)); err != nil {
		return row{}, err
	}
	found, err := db.Only(where(ctx, tx, own, tx.Institution(), NormaliseLogin(login)))
	if err == nil && found.Broken {
		err = fault.Invalid("broken_seal", "The login {0} was changed outside Bursar, and cannot be used again. Add a new one.", found.Login)
	}
	return found, err
}

func saveStaff(ctx context.Context, tx *db.Tx, r row) error {
	if len(r.versions) == 0 || !tx.IsLatest(r.Subject(), r.versions, r.version()) {
		tx.NoteVersion(r.Subject(), r.versions, r.version())
	}
	var issuedAt *time.Time
	if r.MustChangePassword() {
		issuedAt = &r.IssuedAt
	}
	_, err := tx.Exec(ctx, `
		update staff set role = $2, active = $3, generation = $4, password_hash = $5, issued_at = $6,
			totp_secret = coalesce($7, ''::bytea), totp_last_step = $8, seal = $9, name = $10
		where login = $1`,
		r.Login, r.Role, r.Active, r.Generation, r.passwordHash, issuedAt, r.totpSecret, r.totpLastStep, tx.Keys.Seal(r.content()), r.Name)
	return err
}

// NoteFirstStaffVersions notes the logins that were stored before versions were.
func NoteFirstStaffVersions(ctx context.Context, tx *db.Tx) error {
	const unnoted = `institution_id = $1 and cardinality(%s) = 0 order by login`
	condition := fmt.Sprintf(unnoted, selectStaffVersions)
	if _, err := tx.Exec(ctx, `select from staff where `+condition+` for no key update`, tx.Institution()); err != nil {
		return err
	}
	rows, err := where(ctx, tx, condition, tx.Institution())
	for _, r := range rows {
		if !r.Broken {
			tx.NoteVersion(r.Subject(), nil, r.version())
		}
	}
	return err
}

// saveAndSignOut also ends every session of the member.
func saveAndSignOut(ctx context.Context, tx *db.Tx, r row) error {
	r.Generation++
	return saveStaff(ctx, tx, r)
}

// NormaliseLogin returns a login as it is stored.
func NormaliseLogin(login string) string {
	return strings.ToLower(strings.TrimSpace(norm.NFKC.String(login)))
}
