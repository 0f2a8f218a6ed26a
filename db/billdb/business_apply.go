package billdb

import (
	"cmp"
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

// Apply locks the pieces that an application names, all or none, and puts the
// business to a supervisor. The caller makes it happen once for a key.
func Apply(ctx context.Context, tx *db.Tx, id ref.ID, application bill.Application) (bill.Business, error) {
	if err := lockStock(ctx, tx); err != nil {
		return bill.Business{}, err
	}
	holder, err := HolderByCode(ctx, tx, application.Holder)
	if err != nil {
		return bill.Business{}, err
	}
	if application.Kind == bill.Release {
		if application.Counterparty, err = pledgee(ctx, tx, application); err != nil {
			return bill.Business{}, err
		}
	}
	business, err := application.Open(id, holder, Today(tx))
	if err != nil {
		return business, err
	}
	pieces, err := piecesOfLines(ctx, tx, application.Lines)
	if err != nil {
		return business, err
	}
	for i, line := range application.Lines {
		free := pieces[i]
		err := onSomeDay(ctx, tx, func(day calendar.Day) (err error) {
			pieces[i], err = business.Take(free, line.Amount, day)
			return err
		})
		if err != nil {
			return business, err
		}
	}

	portions, err := Portions(ctx, tx, application.Lines, application.Terms)
	if err != nil {
		return business, err
	}
	if err := application.Terms.CheckInterest(portions); err != nil {
		return business, err
	}
	if err := insertBusiness(ctx, tx, &business, application.Lines); err != nil {
		return business, err
	}
	if err := tx.Settings.Rules.Apply(caseOf(tx, business, holder)); err != nil {
		return business, err
	}
	if err := saveLocks(ctx, tx, pieces...); err != nil {
		return business, err
	}
	return business, putToReview(ctx, tx, business.ID)
}

// pledgee returns the other side of a release, as the backs of its bills name it.
func pledgee(ctx context.Context, tx *db.Tx, application bill.Application) (bill.Party, error) {
	party := application.Counterparty
	pieces, err := piecesOfLines(ctx, tx, application.Lines)
	if err != nil {
		return party, err
	}
	for _, piece := range pieces {
		back, err := Endorsements(ctx, tx, piece.Bill, piece.Range)
		if err != nil {
			return party, err
		}
		named := bill.Pledgee(back)
		if party.Name = cmp.Or(party.Name, named); named != "" && !bill.SameName(named, party.Name) {
			return party, fault.Invalid("invalid_counterparty", "This must go to {0}, whom the bill names.", named).At(piece.Name()).On("counterparty.name")
		}
	}
	return party, nil
}
