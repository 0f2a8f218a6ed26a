package billdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sentlog"
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// UnconfirmedTrade is something that the exchange may have done in the time that the books lack.
type UnconfirmedTrade struct {
	Title  phrase.Message
	Amount money.Amount // zero if it is not known
	Link   string
}

// Unconfirmed returns what the exchange has not answered for since the books were found to be Behind, and
// those of its answers that are parked. It is empty when they are not behind, and in portal mode.
//
// What the books know of needs nobody: the exchange is asked, and what it has done is entered. A trade
// that they lack altogether is listed if the data directory recorded it, or the exchange speaks of it.
// Staff enter and approve that business again, with the same holder, kind, bill, amount and other side.
// It then has the same name, so the exchange's answer ends it, and nothing is sent. They can also set
// the answer aside, with a reason. In portal mode they enter it again and record what the portal shows.
func Unconfirmed(ctx context.Context, tx *db.Tx) ([]UnconfirmedTrade, error) {
	asked, err := questions(ctx, tx)
	if err != nil {
		return nil, err
	}
	var doubts []UnconfirmedTrade
	for _, q := range asked {
		listed := len(doubts) > 0 && doubts[len(doubts)-1].Link == q.Link && q.Link != messagesPage
		if q.answer != answerHandled && !listed {
			doubts = append(doubts, q.UnconfirmedTrade)
		}
	}
	return doubts, nil
}

// Recall asks the exchange about each of those, and again after each silence.
func Recall(ctx context.Context, tx *db.Tx, link bill.Link) error {
	asked, err := questions(ctx, tx)
	if err != nil {
		return err
	}
	for _, q := range asked {
		if q.answer != noAnswer {
			continue
		}
		if err := queueQueryOnce(ctx, tx, q.trade, later(q.since, tx.Now.Add(-link.QueryAfter))); err != nil {
			return err
		}
	}
	return nil
}

const messagesPage = "/bill-messages"

// question is a trade that may have been sent in the time that the books lack.
type question struct {
	UnconfirmedTrade
	trade    string
	business bill.Business // whose trade it is or would be. A request's possible answer has no id
	since    time.Time     // an answer from before is out of date
	answer   answerState
}

func questions(ctx context.Context, tx *db.Tx) ([]question, error) {
	if !tx.Behind {
		return nil, nil
	}
	link, err := GetLink(ctx, tx)
	if err != nil || link.Portal() {
		return nil, err
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil {
		return nil, err
	}
	ofBusinesses, err := businessQuestions(ctx, tx, gap.To)
	if err != nil {
		return nil, err
	}
	ofRequests, err := requestQuestions(ctx, tx)
	if err != nil {
		return nil, err
	}
	ofLost, err := lostTradeQuestions(ctx, tx, gap.From, gap.To)
	if err != nil {
		return nil, err
	}
	var asked []question
	seen := map[string]bool{}
	for _, q := range slices.Concat(ofBusinesses, ofRequests, ofLost) {
		// Two like businesses would have one name, and each needs the answer.
		if seen[q.trade] && q.business.ID.IsZero() {
			continue
		}
		seen[q.trade], q.since = true, later(q.since, gap.To)
		if q.answer, err = answerSince(ctx, tx, q.trade, q.since); err != nil {
			return nil, err
		}
		asked = append(asked, q)
	}
	return asked, nil
}

// businessQuestions returns the open trades, and those that a business from before the loss would have if it were approved.
func businessQuestions(ctx context.Context, tx *db.Tx, found time.Time) (asked []question, _ error) {
	open, err := businessesWhere(ctx, tx, `(state = 'underway' and not by_portal or state = 'awaiting_review' and made_at < $2) order by no`, found)
	if err != nil {
		return nil, err
	}
	for _, b := range open {
		d, err := dealOf(ctx, tx, b)
		if err != nil {
			return nil, err
		}
		var its []bill.Trade
		if b.State == bill.AwaitingReview {
			its, _, err = d.plan(ctx, tx)
		} else {
			its, err = tradesWhere(ctx, tx, `t.business_id = $2 and t.state in ('sent', 'confirmed') order by t.no`, b.ID)
		}
		if err != nil {
			return nil, err
		}
		doubt := UnconfirmedTrade{Title: phrase.Say("{0}, {1}", d.Title(), d.holder.Name), Amount: b.Amount, Link: "/bill-businesses/" + b.ID.String()}
		for _, trade := range its {
			asked = append(asked, question{UnconfirmedTrade: doubt, trade: trade.ID.String(), business: b, since: trade.MovedAt})
		}
	}
	return asked, nil
}

// requestQuestions returns both answers that each waiting request may have been given.
func requestQuestions(ctx context.Context, tx *db.Tx) (asked []question, _ error) {
	waiting, err := requestsWhere(ctx, tx, `state = 'waiting'
		and not exists (select from bill_businesses u where u.id = business_id and u.state = 'underway') order by id`)
	if err != nil {
		return nil, err
	}
	for _, r := range waiting {
		doubt := UnconfirmedTrade{Title: phrase.Say("Bill request {0}", r.Ref), Amount: r.Range.Amount(), Link: fmt.Sprint("/bill-requests/", r.ID)}
		for _, signs := range []bool{true, false} {
			d, err := dealOf(ctx, tx, bill.Business{Holder: r.Holder, Kind: r.Kind, Counterparty: r.From, Request: r.ID, Signs: signs})
			if err != nil {
				return nil, err
			}
			id, err := d.tradeID(ctx, tx, r.Face.Number, r.Range)
			if err != nil {
				return nil, err
			}
			asked = append(asked, question{UnconfirmedTrade: doubt, trade: id.String(), business: d.Business, since: r.ReceivedAt})
		}
	}
	return asked, nil
}

// lostTradeQuestions returns those that the data directory recorded, or a parked message speaks of, and that the books lack.
func lostTradeQuestions(ctx context.Context, tx *db.Tx, from, found time.Time) (asked []question, _ error) {
	sends, err := admindb.LostSends(ctx, tx, from)
	if err != nil {
		return nil, err
	}
	spokenOf, err := tradesWithParkedNews(ctx, tx, found)
	if err != nil {
		return nil, err
	}
	for _, trade := range spokenOf {
		sends = append(sends, sentlog.Entry{Kind: sentlog.BillMessage, ID: trade})
	}
	for _, send := range sends {
		if send.Kind != sentlog.BillMessage {
			continue
		}
		id, _ := ref.Parse(send.ID)
		if _, err := getTrade(ctx, tx, id); errors.Is(err, db.ErrNotFound) {
			title := phrase.Say("Trade {0} is not in the books. Enter its business again.", send.ID)
			asked = append(asked, question{UnconfirmedTrade: UnconfirmedTrade{Title: title, Amount: send.Amount, Link: messagesPage}, trade: send.ID})
		} else if err != nil {
			return nil, err
		}
	}
	return asked, nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
