package torture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const day = 24 * time.Hour

var zone = time.FixedZone("+08", 8*60*60)

// clock runs at the real pace and can jump forward, for the servers, the bank and the callers at once.
// How many seconds it is ahead is the size of a sparse file, which other processes can never see half written.
type clock struct {
	t    *testing.T
	file string

	mu    sync.Mutex
	ahead time.Duration
}

// newClock starts tomorrow morning, so that a run meets only the midnights that it makes.
func newClock(t *testing.T) *clock {
	c := &clock{t: t, file: filepath.Join(t.TempDir(), "ahead")}
	require.NoError(t, os.WriteFile(c.file, nil, 0o600))
	year, month, today := time.Now().In(zone).Date()
	c.jump(time.Until(time.Date(year, month, today+1, 8, 0, 0, 0, zone)).Truncate(time.Second))
	return c
}

func (c *clock) jump(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead += by
	assert.NoError(c.t, os.Truncate(c.file, int64(c.ahead/time.Second)))
}

// mislead sets the servers' clock, and no other, so far ahead of the true time.
func (c *clock) mislead(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	assert.NoError(c.t, os.Truncate(c.file, int64((c.ahead+by)/time.Second)))
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(c.ahead).In(zone)
}

// date is the day that is so many days from today.
func (c *clock) date(days int) string { return c.now().AddDate(0, 0, days).Format(time.DateOnly) }

// clockEdit is the one way in which the program under torture differs from the released one.
var clockEdit = edit{
	file: "web/installation/installation.go",
	old:  "db.Open(ctx, opened.DatabaseURL, keys); err != nil {",
	new:  "openAhead(db.Open(ctx, opened.DatabaseURL, keys)); err != nil {",
}

const clockFile = "web/installation/clock_ahead.go"

func (c *clock) source() string {
	return fmt.Sprintf(`package installation

import (
	"os"
	"time"

	"bursar/db"
)

func openAhead(books *db.DB, err error) (*db.DB, error) {
	if err == nil {
		books.Clock = func() time.Time {
			file, err := os.Stat(os.Getenv(%q))
			if err != nil {
				panic(err)
			}
			return time.Now().Add(time.Duration(file.Size()) * time.Second)
		}
	}
	return books, err
}
`, clockVariable)
}

const clockVariable = "TORTURE_CLOCK"
