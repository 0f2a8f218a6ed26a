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
	checkEvery   = 10 * time.Second
	checkTimeout = time.Minute
)

// HealthConfig is what a Health looks after.
type HealthConfig struct {
	DB      *db.DB
	Log     *slog.Logger
	DataDir string
	// Server tells this server's alerts from another's.
	Server string
	// Loops returns how the server's loops have fared.
	Loops func() []jobs.LoopStatus
}

// Health is what is wrong with a server, if anything.
type Health struct {
	HealthConfig
	Pulse *db.Pulse

	mu       sync.Mutex
	troubles monitor.TroubleLog

	// These are for the goroutine that calls Check.
	able    map[access.InstitutionID]time.Time // since when history could have been checked
	alerted string                             // what the alerts were last made to say
}

// NewHealth returns the health of a server, which is good until Run finds otherwise.
func NewHealth(config HealthConfig) *Health {
	return &Health{HealthConfig: config, Pulse: config.DB.NewPulse(), able: map[access.InstitutionID]time.Time{}, alerted: alertsUnknown}
}

// Run keeps the health up to date until ctx ends.
func (h *Health) Run(ctx context.Context) {
	var beating sync.WaitGroup
	defer beating.Wait()
	beating.Go(func() { h.Pulse.Run(ctx, func(err error) { h.set(monitor.DatabaseAway, err) }) })
	for {
		if err := h.Check(ctx); err != nil && ctx.Err() == nil && !h.Has(monitor.DatabaseAway) {
			h.Log.Error("the server's health was not recorded", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
		}
	}
}

// Has reports whether the server has this trouble now.
func (h *Health) Has(kind monitor.Kind) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.troubles.Has(kind)
}

// set begins a trouble for a cause, or for nil ends it.
func (h *Health) set(kind monitor.Kind, cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.troubles.Set(kind, cause != nil, time.Now()) {
		return
	}
	if cause != nil {
		h.Log.Error("the server is not ready", "trouble", kind, "error", cause)
	} else {
		h.Log.Info("a trouble is over", "trouble", kind)
	}
}
