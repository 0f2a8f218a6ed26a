package billpages

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func recordRequest(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	holders, err := billdb.ListHolders(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	var (
		said                   = bill.Message{Type: bill.TypeRequest, Kind: bill.Endorse}
		holderCode, typedRange string
		askable                = slices.DeleteFunc(slices.Clone(bill.Flows), func(flow bill.Flow) bool { return flow.Other == "" })
	)
	fields := slices.Concat(
		ui.Fields{holderField(holders, &holderCode), ui.SelectField("kind", "Kind of business", &said.Kind, kindOptions(askable))},
		partyFields("Applicant", &said.From),
		ui.Fields{
			ui.TextField("ref", "Applicant’s reference", &said.Trade).Optional(),
			ui.CodeField("number", "Bill number", &said.Bill.Number),
			ui.TextField("range", "Range", &typedRange).Hint("Like 101-100100, or 0 for a bill that cannot be split.").Check(func() (err error) {
				said.Range, err = bill.ParseRange(typedRange)
				return err
			}),
			ui.MoneyField("amount", "Amount", &said.Amount),
		},
		faceFields(&said.Bill),
		ui.Fields{ui.CheckField("no_transfer", "Not transferable", &said.Bill.NoTransfer)},
		discountFields(&said.Terms, true),
		ui.Fields{ui.MoneyField("interest", "Discount interest", &said.Interest).Optional()},
	)
	return page.Form{
		Heading: ui.Heading{Title: "Record a request", Lead: phrase.Say("Copy a request that is waiting for us at the bank’s portal."), Back: billview.ToInbox},
		Fields:  fields, Confirm: true, Rehearse: true, Submit: "Record it",
		Run: func(key string) (page.Done, error) {
			id := tx.CallerID(key)
			holder, _ := holders.ByCode(holderCode)
			said.To, said.Trade = holder.Party, cmp.Or(said.Trade, "portal-"+id.Short())
			if err := billdb.RecordPortalOutcome(ctx, tx, id, said); err != nil {
				return page.Done{}, err
			}
			request, err := billdb.RequestByRef(ctx, tx, said.Trade)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(billview.RequestPath(request.ID), "Recorded: {0}.", said.Type), nil
		},
	}, nil
}
