package prisoner

import (
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// Headroom is what one prisoner may still spend this month.
type Headroom struct {
	Account ledger.Account
	Limit   *money.Amount // nil is none
	Spent   money.Amount
}

// Left is the least of what the limit and the money allow.
func (h Headroom) Left() money.Amount {
	switch {
	case h.Account.Status != ledger.Active || !h.Account.Usable():
		return 0
	case h.Limit == nil:
		return h.Account.Available()
	default:
		return max(0, min(*h.Limit-h.Spent, h.Account.Available()))
	}
}

// IsSale reports whether the transaction is a purchase or a charge.
func IsSale(t ledger.Transaction) bool {
	return t.Kind == ledger.KindPurchase || t.Kind == ledger.KindCharge
}
