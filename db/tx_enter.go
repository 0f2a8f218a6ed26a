package db

import (
	"context"
	"errors"
	"sync"
	"time"
	_ "time/tzdata" // the installation's zone must load on a machine without zone files

	"github.com/jackc/pgx/v5"

	"bursar/domain/fault"
	"bursar/domain/settings"
)

// Classes of advisory lock.
const (
	lockMigration = 1
	lockOpenDay   = 2
	lockAuditIDs  = 1001
)

type dayLock string

const (
	leaveDay dayLock = ""
	shareDay dayLock = `select pg_advisory_xact_lock_shared($1, $2)`
	takeDay  dayLock = `select pg_advisory_xact_lock($1, $2)`
)

// enter locks the open day and then reads what the transaction works under.
func (tx *Tx) enter(ctx context.Context, lock dayLock) error {
	var (
		zone    = "UTC"
		keys    int
		seen    *time.Time
		version int
		value   string
		sealed  []byte
		batch   pgx.Batch
	)
	if tx.lock = lock; lock != leaveDay {
		batch.Queue(string(lock), lockOpenDay, tx.Institution())
	}
	batch.Queue(`
		select n.currency, n.time_zone, n.sealing_keys, n.clock_seen, i.closed_through, i.behind_since is not null,
			coalesce(s.version, 0), coalesce(s.value, ''), s.seal
		from installation n
		left join institutions i on i.id = $1
		left join (select * from settings where institution_id = $1 order by version desc limit 1) s on true`,
		tx.Institution(),
	).QueryRow(func(row pgx.Row) error {
		err := row.Scan(&tx.Currency, &zone, &keys, &seen, &tx.ClosedThrough, &tx.Behind, &version, &value, &sealed)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil // the installation is being set up
		}
		return err
	})
	err := tx.Send(ctx, &batch)
	if err != nil {
		return err
	}
	if lock != leaveDay && keys > tx.Keys.SealingKeys() {
		return fault.Unavailable("keys_rotated", "The keys have been rotated. Start this server again with the new key file.")
	}
	if keys > 0 && keys <= tx.Keys.Retired() {
		return fault.Invalid("before_rotation",
			"The database is from before the keys were last rotated. If you restored it yourself, run “{0}”. If not, it was changed outside Bursar.", "bursar keys adopt")
	}
	if tx.Zone, err = loadZone(zone); err != nil {
		return err
	}

	if tx.Now.IsZero() {
		tx.Now = tx.db.Clock().Truncate(time.Microsecond) // as the database keeps it
	}
	if err := tx.checkClock(ctx, seen); err != nil {
		return err
	}
	tx.Settings = settings.Settings{}
	if version > 0 {
		if err := tx.takeSettings(ctx, StoredSettings{version, value, sealed}); err != nil {
			return err
		}
	}
	tx.Day = max(tx.Settings.AccountingDay(tx.Now, tx.Zone), tx.ClosedThrough+1)
	return nil
}

var zones sync.Map

// loadZone remembers zones, since time.LoadLocation reads a file each time.
func loadZone(name string) (*time.Location, error) {
	cached, _ := zones.Load(name)
	if zone, ok := cached.(*time.Location); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}
