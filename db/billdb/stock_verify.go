package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// billsPerStep bounds the memory that Verify takes.
const billsPerStep = 2000

// verifyStock returns what is wrong with the inventory: a broken seal, a balance that does not fit
// its locks, children that do not partition their parent, or a state that its
// history does not lead to.
func verifyStock(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	ids, err := db.Values[int64](ctx, tx, `select id from bills where institution_id = $1 order by id`, tx.Institution())
	if err != nil {
		return nil, err
	}
	faults, err := holderSeals.Verify(ctx, tx, selectHolders, tx.Institution())
	if err != nil {
		return nil, err
	}
	for step := range slices.Chunk(ids, billsPerStep) {
		found, err := piecesWhere(ctx, tx, `p.bill_id = any($2) order by p.id`, step)
		if err != nil {
			return nil, err
		}
		faults = append(faults, verifyFamilies(found)...)
	}
	strayed, err := piecesWhere(ctx, tx, `(p.status, p.circulation, p.risk, p.stock) is distinct from (
		select (status, circulation, risk, stock) from bill_history where piece_id = p.id order by id desc limit 1) order by p.id`)
	if err != nil {
		return nil, err
	}
	for _, piece := range strayed {
		faults = append(faults, phrase.Say("{0}: {1}", piece.Name(), phrase.Say("Its state is not the one that its history ends in.")))
	}
	return faults, nil
}

func verifyFamilies(found []bill.Piece) (faults []phrase.Message) {
	children := map[bill.PieceID][]bill.Range{}
	for _, piece := range found {
		children[piece.Parent] = append(children[piece.Parent], piece.Range)
	}
	for _, piece := range found {
		for _, err := range []error{piece.Check(), piece.CheckChildren(children[piece.ID])} {
			if refusal, ok := fault.As(err); ok {
				faults = append(faults, refusal.Message)
			}
		}
	}
	return faults
}
