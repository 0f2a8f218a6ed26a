package billpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billbusinessdb"
	"bursar/db/billgatewaydb"
	"bursar/db/billstockdb"
	"bursar/db/receiptdb"
	"bursar/domain/bill"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func pieceOf(ctx context.Context, tx *db.Tx, r *page.Request) (bill.Piece, error) {
	return billstockdb.Get(ctx, tx, bill.PieceID(r.Int("id")))
}

func showPiece(ctx context.Context, tx *db.Tx, r *page.Request) (_ templ.Component, err error) {
	v := billview.PieceView{Today: billstockdb.Today(tx)}
	if v.Piece, err = pieceOf(ctx, tx, r); err != nil {
		return nil, err
	}
	family, err := billstockdb.Family(ctx, tx, v.ID)
	if err != nil {
		return nil, err
	}
	link, err := billgatewaydb.Link(ctx, tx)
	if err != nil {
		return nil, err
	}
	known, err := billstockdb.Find(ctx, tx, v.Face.Number)
	if err != nil {
		return nil, err
	}
	v.Root, v.Portal, v.Flag = bill.Tree(family), link.Portal() || tx.Behind, known.Risk
	if v.Holders, err = billstockdb.ListHolders(ctx, tx); err != nil {
		return nil, err
	}
	if v.Back, err = billstockdb.Back(ctx, tx, v.Bill, v.Range); err != nil {
		return nil, err
	}
	if v.Businesses, err = billbusinessdb.Using(ctx, tx, v.ID); err != nil {
		return nil, err
	}
	if v.Changes, err = billstockdb.History(ctx, tx, v.Piece); err != nil {
		return nil, err
	}
	collected, err := receiptdb.GetEach(ctx, tx, billbusinessdb.MaturityReceipt(tx, v.Holders.ByID(v.Holder), v.Piece))
	if len(collected) > 0 && v.Side != bill.Payable {
		v.Receipt = ui.Path("/receipts", collected[0].ID)
	}
	return billview.Piece(v), err
}
