package server

import (
	"context"
	"maps"
	"time"

	"bursar/db/admindb"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
)

// linger is how long an alert stays for a trouble that was over before it could be raised, or
// whose server has since gone.
const linger = 10 * time.Minute

// unknown is what the alerts say at a start: the server may have left some behind.
const unknown = "?"

// alert writes nothing while all is well.
func (h *Health) alert(ctx context.Context) error {
	spells := h.worthTelling()
	var (
		troubles []monitordb.Trouble
		said     string
	)
	for _, kind := range monitor.Troubles {
		if spell, known := spells[kind]; known {
			trouble := spell.trouble(kind)
			troubles, said = append(troubles, trouble), said+trouble.Message.String()
		}
	}
	if said == "" && h.alerted == "" {
		return nil
	}
	changed := said != h.alerted
	h.alerted = unknown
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
	h.noteTold(spells)
	return nil
}

func (s spell) trouble(kind monitor.Kind) monitordb.Trouble {
	trouble := monitordb.Trouble{Kind: kind, Message: kind.Reason(), Stands: linger}
	if !s.ended.IsZero() {
		trouble.Message = phrase.Say("This is over, after about {0|minute|minutes}: {1}", max(int(s.ended.Sub(s.began).Round(time.Minute).Minutes()), 1), kind.Reason())
		if !s.told.IsZero() {
			trouble.Stands -= time.Since(s.told)
		}
	}
	return trouble
}

func (h *Health) worthTelling() map[monitor.Kind]spell {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.spells, func(_ monitor.Kind, s spell) bool {
		return !s.ended.IsZero() && !s.told.IsZero() && time.Since(s.told) > linger
	})
	return maps.Clone(h.spells)
}

func (h *Health) noteTold(told map[monitor.Kind]spell) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for kind, spell := range told {
		if spell.told.IsZero() && h.spells[kind] == spell {
			spell.told = time.Now()
			h.spells[kind] = spell
		}
	}
}
