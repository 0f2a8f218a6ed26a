package db

import (
	"context"
	"errors"
	"sync"
	"time"
	_ "time/tzdata" // the installation's zone must load on a machine without zone files

	"github.com/jackc/pgx/v5"

	"bursar/domain/calendar"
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

// conditions are what a transaction works under.
type conditions struct {
	currency, zone string
	sealingKeys    int
	clockSeen      *time.Time
	closedThrough  calendar.Day
	behind         bool
	settings       StoredSettings
}

var conditionsRow Row[conditions] = func(c *conditions) Fields {
	return Fields{
		Into("n.currency", &c.currency), Into("n.time_zone", &c.zone), Into("n.sealing_keys", &c.sealingKeys),
		Into("n.clock_seen", &c.clockSeen), Into("i.closed_through", &c.closedThrough), Into("i.behind_since is not null", &c.behind),
		Into("coalesce(s.version, 0)", &c.settings.Version), Into("coalesce(s.value, '')", &c.settings.Value), Into("s.seal", &c.settings.Seal),
	}
}

var selectConditions = `
	select ` + conditionsRow.SQL() + ` from installation n
	left join institutions i on i.id = $1
	left join (select * from settings where institution_id = $1 order by version desc limit 1) s on true`

// enter locks the open day and then reads what the transaction works under.
func (tx *Tx) enter(ctx context.Context, lock dayLock) error {
	var batch pgx.Batch
	tx.lock = lock
	if lock != leaveDay {
		batch.Queue(string(lock), lockOpenDay, tx.Institution())
	}
	found := conditions{zone: "UTC"}
	batch.Queue(selectConditions, tx.Institution()).QueryRow(func(row pgx.Row) error {
		err := conditionsRow(&found).Scan(row)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil // the installation is being set up
		}
		return err
	})
	err := tx.Send(ctx, &batch)
	if err != nil {
		return err
	}
	tx.Currency, tx.ClosedThrough, tx.Behind = found.currency, found.closedThrough, found.behind
	if lock != leaveDay && found.sealingKeys > tx.Keys.SealingKeys() {
		return fault.Unavailable("keys_rotated", "The keys have been rotated. Start this server again with the new key file.")
	}
	if found.sealingKeys > 0 && found.sealingKeys <= tx.Keys.Retired() {
		return fault.Invalid("before_rotation",
			"The database is from before the keys were last rotated. If you restored it yourself, run “{0}”. If not, it was changed outside Bursar.", "bursar keys adopt")
	}
	if tx.Zone, err = loadZone(found.zone); err != nil {
		return err
	}

	if tx.Now.IsZero() {
		tx.Now = tx.db.Clock().Truncate(time.Microsecond) // as the database keeps it
	}
	if err := tx.checkClock(ctx, found.clockSeen); err != nil {
		return err
	}
	tx.Settings = settings.Settings{}
	if found.settings.Version > 0 {
		if err := tx.takeSettings(ctx, found.settings); err != nil {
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
