package db

import (
	"context"
	"strings"

	"bursar/domain/seal"
)

// Identity tells a database from its copies.
type Identity struct {
	// Origin is the cluster, the database and one of its tables. A dump that is loaded has another.
	Origin string
	// Timeline changes when a standby is promoted, or a cluster is recovered to a point in time.
	Timeline string
	// Files is when the cluster's files came to be where they are. Only a superuser may see that,
	// and for any other it is empty.
	Files string
}

// Same reports whether both are one database, as far as both can tell.
func (i Identity) Same(other Identity) bool {
	return i.Origin == other.Origin && i.Timeline == other.Timeline && (i.Files == other.Files || i.Files == "" || other.Files == "")
}

func (i Identity) String() string { return i.Origin + " " + i.Timeline + " " + i.Files }

func identityContent(text string) seal.Content { return seal.Of("identity/1").Text(text) }

// Identities returns the database that this is, and the one in which the books were last known to be
// the newest. That is zero until it is first sealed, and fits no database if its seal is broken.
func (tx *Tx) Identities(ctx context.Context) (found, sealed Identity, _ error) {
	var (
		stored    string
		storedBy  []byte
		seesFiles bool
	)
	fields := Fields{
		Into(`concat_ws('/', (select system_identifier from pg_control_system()),
			(select oid from pg_database where datname = current_database()), 'installation'::regclass::oid)`, &found.Origin),
		Into(`left(pg_walfile_name(pg_current_wal_lsn()), 8)`, &found.Timeline),
		Into(`has_function_privilege('pg_stat_file(text)', 'execute')`, &seesFiles),
		Into("identity", &stored), Into("identity_seal", &storedBy),
	}
	err := fields.Scan(tx.QueryRow(ctx, `select `+fields.SQL()+` from installation`))
	if err == nil && seesFiles {
		found.Files, err = Value[string](ctx, tx, `select extract(epoch from change)::bigint::text from pg_stat_file('PG_VERSION')`)
	}
	if err != nil {
		return Identity{}, Identity{}, err
	}
	switch parts := strings.Split(stored, " "); {
	case stored == "" && storedBy == nil:
	case len(parts) == 3 && tx.Keys.Check(identityContent(stored), storedBy):
		sealed = Identity{Origin: parts[0], Timeline: parts[1], Files: parts[2]}
	default:
		sealed = Identity{Origin: "broken"}
	}
	return found, sealed, nil
}

// SealIdentity records the database in which the books are the newest.
func (tx *Tx) SealIdentity(ctx context.Context, identity Identity) error {
	_, err := tx.Exec(ctx, `update installation set identity = $1, identity_seal = $2, doubted_since = null`,
		identity.String(), tx.Keys.Seal(identityContent(identity.String())))
	return err
}
