package db

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"bursar/domain/calendar"
	"bursar/domain/ref"
)

// IDField is a quick Scan target for a uuid that may be NULL. An ID is a target too,
// but is read by way of text, which tells where rows come by the thousand.
func IDField(id *ref.ID) pgtype.UUIDScanner { return (*idField)(id) }

type idField ref.ID

func (f *idField) ScanUUID(value pgtype.UUID) error {
	*f = value.Bytes
	return nil
}

// DayField is to a date what IDField is to a uuid.
func DayField(day *calendar.Day) pgtype.DateScanner { return (*dayField)(day) }

type dayField calendar.Day

func (f *dayField) ScanDate(value pgtype.Date) error {
	if *f = 0; value.Valid {
		*f = dayField(calendar.Of(value.Time, time.UTC))
	}
	return nil
}
