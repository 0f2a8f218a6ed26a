package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// billsUsed pairs businesses with their bills: those applied for, the one issued, or the one in the request that is answered.
const billsUsed = `(
	select l.business_id, b.number from bill_lines l join bill_pieces p on p.id = l.piece_id join bills b on b.id = p.bill_id
	union
	select t.business_id, b.number from bill_trades t join bills b on b.id = t.bill_id
	union
	select u.id, r.face->>'number' from bill_businesses u join bill_requests r on r.id = u.request_id
) used`

// Outline says what a business or a request is about.
type Outline struct {
	// No is a business's number.
	No     int64
	Title  phrase.Message
	Amount money.Amount
	// Bills is empty for an issue that has no number yet.
	Bills []bill.Number
}

// Outlines returns, by their subjects, the outlines of those businesses and requests that exist.
func Outlines(ctx context.Context, tx *db.Tx, ids []ref.ID, requested []bill.RequestID) (map[db.Subject]Outline, error) {
	type use struct {
		Business ref.ID
		Number   bill.Number
	}
	uses, err := db.All[use](ctx, tx, `select business_id, number from `+billsUsed+` where business_id = any($1) order by number`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	numbers := map[ref.ID][]bill.Number{}
	for _, u := range uses {
		numbers[u.Business] = append(numbers[u.Business], u.Number)
	}
	found, err := businessesWhere(ctx, tx, `id = any($2)`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	outlines := map[db.Subject]Outline{}
	for _, b := range found {
		outlines[AboutBusiness(b.ID)] = Outline{No: b.No, Title: b.Title(), Amount: b.Amount, Bills: numbers[b.ID]}
	}
	// A broken seal must not hide the audit trail.
	asked, err := requestSeals.AsFound(ctx, tx, selectRequests+` and id = any($2)`, tx.Institution(), requested)
	if err != nil {
		return nil, err
	}
	for _, r := range asked {
		outlines[AboutRequest(r.ID)] = Outline{Title: phrase.Say(r.Kind.Label()), Amount: r.Range.Amount(), Bills: []bill.Number{r.Face.Number}}
	}
	return outlines, nil
}

// SubjectsOfBill returns the subjects of a bill, and of the businesses and requests that concern it.
func SubjectsOfBill(ctx context.Context, tx *db.Tx, number bill.Number) ([]db.Subject, error) {
	ids, err := db.Values[ref.ID](ctx, tx, `
		select id from bill_businesses where institution_id = $1 and id in (select business_id from `+billsUsed+` where number = $2)`, tx.Institution(), number)
	if err != nil {
		return nil, err
	}
	requested, err := db.Values[bill.RequestID](ctx, tx, `select id from bill_requests where institution_id = $1 and face->>'number' = $2`, tx.Institution(), number)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]db.Subject{db.About("bill", number)}, db.Map(ids, AboutBusiness), db.Map(requested, AboutRequest)), nil
}
