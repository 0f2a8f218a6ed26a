package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

const selectLink = `
	select member, base_url, api_key_env, request_timeout, poll_every, query_after, coalesce(polled_at, '0001-01-01Z'), failure, seal
	from bill_exchanges where institution_id = $1`

// The link says where a key is sent, and whose messages move bills.
var linkSeals = db.Seals[bill.Link]{
	Content: func(l bill.Link) seal.Content {
		return seal.Of("exchange/1").Text(l.Member).Text(l.BaseURL).Text(l.APIKeyEnv).
			Int(int64(l.RequestTimeout)).Int(int64(l.PollEvery)).Int(int64(l.QueryAfter))
	},
	Name: func(bill.Link) phrase.Message { return phrase.Say("The link to the bill exchange") },
}

// sealedMessage has its direction, so that one of ours cannot be passed off as the exchange's.
type sealedMessage struct {
	bill.StoredMessage
	Incoming bool
}

const selectSealedMessages = `select ` + messageColumns + `, incoming, seal from bill_messages where institution_id = $1 and `

var messageSeals = db.Seals[sealedMessage]{
	Content: func(m sealedMessage) seal.Content { return seal.Of("bill message/1").Bool(m.Incoming).Bytes(m.Body) },
	Name:    func(m sealedMessage) phrase.Message { return phrase.Say("Bill message {0}", m.No) },
}

func messageSeal(tx *db.Tx, incoming bool, body []byte) []byte {
	return messageSeals.Of(tx, sealedMessage{StoredMessage: bill.StoredMessage{Body: body}, Incoming: incoming})
}

// verifyGateway is the db.Check of the link's seal, and of each message's that was not set aside.
func verifyGateway(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return db.Faults(ctx, tx, linkSeals.Check(selectLink), messageSeals.Check(selectSealedMessages+`state <> 'dismissed'`))
}
