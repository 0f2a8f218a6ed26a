package exchangesim

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

const maxBodyBytes = 1 << 20

// Handler serves the protocol under /v1, and under /sim the routes by which a
// person or a test plays the other side.
func (e *Exchange) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/members/{member}/messages", e.serve(e.postMessage))
	mux.Handle("GET /v1/members/{member}/inbox", e.serve(e.getInbox))
	mux.Handle("POST /v1/members/{member}/acks", e.serve(e.postAcks))
	mux.Handle("POST /sim/members/{member}/inbox", e.serve(e.inject))
	mux.Handle("POST /sim/trades/{trade}/{answer}", e.serve(e.answer))
	return mux
}

type route func(w http.ResponseWriter, r *http.Request, body []byte)

func (e *Exchange) serve(handle route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if e.options.Key != "" && r.Header.Get("Authorization") != "Bearer "+e.options.Key {
			http.Error(w, "wrong key", http.StatusUnauthorized)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if err != nil {
			http.Error(w, "the body is over 1 MiB", http.StatusRequestEntityTooLarge)
			return
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		e.playOtherSides()
		handle(w, r, body)
	})
}

func (e *Exchange) postMessage(w http.ResponseWriter, r *http.Request, body []byte) {
	var a Application
	if json.Unmarshal(body, &a) != nil || a.ID == "" || a.Trade == "" || !slices.Contains([]string{"application", "reply", "withdrawal", "query"}, a.Type) {
		http.Error(w, "a message needs an id, a trade and a known type", http.StatusBadRequest)
		return
	}
	e.take(r.PathValue("member"), a)
	w.WriteHeader(http.StatusAccepted)
}

func (e *Exchange) getInbox(w http.ResponseWriter, r *http.Request, _ []byte) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string][]delivery{"deliveries": e.due(r.PathValue("member"))})
}

func (e *Exchange) postAcks(w http.ResponseWriter, r *http.Request, body []byte) {
	var acks struct {
		Receipts []string `json:"receipts"`
	}
	if json.Unmarshal(body, &acks) != nil {
		http.Error(w, "expected receipts", http.StatusBadRequest)
		return
	}
	member := r.PathValue("member")
	e.inboxes[member] = slices.DeleteFunc(e.inboxes[member], func(q queued) bool { return slices.Contains(acks.Receipts, q.Receipt) })
	w.WriteHeader(http.StatusNoContent)
}

func (e *Exchange) inject(w http.ResponseWriter, r *http.Request, body []byte) {
	if !json.Valid(body) {
		http.Error(w, "expected JSON", http.StatusBadRequest)
		return
	}
	e.repeat(r.PathValue("member"), body)
	w.WriteHeader(http.StatusAccepted)
}

func (e *Exchange) answer(w http.ResponseWriter, r *http.Request, _ []byte) {
	t, state := e.trades[r.PathValue("trade")], map[string]string{"sign": "signed", "reject": "rejected"}[r.PathValue("answer")]
	if state == "" || !slices.Contains(e.open, t) {
		http.Error(w, "sign or reject a trade that awaits an answer", http.StatusNotFound)
		return
	}
	e.end(t, state, "")
	w.WriteHeader(http.StatusNoContent)
}
