package billpages

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func businessHeading(title phrase.Text, b bill.Business) ui.Heading {
	return ui.Heading{Title: title, Lead: billview.BusinessName(b), Back: billview.BackTo(b)}
}

func withdrawBusiness(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	business, err := billdb.GetBusiness(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	return page.Form{
		Heading: businessHeading("Ask to withdraw", business),
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).Hint("Only trades that the other side has not answered can be withdrawn.")},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			_, err := billdb.AskToWithdraw(ctx, tx, tx.CallerID(key), business.ID, reason)
			return page.Success(billview.BusinessPath(business.ID), "The withdrawal is sent once a supervisor approves."), err
		},
	}, nil
}

func queryBusiness(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return page.Success(billview.BusinessPath(r.ID("id")), "The exchange will be asked about each open trade."), billdb.QueryNow(ctx, tx, r.ID("id"))
}

func paidHowField(paidHow *string) *ui.Field {
	return ui.TextField("paid_how", "Paid another way", paidHow).Optional().
		Hint("Say how, if it has been paid or the bank debits us by itself. Left empty, a payout is entered from bill proceeds.")
}

func payOwing(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	v, err := businessView(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	business := v.Business
	amount, interest := v.Standing(v.Trades)
	var paidHow string
	return page.Form{
		Heading: businessHeading("Pay it", business),
		Fields:  ui.Fields{paidHowField(&paidHow)},
		Confirm: true, Rehearse: true,
		Summary: func(summary *ui.Summary) error {
			summary.Facts = append(summary.Facts, ui.Stated(business.Counterparty.Facts("Applicant"))...)
			summary.Facts = append(summary.Facts, ui.Money("Amount", amount-interest))
			return nil
		},
		Run: func(key string) (page.Done, error) {
			if paidHow != "" {
				asked, err := billdb.AskPaidOtherwise(ctx, tx, tx.CallerID(key), business.ID, paidHow)
				if err != nil {
					return page.Done{}, err
				}
				return sentForReview(billview.BusinessPath(business.ID), asked), nil
			}
			return page.Success(billview.BusinessPath(business.ID), "Nothing is owing on this business."), billdb.PayOwing(ctx, tx, business.ID)
		},
	}, nil
}
