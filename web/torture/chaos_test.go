package torture_test

import (
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
)

// maxDays keeps a run within the life of its bills.
const maxDays = 100

// disturb kills a server whenever that is due, and brings the other misfortunes in their turn.
func (w *world) disturb(due <-chan int64, busy *sync.WaitGroup) {
	chaos, nights := w.newCaller(callers), w.newCaller(callers+3)
	var closing sync.WaitGroup
	defer closing.Wait()
	killsADay := max(3, *kills/maxDays+1)
	for kill := range due {
		w.bank.farm.Release()
		w.bank.farm.SetLocked(device, chaos.IntN(6) == 0)
		if kill%killsADay == 0 {
			closing.Wait()
			w.clock.jump(day)
			busy.Add(1)
			closing.Go(func() { // and is killed like any other work
				defer busy.Done()
				nights.closeDay()
			})
			time.Sleep(time.Duration(chaos.IntN(500)) * time.Millisecond)
		}

		victims := chaos.Perm(len(w.servers))[:pick(chaos, 1, 1, 1, 1, 2)]
		for _, victim := range victims {
			w.servers[victim].kill()
			w.tally.count("servers killed")
		}
		switch kill % 8 {
		case 1:
			w.crashDatabase()
		case 4:
			w.stopDatabase()
			w.tally.count("database restarts")
		}
		w.bank.farm.SetDown(chaos.IntN(8) == 0)
		for _, victim := range victims {
			w.start(&w.servers[victim])
		}
		w.bank.farm.SetDown(false)
		busy.Done()
	}
}

// crashDatabase kills one process of the site's private PostgreSQL, which then drops every connection and recovers from its log.
func (w *world) crashDatabase() {
	const checkpointer = `select pid from pg_stat_activity where backend_type = 'checkpointer'`
	var pid int
	if w.patiently("the database", func() bool { pid = value[int](w, checkpointer); return pid > 1 }) {
		assert.NoError(w.t, syscall.Kill(pid, syscall.SIGKILL))
		w.patiently("the database to recover", func() bool { return value[int](w, checkpointer) != pid })
		w.tally.count("database crashes")
	}
}

// stopDatabase ends the whole of it with no checkpoint. Starting it again is up to Bursar.
func (w *world) stopDatabase() {
	first, _, _ := strings.Cut(value[string](w, `select pg_read_file('postmaster.pid')`), "\n")
	if pid, err := strconv.Atoi(first); assert.NoError(w.t, err) && pid > 1 {
		assert.NoError(w.t, syscall.Kill(pid, syscall.SIGQUIT))
	}
}

// closeDay is the morning's routine: yesterday's statement, and two signatures. Work goes on meanwhile.
func (c *caller) closeDay() {
	yesterday := c.clock.date(-1)
	c.importStatement(pool, c.clock.date(-2))
	review, asked := c.submit(c.clerk, "/days/close", form{"through": yesterday})
	if !asked || !c.approve(review) {
		c.verdict.add(closes, "closing %s was refused", yesterday)
		return
	}
	c.model.close(yesterday, value[string](c.world, dayPrint, yesterday))
	c.tally.count("days closed")
}
