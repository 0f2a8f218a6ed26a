package server

import (
	"context"
	"time"

	"bursar/db/admindb"
	"bursar/db/monitordb"
	"bursar/domain/access"
)

// alertsUnknown is what the alerts say at a start: the server may have left some behind.
const alertsUnknown = "?"

// alert writes nothing while all is well.
func (h *Health) alert(ctx context.Context) error {
	h.mu.Lock()
	troubles := h.troubles.ToAlert(time.Now())
	h.mu.Unlock()
	var said string
	for _, trouble := range troubles {
		said += trouble.Message.String()
	}
	if said == "" && h.alerted == "" {
		return nil
	}
	changed := said != h.alerted
	h.alerted = alertsUnknown
	if err := monitordb.ReportTroubles(ctx, h.DB, h.Server, troubles); err != nil {
		return err
	}
	if changed {
		err := admindb.EachInstitution(ctx, h.DB, func(one admindb.Institution) error { return monitordb.Watch(ctx, h.DB, access.System(one.ID)) })
		if err != nil {
			return err
		}
	}
	h.alerted = said
	h.mu.Lock()
	defer h.mu.Unlock()
	h.troubles.NoteAlerted(troubles, time.Now())
	return nil
}
