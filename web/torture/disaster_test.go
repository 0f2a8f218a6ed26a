package torture_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db/pgserver"
)

// disaster befalls the site while the other callers wait, and ends when its staff have put things right.
type disaster struct {
	name   string
	strike func(*caller)
}

var disasters = []disaster{
	{"lagging standby", func(c *caller) { c.loseWork(c.takeStandby) }},
	{"clock a year ahead", (*caller).leapAYear},
	{"older backup", func(c *caller) { c.loseWork(c.takeBackup) }},
	{"plain dump", func(c *caller) { c.loseWork(c.takeDump) }},
}

// operationsADisaster gives a run of 20,000 operations one of each.
const operationsADisaster = 5000

// disastersDue returns those of the run, in their order. The seed says which comes first.
// A plant needs none but the one that it names.
func disastersDue(bug plant) (due []disaster) {
	if bug.disaster != "" {
		return slices.DeleteFunc(slices.Clone(disasters), func(d disaster) bool { return d.name != bug.disaster })
	}
	count := *disasterCount
	if count < 0 && bug.name == "" {
		count = min(max(1, *operations/operationsADisaster), 2*int64(len(disasters)))
	}
	for i := range uint64(max(0, count)) {
		due = append(due, disasters[(*seed-1+i)%uint64(len(disasters))])
	}
	return due
}

func (w *world) suffer(d disaster) {
	began := time.Now()
	d.strike(w.newRescuer())
	w.tally.count("disasters: " + d.name)
	w.t.Logf("%s, put right in %s%s", d.name, time.Since(began).Round(time.Second), w.verdict)
}

// newRescuer is a caller for one disaster. Their numbers count down, so that they meet no other's.
func (w *world) newRescuer() *caller {
	w.rescuers++
	return w.newCaller(100 - w.rescuers)
}

// otherInstitution is a caller with the staff of the one to which prisoners are transferred.
func (w *world) otherInstitution() *caller {
	other := w.newRescuer()
	other.clerk, other.supervisor = w.bulk.clerk, w.bulk.supervisor
	return other
}

func (w *world) inData(names ...string) string {
	return filepath.Join(w.site.Env["BURSAR_DATA"], filepath.Join(names...))
}

func (w *world) databaseURL() string { return w.site.DB.Pool.Config().ConnString() }

// takeBackup returns what restores the backup, by turns beside the rest of the data directory and with only the keys from the safe.
func (c *caller) takeBackup() (putBack func()) {
	backup, keys := filepath.Join(c.t.TempDir(), "night.backup"), filepath.Join(c.t.TempDir(), "keys.json")
	c.run(c.program.command("backup", backup))
	c.run(exec.Command("cp", c.inData("keys.json"), keys))
	return func() {
		wholeMachine := *seed%2 == 1
		if wholeMachine {
			c.erase("keys.json", "sent", "checkpoints")
		}
		restore := c.program.command("restore", backup, "--keys", keys)
		output, err := restore.Output()
		// Checkpoints that are newer than the backup are a fault, as they should be.
		if err != nil && (wholeMachine || !bytes.Contains(output, []byte("checkpoint"))) {
			c.verdict.add(recovers, "restore: %v: %.600s", err, output)
		}
	}
}

// takeDump returns what puts back a plain pg_dump beside a data directory of the same age, so that no file tells of the loss.
func (c *caller) takeDump() (putBack func()) {
	copied := c.t.TempDir()
	script := filepath.Join(copied, "night.sql")
	c.run(exec.Command("cp", "-a", c.inData("sent"), c.inData("checkpoints"), copied))
	c.runClient("pg_dump", "--no-owner", "--file", script)
	return func() {
		c.erase("sent", "checkpoints")
		c.run(exec.Command("cp", "-a", filepath.Join(copied, "sent"), filepath.Join(copied, "checkpoints"), c.inData()))
		c.startDatabase()
		c.runClient("psql", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file", script)
	}
}

// takeStandby returns what promotes a standby that has heard nothing since it was made.
func (c *caller) takeStandby() (putBack func()) {
	standby := filepath.Join(c.t.TempDir(), "standby")
	c.runClient("pg_basebackup", "--pgdata", standby, "--checkpoint=fast", "--no-sync", "--no-manifest")
	require.NoError(c.t, os.WriteFile(filepath.Join(standby, "standby.signal"), nil, 0o600))
	return func() {
		require.NoError(c.t, os.Rename(standby, c.inData("postgres", "data")))
		c.startDatabase()
		require.True(c.t, value[bool](c.world, `select pg_promote()`))
	}
}

// loseDatabase ends the servers and PostgreSQL at a stroke, and leaves nothing of its files.
func (w *world) loseDatabase() {
	w.killServers()
	w.stopDatabase()
	w.patiently("the database to end", func() bool {
		_, err := os.Stat(w.inData("postgres", "data", "postmaster.pid"))
		return errors.Is(err, fs.ErrNotExist)
	})
	w.erase(filepath.Join("postgres", "data"))
}

// startDatabase starts whatever is in the lost one's place, or else an empty one. The test's own connection keeps it running.
func (w *world) startDatabase() {
	started, err := pgserver.Open(w.t.Context(), w.inData("postgres"), pgserver.Options{})
	require.NoError(w.t, err)
	require.NoError(w.t, started.Close())
}

func (w *world) killServers() {
	for i := range w.servers {
		w.servers[i].kill()
	}
}

func (w *world) startServers() {
	for i := range w.servers {
		w.start(&w.servers[i])
	}
}

func (w *world) erase(names ...string) {
	for _, name := range names {
		require.NoError(w.t, os.RemoveAll(w.inData(name)))
	}
}

func (w *world) run(cmd *exec.Cmd) {
	cmd.Stderr = nil
	printed, err := cmd.CombinedOutput()
	require.NoError(w.t, err, "%s: %s", cmd, printed)
}

func (w *world) runClient(program string, args ...string) {
	cmd, err := pgserver.Client(w.t.Context(), program, w.databaseURL(), args...)
	require.NoError(w.t, err)
	w.run(cmd)
}

// leapAYear starts the servers with their clock a year ahead, until someone corrects it. A freeze that would have
// lapsed by then must stand, and nothing may be posted on the wrong date.
func (c *caller) leapAYear() {
	frozen := &purse{number: c.admitAs("47" + c.unique()), personal: 3000, frozen: 7000}
	c.cash(frozen.number, frozen.personal+frozen.frozen)
	c.must("/accounts/"+frozen.number+"/freeze", form{
		"amount": yuan(frozen.frozen), "reason": "investigation", "reference": c.unique(), "take": "0", "expires_on": c.clock.date(170),
	})
	c.model.locked(func() { c.model.purses = append(c.model.purses, frozen) })
	c.payout()

	c.clock.mislead(365 * day)
	c.killServers()
	restarted := value[time.Time](c.world, `select now()`)
	c.startServers()
	c.patiently("the turn of the holds that have lapsed", func() bool {
		return value[bool](c.world, `
			select exists (select from river_job where args->>'schedule' = 'lapsed_holds' and attempted_at > $1 and state <> 'running')`, restarted)
	})
	if _, taken := c.try(c.clerk, "/cash/new", form{"account": frozen.number, "amount": "1.00", "payer": "示例家属"}); taken {
		c.verdict.add(recovers, "cash was taken with the clock a year ahead")
	}
	if _, confirmed := c.try(c.supervisor, "/clock", form{"today": c.clock.date(0)}); confirmed {
		c.verdict.add(recovers, "the true date confirmed a clock that is a year ahead")
	}
	c.clock.mislead(0)

	if !c.buy(frozen.number, frozen.personal, false) {
		c.verdict.add(recovers, "a purchase was refused after the clock had been corrected")
	}
	frozen.personal = 0
	c.finish()
	if late := value[int](c.world, `select count(*) from entries where day > $1::text::date`, c.clock.date(0)); late > 0 {
		c.verdict.add(recovers, "%d entries are on a day that has not come", late)
	}
}

// try submits a form that ought to be refused, if only for the time being, and so does not insist.
func (c *caller) try(as *staff, route string, typed form) (location string, accepted bool) {
	typed = form{"_key": c.unique(), "_step": "confirm"}.with(typed)
	as.read("/")
	for range 4 {
		address, _ := c.anyServer()
		if shown := as.visit(address, route, typed); shown.status != 0 {
			return shown.location, shown.location != ""
		}
	}
	return "", false
}
