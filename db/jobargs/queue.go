// Package jobargs has the arguments of every job, so that a use case can enqueue one without importing
// its worker. They are only ids. A job that belongs to an institution names it as "institution", by which
// the dashboard shows it to that one alone.
package jobargs

// The queues beside River's default.
const (
	// CallQueue keeps calls that may hang away from all other work. It is polled often, for jobs that keep time.
	CallQueue = "calls"
	// StatementQueue works one file at a time, which bounds a server's memory.
	StatementQueue = "statements"
	// ScheduleQueue has a worker for each schedule, so that none waits for other work.
	ScheduleQueue = "schedules"
)
