package billdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// proceedsAccount is the house account through which a holder's bills are paid.
func proceedsAccount(ctx context.Context, tx *db.Tx, holder bill.Holder) (ledger.AccountID, error) {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, holder.Account)
	if err != nil {
		return 0, err
	}
	return ledgerdb.House(ctx, tx, bank.ID, ledger.BillProceeds)
}

func expectProceeds(ctx context.Context, tx *db.Tx, holder bill.Holder, terms ledger.ReceiptTerms) (err error) {
	if terms.Account, err = proceedsAccount(ctx, tx, holder); err != nil {
		return err
	}
	days, err := Calendar(ctx, tx)
	if err != nil {
		return err
	}
	terms.DueOn = days.Roll(max(terms.DueOn, Today(tx)))
	_, err = statementdb.ExpectReceipt(ctx, tx, terms)
	return err
}

// startPayment starts the money that a signature sets moving: a receipt to expect if we
// applied, a payout if we signed.
func (d deal) startPayment(ctx context.Context, tx *db.Tx, trade bill.Trade) (bill.Trade, error) {
	other, ours := d.holders.Named(d.Counterparty)
	if trade.State != bill.Signed || !d.Kind.Flow().Paid || ours && other.Account == d.holder.Account {
		return trade, nil // two holders at one bank account share its house account
	}
	if d.IsAnswer() {
		return d.pay(ctx, tx, trade)
	}
	trade.Receipt = tx.DerivedID("bill receipt", trade.ID.String())
	return trade, expectProceeds(ctx, tx, d.holder, ledger.ReceiptTerms{
		ID: trade.Receipt, Amount: trade.Proceeds(), Payer: d.Counterparty.Name, PayerAccount: d.Counterparty.Account,
		Reference: string(trade.Face.Number), Memo: d.Terms.Memo, DueOn: d.Terms.DiscountOn,
	})
}

// pay marks the trade as owing if its payout is refused. The signature stands at
// the exchange whether or not we can pay.
func (d deal) pay(ctx context.Context, tx *db.Tx, trade bill.Trade) (bill.Trade, error) {
	paid := trade
	err := tx.Try(ctx, func(tx *db.Tx) (err error) {
		paid, err = d.payBy(ctx, tx, trade, d.PaidHow)
		return err
	})
	if refusal, ok := fault.As(err); ok {
		trade.Owing = true
		tx.Audit(AboutBusiness(d.ID), "bill_trade.owing", phrase.Say("No payout could be made: {0}", refusal.Message))
		return trade, nil
	}
	return paid, err
}

// payBy enters the trade's payout, or with paidHow records why it needs none. The
// payout always awaits a supervisor, since the bank may have debited us by itself.
func (d deal) payBy(ctx context.Context, tx *db.Tx, trade bill.Trade, paidHow string) (bill.Trade, error) {
	approved, err := businessReviewKind.Approved(ctx, tx, d.ID)
	if err != nil {
		return trade, err
	}
	if err := approved.CheckPayment(d.particulars(), trade); err != nil {
		return trade, err
	}
	trade.Owing = false
	if paidHow != "" {
		trade.Payout = ref.ID{}
		tx.Audit(AboutBusiness(d.ID), "bill_trade.paid_otherwise", phrase.Say("Recorded as paid another way: {0}", paidHow))
		return trade, nil
	}
	from, err := proceedsAccount(ctx, tx, d.holder)
	if err != nil {
		return trade, err
	}
	// Each follows from the one that failed before it, so a restore repeats the same ids.
	trade.Payout = tx.DerivedID("bill payout", trade.ID.String(), trade.Payout.String())
	_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
		ID: trade.Payout, Account: from, Amount: trade.Proceeds(), AlwaysReview: true,
		Payee:   payout.Payee{Bank: d.Counterparty.Bank, Account: d.Counterparty.Account, Name: d.Counterparty.Name},
		Details: ledger.Details{Reference: string(trade.Face.Number), Memo: string(trade.Face.Number)},
	})
	if err != nil {
		return bill.Trade{}, err
	}
	tx.Audit(AboutBusiness(d.ID), "bill_trade.payout", phrase.Say("A payout of {0} was entered.", trade.Proceeds()))
	return trade, nil
}

// MaturityReceipt is the id that the receipt has, if the exchange collects the piece at maturity.
func MaturityReceipt(tx *db.Tx, holder bill.Holder, piece bill.Piece) ref.ID {
	return tx.DerivedID("bill maturity", holder.Code, string(piece.Face.Number), piece.Range.String())
}
