package billpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/statementdb"
	"bursar/domain/bill"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func pieceOf(ctx context.Context, tx *db.Tx, r *page.Request) (bill.Piece, error) {
	return billdb.GetPiece(ctx, tx, bill.PieceID(r.Int("id")))
}

func showPiece(ctx context.Context, tx *db.Tx, r *page.Request) (_ templ.Component, err error) {
	v := billview.PieceView{Today: billdb.Today(tx)}
	if v.Piece, err = pieceOf(ctx, tx, r); err != nil {
		return nil, err
	}
	family, err := billdb.PieceFamily(ctx, tx, v.ID)
	if err != nil {
		return nil, err
	}
	link, err := billdb.GetLink(ctx, tx)
	if err != nil {
		return nil, err
	}
	known, err := billdb.FindBill(ctx, tx, v.Face.Number)
	if err != nil {
		return nil, err
	}
	v.Root, v.Portal, v.Flag = bill.Tree(family), link.Portal() || tx.Behind, known.Risk
	if v.Holders, err = billdb.ListHolders(ctx, tx); err != nil {
		return nil, err
	}
	if v.Back, err = billdb.Endorsements(ctx, tx, v.Bill, v.Range); err != nil {
		return nil, err
	}
	if v.Businesses, err = billdb.BusinessesUsing(ctx, tx, v.ID); err != nil {
		return nil, err
	}
	if v.Changes, err = billdb.PieceHistory(ctx, tx, v.Piece); err != nil {
		return nil, err
	}
	collected, err := statementdb.GetReceipts(ctx, tx, billdb.MaturityReceipt(tx, v.Holders.ByID(v.Holder), v.Piece))
	if err != nil {
		return nil, err
	}
	if len(collected) > 0 && v.Side != bill.Payable {
		v.Receipt = ui.Path("/receipts", collected[0].ID)
	}
	return billview.Piece(v), nil
}
