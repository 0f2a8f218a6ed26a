package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/reviewdb"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

var wasSent = phrase.Say("The exchange has this trade, so it was approved and sent in the time that the database lacks.")

// handleLost acts on news of a trade that is in no table, and returns the refusal if it can make nothing of it.
func handleLost(ctx context.Context, tx *db.Tx, m bill.Message, refusal error) error {
	wanted, err := wasQueried(ctx, tx, m.Trade)
	if err != nil || wanted && m.Type == bill.TypeUnknown {
		return err
	}
	asked, err := questions(ctx, tx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(asked, func(q question) bool { return q.trade == m.Trade && q.business.Kind != "" })
	switch {
	case i >= 0 && m.Type != bill.TypeUnknown:
		return restoreApproval(ctx, tx, asked[i], m)
	case wanted && m.Type == bill.TypeRefused:
		return nil // nothing came of it
	case wanted || tx.Behind:
		return fault.Invalid(codeUnknownTrade, "Trade {0} is not in the books. Enter its business again.", m.Trade)
	}
	return refusal
}

// restoreApproval gives a business the approval that the books have lost, and then the news. No rule is
// checked again: what the exchange has done stands.
func restoreApproval(ctx context.Context, tx *db.Tx, q question, m bill.Message) (err error) {
	id := q.business.ID
	if id.IsZero() {
		if id, err = answerAgain(ctx, tx, q); err != nil {
			return err
		}
	}
	d, err := lockDeal(ctx, tx, id)
	if err != nil {
		return err
	}
	made, err := businessReviewKind.Recall(ctx, tx, id, wasSent)
	if err != nil {
		return err
	}
	if err := d.begin(ctx, tx, made); err != nil {
		return err
	}
	trade, err := tradeOf(ctx, tx, m)
	if err != nil {
		return err
	}
	return advanceTrade(ctx, tx, trade, newsIn(m))
}

// answerAgain enters the answer that the exchange has to a request, in place of any that awaits review.
func answerAgain(ctx context.Context, tx *db.Tx, q question) (ref.ID, error) {
	id := tx.DerivedID("bill answer", q.trade)
	request, err := Request(ctx, tx, q.business.Request)
	if err != nil {
		return id, err
	}
	if !request.Business.IsZero() {
		if err := abandonBusiness(ctx, tx, request.Business, bill.Cancelled); err != nil {
			return id, err
		}
		if err := reviewdb.Void(ctx, tx, wasSent, AboutBusiness(request.Business)); err != nil {
			return id, err
		}
	}
	// The memo is lost, and a rejection must have one.
	_, err = AnswerRequest(ctx, tx, id, request.ID, bill.Reply{Signs: q.business.Signs, Memo: q.trade})
	return id, err
}

var errMayBeSent = fault.Conflict("may_be_sent",
	"This may have been approved and sent in the time that the database lacks. Wait for the exchange’s word, or approve it and record what the portal shows.")

// checkNeverSent refuses to free a business's bills while the books may have lost its approval.
func checkNeverSent(ctx context.Context, tx *db.Tx, id ref.ID) error {
	if !tx.Behind {
		return tx.CheckNewest(ctx)
	}
	d, err := lockDeal(ctx, tx, id)
	if err != nil {
		return err
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil || !d.MadeAt.Before(gap.To) {
		return err
	}
	asked, err := questions(ctx, tx)
	if err != nil {
		return err
	}
	asked = slices.DeleteFunc(asked, func(q question) bool { return q.business.ID != id })
	if len(asked) == 0 || slices.ContainsFunc(asked, func(q question) bool { return q.answer != answerHandled }) {
		return errMayBeSent
	}
	return nil
}

// onSomeDay returns today's refusal, unless the rule was met on a day that the books lack. A business
// of that day can then be entered again, though its day of discount or the bill's maturity has passed.
func onSomeDay(ctx context.Context, tx *db.Tx, rule func(calendar.Day) error) error {
	today := Today(tx)
	refusal := rule(today)
	if refusal == nil || !tx.Behind {
		return refusal
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil {
		return err
	}
	for day := today - 1; day >= calendar.Of(gap.From, tx.Zone); day-- {
		if rule(day) == nil {
			return nil
		}
	}
	return refusal
}

// mayBeDone warns the reviewer of a business that staff may already have carried out at the portal.
func mayBeDone(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	if !tx.Behind {
		return nil, nil
	}
	link, err := GetLink(ctx, tx)
	if err != nil || !link.Portal() {
		return nil, err
	}
	return []phrase.Message{phrase.Say("The database may lack the latest work. If the portal already shows this business, only record its answer.")}, nil
}
