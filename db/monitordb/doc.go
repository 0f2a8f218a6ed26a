// Package monitordb measures an institution's work, and keeps its alerts and the standing of its backups.
// It reads what is open and what is recent, and never all of history.
package monitordb
