package jobargs

import (
	"github.com/riverqueue/river"

	"bursar/domain/access"
)

// SendBillMessages asks for an institution's outbox to be sent to the bill exchange now.
type SendBillMessages struct {
	Institution access.InstitutionID `json:"institution"`
}

// Kind names the job.
func (SendBillMessages) Kind() string { return "send_bill_messages" }

// InsertOpts gives the job one try, since each poll also sends what is queued.
func (SendBillMessages) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: CallQueue, MaxAttempts: 1}
}

// PollExchange asks for the next poll of an institution's bill exchange.
type PollExchange struct {
	Institution access.InstitutionID `json:"institution"`
}

// Kind names the job.
func (PollExchange) Kind() string { return "poll_exchange" }

// InsertOpts names its queue.
func (PollExchange) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: CallQueue} }

// DeliverWebhooks asks for each endpoint to be sent what it has not had.
type DeliverWebhooks struct{}

// Kind names the job.
func (DeliverWebhooks) Kind() string { return "deliver_webhooks" }

// InsertOpts names its queue.
func (DeliverWebhooks) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: CallQueue} }
