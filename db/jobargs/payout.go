package jobargs

import (
	"github.com/riverqueue/river"

	"bursar/domain/access"
	"bursar/domain/ref"
)

// SendPayout asks for a payout to be given to Farm, if it is still ready for that.
type SendPayout struct {
	Institution access.InstitutionID `json:"institution"`
	Payout      ref.ID               `json:"payout"`
}

// Kind names the job.
func (SendPayout) Kind() string { return "send_payout" }

// PayoutTimer asks for a payout to be timed out, if the bank has not answered in time.
type PayoutTimer struct {
	Institution access.InstitutionID `json:"institution"`
	Payout      ref.ID               `json:"payout"`
}

// Kind names the job.
func (PayoutTimer) Kind() string { return "payout_timer" }

// InsertOpts names its queue.
func (PayoutTimer) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: CallQueue} }

// FollowTask asks for the calls about a task at Farm, from its sending to its end.
type FollowTask struct {
	Institution access.InstitutionID `json:"institution"`
	Task        int64                `json:"task"`
}

// Kind names the job.
func (FollowTask) Kind() string { return "follow_task" }

// InsertOpts allows many tries, since each failed compensation is one. The channel sets their limit.
func (FollowTask) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: CallQueue, MaxAttempts: 1000}
}

// RecallPayouts asks what became of the open payouts of books that may lack some work.
type RecallPayouts struct {
	Institution access.InstitutionID `json:"institution"`
}

// Kind names the job.
func (RecallPayouts) Kind() string { return "recall_payouts" }
