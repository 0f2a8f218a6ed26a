package billdb

import (
	"context"
	"maps"
	"time"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/money"
)

// reviewed is what a supervisor approves, kept under the review's seal. Whatever
// sends or pays is held against it.
type reviewed struct {
	particulars
	// Takes is the amount of each bill that an application uses. Its pieces may split meanwhile.
	Takes    map[bill.Number]money.Amount
	Interest money.Amount
}

// particulars are the parts of a business that never change.
type particulars struct {
	Business bill.Business
	Account  string // the holder's bank account
	Asked    asked
}

// asked is the substance of the request that a business answers.
type asked struct {
	Ref      string
	Face     bill.Face
	Range    bill.Range
	Interest money.Amount
}

var errChanged = fault.Conflict("business_changed", "The business is no longer what was put to review.")

func (d deal) particulars() particulars {
	b, r := d.Business, d.request
	b.State, b.Withdrawing, b.ByPortal, b.MadeAt, b.Approver = "", false, false, time.Time{}, ""
	return particulars{Business: b, Account: d.holder.Account, Asked: asked{r.Ref, r.Face, r.Range, r.Interest}}
}

// toReview returns the business as it stands, priced by today's holiday calendar.
func (d deal) toReview(ctx context.Context, tx *db.Tx) (reviewed, error) {
	portions, err := d.portions(ctx, tx)
	now := reviewed{particulars: d.particulars(), Takes: map[bill.Number]money.Amount{}}
	for _, portion := range portions {
		now.Takes[portion.Piece.Face.Number] += portion.Take
		now.Interest += portion.Interest
	}
	return now, err
}

// check refuses a business that has changed since it was put to review.
func (made reviewed) check(now reviewed) error {
	switch {
	case made.particulars != now.particulars || !maps.Equal(made.Takes, now.Takes):
		return errChanged
	case made.Interest != now.Interest:
		return fault.Conflict("stale", "The holiday calendar has changed, and the interest would now be {0}. Reject this request, and have it made again.", now.Interest)
	}
	return nil
}

// checkTrades refuses trades that do not carry exactly what was reviewed.
func (made reviewed) checkTrades(trades []bill.Trade) error {
	var total money.Amount
	takes := map[bill.Number]money.Amount{}
	for _, trade := range trades {
		total += trade.Range.Amount()
		takes[trade.Face.Number] += trade.Range.Amount()
	}
	if total != made.Business.Amount || len(made.Takes) > 0 && !maps.Equal(made.Takes, takes) {
		return errChanged
	}
	return nil
}

// checkApproved refuses to pay for an answer's trade, unless a supervisor approved
// this very payee and amount.
func (d deal) checkApproved(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	made, err := businessReviewKind.Approved(ctx, tx, d.ID)
	if err == nil && (made.particulars != d.particulars() || trade.Range != made.Asked.Range || trade.Interest != made.Asked.Interest) {
		return errChanged
	}
	return err
}
