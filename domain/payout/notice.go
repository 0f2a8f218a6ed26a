package payout

import (
	"time"

	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// NoticeFor is how long a payout's maker is told that it did not reach its payee.
const NoticeFor = 14 * 24 * time.Hour

// Notice says that a payout failed or came back.
type Notice struct {
	Payout ref.ID
	Amount money.Amount
	Payee  string
	At     time.Time
	Reason phrase.Message
}
