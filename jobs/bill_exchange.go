package jobs

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/jobs/exchange"
)

// maxFetches keeps one busy inbox from holding up other institutions.
const maxFetches = 20

type exchangeRound struct {
	books  *db.DB
	system access.Actor
	link   bill.Link
	client *exchange.Client
}

// ExchangeMessages makes one round of calls for an institution: it asks about silent
// trades, sends what is queued, and handles what has come. Any number may run at once.
func ExchangeMessages(ctx context.Context, books *db.DB, system access.Actor, getenv func(string) string) error {
	link, err := db.Read(ctx, books, system, func(tx *db.Tx) (bill.Link, error) { return billdb.GetLink(ctx, tx) })
	if err != nil || link.Portal() {
		return err
	}
	r := exchangeRound{books, system, link, exchange.New(link, getenv(link.APIKeyEnv))}
	failure := errors.Join(r.send(ctx), r.fetch(ctx), r.retryEarly(ctx))
	if err := r.write(ctx, func(tx *db.Tx) error { return billdb.NoteExchangeCall(ctx, tx, failure) }); err != nil {
		return errors.Join(failure, err)
	}
	if failure != nil {
		return notedFailure{failure}
	}
	return nil
}

// notedFailure is one that the link now shows. The next poll is its retry, so the job has not failed.
type notedFailure struct{ error }

func (f notedFailure) Unwrap() error { return f.error }

func (r exchangeRound) write(ctx context.Context, work func(*db.Tx) error) error {
	return r.books.Write(ctx, r.system, work)
}

func (r exchangeRound) send(ctx context.Context) error {
	outgoing, err := db.Write(ctx, r.books, r.system, func(tx *db.Tx) ([]bill.StoredMessage, error) {
		if err := billdb.Recall(ctx, tx, r.link); err != nil {
			return nil, err
		}
		if err := billdb.QuerySilent(ctx, tx, r.link); err != nil {
			return nil, err
		}
		return billdb.OutgoingMessages(ctx, tx)
	})
	if err != nil {
		return err
	}
	for _, record := range outgoing {
		// A failure ends the round. The message is put off, so it holds up no other in the next.
		if failure := r.client.Send(ctx, record.Body); failure != nil {
			return errors.Join(failure, r.write(ctx, func(tx *db.Tx) error { return billdb.PostponeMessage(ctx, tx, r.link, record) }))
		}
		if err := r.write(ctx, func(tx *db.Tx) error { return billdb.MarkDelivered(ctx, tx, record) }); err != nil {
			return err
		}
	}
	return nil
}

// fetch acknowledges a message only after it is committed, so a crash repeats it.
func (r exchangeRound) fetch(ctx context.Context) error {
	for range maxFetches {
		deliveries, err := r.client.Fetch(ctx)
		if err != nil || len(deliveries) == 0 {
			return err
		}
		var receipts []string
		for _, delivery := range deliveries {
			failure := r.write(ctx, func(tx *db.Tx) error { return billdb.ReceiveMessage(ctx, tx, delivery.Message) })
			err = errors.Join(err, failure)
			if failure == nil {
				receipts = append(receipts, delivery.Receipt)
			}
		}
		if len(receipts) > 0 {
			err = errors.Join(err, r.client.Acknowledge(ctx, receipts))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r exchangeRound) retryEarly(ctx context.Context) error {
	early, err := db.Read(ctx, r.books, r.system, func(tx *db.Tx) ([]bill.StoredMessage, error) { return billdb.EarlyMessages(ctx, tx) })
	if err != nil {
		return err
	}
	for _, record := range early {
		failure := r.write(ctx, func(tx *db.Tx) error { return billdb.RetryMessage(ctx, tx, record.No) })
		if !errors.Is(failure, billdb.ErrNotParked) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
