package farmsim

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"bursar/domain/money"
)

type (
	scriptRequest struct {
		Faults []Fault `json:"faults"`
	}
	returnRequest struct {
		Key string       `json:"key"`
		Fee money.Amount `json:"fee"`
	}
	lockRequest struct {
		Device string `json:"device"`
		Locked bool   `json:"locked"`
	}
	holdRequest struct {
		Device string `json:"device"`
		Held   bool   `json:"held"`
	}
	outageRequest struct {
		Down bool `json:"down"`
	}
)

func (f *Farm) mountControls() {
	// The controls have no login, so no page of another site may post to them.
	guard := http.NewCrossOriginProtection()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /{$}":                         f.showPage,
		"POST /{$}":                        f.postPage,
		"GET /control/ledger":              f.getLedger,
		"GET /control/statements/{number}": f.getStatement,
		"POST /control/faults":             control(func(r scriptRequest) error { return f.scriptChecked(r.Faults) }),
		"POST /control/accounts":           control(func(r Account) error { f.Open(r); return nil }),
		"POST /control/movements":          control(func(r Movement) error { _, err := f.Book(r); return err }),
		"POST /control/returns":            control(func(r returnRequest) error { _, err := f.Return(r.Key, r.Fee); return err }),
		"POST /control/misreads":           control(func(r Account) error { return f.Misread(r.Number, r.Balance) }),
		"POST /control/locks":              control(func(r lockRequest) error { f.SetLocked(r.Device, r.Locked); return nil }),
		"POST /control/holds":              control(func(r holdRequest) error { f.Hold(r.Device, r.Held); return nil }),
		"POST /control/outage":             control(func(r outageRequest) error { f.SetDown(r.Down); return nil }),
		"POST /control/release":            control(func(struct{}) error { f.Release(); return nil }),
	} {
		f.routes.Handle(pattern, guard.Handler(http.MaxBytesHandler(handler, maxRequestBytes)))
	}
}

func control[Request any](act func(Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&request)
		if err == nil {
			err = act(request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func (f *Farm) scriptChecked(faults []Fault) error {
	for _, fault := range faults {
		if !slices.Contains(allFaults, fault) {
			return fmt.Errorf("%q is not one of the faults %v", fault, allFaults)
		}
	}
	f.Script(faults...)
	return nil
}

func (f *Farm) getLedger(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(object{"accounts": f.Accounts(), "movements": f.Ledger()}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (f *Farm) getStatement(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="statement.csv"`)
	if err := f.WriteStatement(w, r.PathValue("number")); err != nil {
		w.Header().Del("Content-Disposition")
		http.Error(w, err.Error(), http.StatusNotFound)
	}
}
