package billdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/format/charset"
)

func faceFields(f *bill.Face) db.Fields {
	return db.Fields{
		db.Into("b.number", &f.Number), db.Into("b.type", &f.Type), db.Into("b.drawer", &f.Drawer), db.Into("b.payee", &f.Payee),
		db.Into("b.acceptor", &f.Acceptor), db.Into("b.issued_on", &f.IssuedOn), db.Into("b.matures_on", &f.MaturesOn),
		db.Into("b.splittable", &f.Splittable), db.Into("b.no_transfer", &f.NoTransfer),
	}
}

var billRow = db.Row[bill.Registered](func(b *bill.Registered) db.Fields {
	return append(faceFields(&b.Face), db.Into("b.id", &b.ID), db.Into("b.risk", &b.Risk), db.Into("b.risk = 'RS00' and b.risk_at is not null", &b.Cleared))
})

func findBills(ctx context.Context, tx *db.Tx, where string, arg any) ([]bill.Registered, error) {
	return db.Collect(ctx, tx, billRow.Scan, `select `+billRow.SQL()+` from bills b where b.institution_id = $1 and `+where, tx.Institution(), arg)
}

// facesByID returns the faces of the bills.
func facesByID(ctx context.Context, tx *db.Tx, ids []bill.ID) (map[bill.ID]bill.Face, error) {
	found, err := findBills(ctx, tx, `b.id = any($2)`, ids)
	if err != nil {
		return nil, err
	}
	faces := map[bill.ID]bill.Face{}
	for _, b := range found {
		faces[b.ID] = b.Face
	}
	return faces, nil
}

// FindBill returns the bill with the number. One that we have never had is returned
// with no ID and no risk.
func FindBill(ctx context.Context, tx *db.Tx, number bill.Number) (bill.Registered, error) {
	found, err := findBills(ctx, tx, `b.number = $2 and not b.struck`, number)
	if err != nil {
		return bill.Registered{}, err
	}
	if len(found) == 0 {
		return bill.Registered{Risk: bill.NoRisk}, nil
	}
	return found[0], nil
}

// registerBill returns the stored bill with the face's number, and stores it if it is
// new. It refuses a face that differs from the stored one.
func registerBill(ctx context.Context, tx *db.Tx, face bill.Face) (bill.Registered, error) {
	bills, err := registerBills(ctx, tx, []bill.Face{face})
	if err != nil {
		return bill.Registered{}, err
	}
	return bills[face.Number], bills[face.Number].Agrees(face)
}

func registerBills(ctx context.Context, tx *db.Tx, faces []bill.Face) (map[bill.Number]bill.Registered, error) {
	table := db.Table[bill.Face]{Name: "bills", Columns: []db.Column[bill.Face]{
		db.Int("institution_id", func(*bill.Face) int64 { return int64(tx.Institution()) }),
		db.Text("number", func(f *bill.Face) bill.Number { return f.Number }),
		db.Text("type", func(f *bill.Face) bill.Type { return f.Type }),
		db.Text("drawer", func(f *bill.Face) string { return f.Drawer }),
		db.Text("payee", func(f *bill.Face) string { return f.Payee }),
		db.Text("acceptor", func(f *bill.Face) string { return f.Acceptor }),
		db.Text("acceptor_key", func(f *bill.Face) string { return charset.Fold(f.Acceptor) }),
		db.Day("issued_on", func(f *bill.Face) calendar.Day { return f.IssuedOn }),
		db.Day("matures_on", func(f *bill.Face) calendar.Day { return f.MaturesOn }),
		db.Bool("splittable", func(f *bill.Face) bool { return f.Splittable }),
		db.Bool("no_transfer", func(f *bill.Face) bool { return f.NoTransfer }),
	}}
	var batch pgx.Batch
	table.QueueInsert(&batch, faces, "on conflict do nothing")
	// Only a review clears a flag, so a bill that was removed comes back with the one that it had.
	batch.Queue(`
		update bills b set risk = was.risk, risk_at = was.risk_at
		from (select distinct on (number) number, risk, risk_at from bills where institution_id = $1 and struck order by number, id desc) was
		where b.institution_id = $1 and b.number = was.number and b.number = any($2) and not b.struck and b.risk_at is null`,
		tx.Institution(), numbersOf(faces))
	if err := tx.Send(ctx, &batch); err != nil {
		return nil, err
	}
	return billsByNumber(ctx, tx, faces)
}

func numbersOf(faces []bill.Face) []string {
	return db.Map(faces, func(f bill.Face) string { return string(f.Number) })
}

// billsByNumber returns the stored bills that have the faces' numbers.
func billsByNumber(ctx context.Context, tx *db.Tx, faces []bill.Face) (map[bill.Number]bill.Registered, error) {
	found, err := findBills(ctx, tx, `b.number = any($2) and not b.struck`, numbersOf(faces))
	if err != nil {
		return nil, err
	}
	bills := make(map[bill.Number]bill.Registered, len(found))
	for _, b := range found {
		bills[b.Number] = b
	}
	return bills, nil
}

// addEndorsements writes entries on the back of a range.
func addEndorsements(ctx context.Context, tx *db.Tx, id bill.ID, units bill.Range, entries ...bill.Endorsement) error {
	var batch pgx.Batch
	for _, e := range entries {
		batch.Queue(`
			insert into bill_endorsements (bill_id, range_start, range_end, kind, from_name, to_name, signed_on, no_transfer)
			values ($1, $2, $3, $4, $5, $6, $7, $8)`, id, units.Start, units.End, e.Kind, e.From, e.To, e.On, e.NoTransfer)
	}
	return tx.Send(ctx, &batch)
}

// Endorsements returns the entries on the back of a range, oldest first. They include
// those of every piece that it was cut from.
func Endorsements(ctx context.Context, tx *db.Tx, id bill.ID, units bill.Range) ([]bill.Endorsement, error) {
	return db.All[bill.Endorsement](ctx, tx, `
		select kind, from_name, to_name, signed_on, no_transfer from bill_endorsements
		where bill_id = $1 and range_start <= $2 and range_end >= $3 order by signed_on, id`, id, units.Start, units.End)
}
