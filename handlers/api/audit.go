package api

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

const auditTimeout = 5 * time.Second

// audit records a refusal that may mean misuse. The record holds nothing that the
// sender chose, and tally keeps the records few.
func (s *server) audit(r *http.Request, route route, sender access.Client, refusal *fault.Error) {
	suspect := refusal.Kind == fault.KindUnauthenticated || refusal.Kind == fault.KindForbidden ||
		refusal.Code == codeRateLimited || refusal.Code == fault.ErrKeyReused.Code
	if !suspect {
		return
	}
	count, due := s.refusals.add(cause{sender.ID, refusal.Code}, s.books.Clock())
	if !due {
		return
	}
	actor := sender.Actor()
	if refusal.Kind == fault.KindUnauthenticated {
		actor = access.System(sender.Institution) // anyone can send a client's id
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	message := phrase.Say("API request {0} from {1} refused ({2} like it in this hour): {3}", route.method+" "+route.path, address, count, refusal.Message)

	// Hanging up must not keep a sender out of the trail.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), auditTimeout)
	defer cancel()
	err := s.books.Write(ctx, actor, func(tx *db.Tx) error {
		tx.Audit(admindb.AboutClient(sender.ID), "api.refused", message)
		return nil
	})
	if err != nil {
		s.log.Error("a refusal was not audited", "error", err)
	}
}

// cause is what makes refusals alike. All unknown clients have the id "".
type cause struct{ client, code string }

// tally counts each hour's refusals. The 1st, 10th, 100th and so on of a cause are
// due for the trail, which so shows the size of a flood without being flooded.
type tally struct {
	mu     sync.Mutex
	hour   time.Time
	counts map[cause]int
}

func (t *tally) add(of cause, now time.Time) (count int, due bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if hour := now.Truncate(time.Hour); hour.After(t.hour) {
		t.hour, t.counts = hour, map[cause]int{}
	}
	t.counts[of]++
	rest := t.counts[of]
	for rest%10 == 0 {
		rest /= 10
	}
	return t.counts[of], rest == 1
}
