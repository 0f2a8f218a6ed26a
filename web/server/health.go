package server

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/jobs"
)

const (
	lookEvery   = 5 * time.Second
	lookTimeout = time.Minute
)

// HealthConfig is what a Health looks after.
type HealthConfig struct {
	DB      *db.DB
	Log     *slog.Logger
	DataDir string
	// Server tells this server's alerts from another's.
	Server string
	// Sweeps returns how the server's sweeps have fared.
	Sweeps func() []jobs.SweepStatus
}

// Health is the standing of a server.
type Health struct {
	HealthConfig
	Pulse *db.Pulse

	mu sync.Mutex
	// spells has each kind's present trouble, or its last for as long as staff are to be told of it.
	spells map[monitor.Kind]spell

	// These are for the goroutine that looks.
	able    map[access.InstitutionID]time.Time // since when history could have been checked
	alerted string                             // what the alerts were last made to say
}

type spell struct {
	began, ended time.Time
	told         time.Time // when it first became an alert
}

// NewHealth returns the health of a server, which is good until Run finds otherwise.
func NewHealth(config HealthConfig) *Health {
	return &Health{HealthConfig: config, Pulse: config.DB.NewPulse(), spells: map[monitor.Kind]spell{}, able: map[access.InstitutionID]time.Time{}, alerted: unknown}
}

// Run keeps the standing until ctx ends.
func (h *Health) Run(ctx context.Context) {
	var beating sync.WaitGroup
	defer beating.Wait()
	beating.Go(func() { h.Pulse.Run(ctx, func(err error) { h.set(monitor.DatabaseAway, err) }) })
	for {
		if err := h.Look(ctx); err != nil && ctx.Err() == nil && !h.Has(monitor.DatabaseAway) {
			h.Log.Error("the server's health was not recorded", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
	}
}

// Has reports whether the server has this trouble now.
func (h *Health) Has(kind monitor.Kind) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	spell, known := h.spells[kind]
	return known && spell.ended.IsZero()
}

// set begins a trouble for a cause, or for nil ends it.
func (h *Health) set(kind monitor.Kind, cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last, known := h.spells[kind]
	switch standing := known && last.ended.IsZero(); {
	case cause != nil && !standing:
		h.spells[kind] = spell{began: time.Now()}
		h.Log.Error("the server is not ready", "trouble", kind, "error", cause)
	case cause == nil && standing:
		if last.ended = time.Now(); last.told.IsZero() {
			h.spells[kind] = last
		} else {
			delete(h.spells, kind)
		}
		h.Log.Info("a trouble is over", "trouble", kind)
	}
}
