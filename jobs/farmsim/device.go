package farmsim

import "slices"

// queue is the line of tasks at a device that works one at a time.
type queue struct {
	waiting    []*task // by priority, and then oldest first
	held, busy bool
}

// Hold stops a device from starting tasks, or lets it go on. From the first call, the device works one task
// at a time, as a real one does. Others work all of theirs at once, so that a stuck task holds up no other.
func (f *Farm) Hold(device string, held bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.queues[device] == nil {
		f.queues[device] = &queue{}
	}
	f.queues[device].held = held
	f.startNext(f.queues[device])
}

// schedule starts a task, or puts it in its device's line.
func (f *Farm) schedule(t *task) {
	q := f.queues[t.device]
	if q == nil {
		f.start(t, func() {})
		return
	}
	at := slices.IndexFunc(q.waiting, func(other *task) bool { return priorities[other.taskType] < priorities[t.taskType] })
	if at < 0 {
		at = len(q.waiting)
	}
	q.waiting = slices.Insert(q.waiting, at, t)
	f.startNext(q)
}

func (f *Farm) startNext(q *queue) {
	if q.held || q.busy || len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0]
	q.waiting, q.busy = q.waiting[1:], true
	f.start(next, func() {
		q.busy = false
		f.startNext(q)
	})
}

// start takes a task to its end, and then calls done.
func (f *Farm) start(t *task, done func()) {
	finish := func() {
		f.run(t)
		done()
	}
	f.later(f.options.Delay/2, func() {
		if t.state != "queued" {
			return // released before it had started
		}
		t.state, t.updated = "running", f.now()
		if t.fault != Stuck {
			f.later(f.options.Delay/2, finish)
		}
	})
	if t.fault == Stuck {
		f.held = append(f.held, func() { f.later(f.options.Delay, finish) })
	}
}
