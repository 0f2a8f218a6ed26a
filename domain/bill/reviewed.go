package bill

import (
	"maps"
	"time"

	"bursar/domain/fault"
	"bursar/domain/money"
)

// Reviewed is what a supervisor approves, kept under the review's seal. Whatever sends or pays is
// checked against it. Its JSON is stored.
type Reviewed struct {
	Particulars
	// Takes is the amount of each bill that an application uses. Its pieces may split meanwhile.
	Takes    map[Number]money.Amount
	Interest money.Amount
}

// Particulars are the parts of a business that never change.
type Particulars struct {
	Business Business
	Account  string // the holder's bank account
	Asked    Asked
}

// Asked is the substance of the request that a business answers.
type Asked struct {
	Ref      string
	Face     Face
	Range    Range
	Interest money.Amount
}

// ErrBusinessChanged refuses to act on an approval of something else.
var ErrBusinessChanged = fault.Conflict("business_changed", "The business is no longer what was put to review.")

// Particulars returns those of the business, which is the holder's and may answer a request.
func (b Business) Particulars(holder Holder, answered Request) Particulars {
	b.State, b.Withdrawing, b.ByPortal, b.MadeAt, b.Approver = "", false, false, time.Time{}, ""
	return Particulars{Business: b, Account: holder.Account, Asked: Asked{answered.Ref, answered.Face, answered.Range, answered.Interest}}
}

// With returns what is reviewed of a business that uses the portions.
func (p Particulars) With(portions []Portion) Reviewed {
	r := Reviewed{Particulars: p, Takes: map[Number]money.Amount{}}
	for _, portion := range portions {
		r.Takes[portion.Piece.Face.Number] += portion.Take
		r.Interest += portion.Interest
	}
	return r
}

// Check refuses a business that has changed since it was put to review.
func (r Reviewed) Check(now Reviewed) error {
	switch {
	case r.Particulars != now.Particulars || !maps.Equal(r.Takes, now.Takes):
		return ErrBusinessChanged
	case r.Interest != now.Interest:
		return fault.Conflict("stale", "The holiday calendar has changed, and the interest would now be {0}. Reject this request, and have it made again.", now.Interest)
	}
	return nil
}

// CheckTrades refuses trades that do not carry exactly what was reviewed.
func (r Reviewed) CheckTrades(trades []Trade) error {
	var total money.Amount
	takes := map[Number]money.Amount{}
	for _, trade := range trades {
		total += trade.Range.Amount()
		takes[trade.Face.Number] += trade.Range.Amount()
	}
	if total != r.Business.Amount || len(r.Takes) > 0 && !maps.Equal(r.Takes, takes) {
		return ErrBusinessChanged
	}
	return nil
}

// CheckPayment refuses to pay for an answer's trade, unless this very payee and amount were reviewed.
func (r Reviewed) CheckPayment(now Particulars, trade Trade) error {
	if r.Particulars != now || trade.Range != r.Asked.Range || trade.Interest != r.Asked.Interest {
		return ErrBusinessChanged
	}
	return nil
}
