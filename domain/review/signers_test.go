package review_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/review"
)

func TestSignersOfAPostingThatRecordsOneName(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	approved := []review.Review{
		{Subject: "batch", Maker: "b", Decider: "late", MadeAt: at(8), DecidedAt: at(9)},
		{Subject: "batch", Maker: "b", Decider: "boss", MadeAt: at(5), DecidedAt: at(6)},
		{Subject: "x", Maker: "a", Decider: "boss", MadeAt: at(3), DecidedAt: at(4), Amount: 100},
		{Subject: "y", Maker: "b", Decider: "boss", MadeAt: at(3), DecidedAt: at(4), Amount: 200},
		{Subject: "payout", Maker: "a", Decider: "boss", MadeAt: at(1), DecidedAt: at(2)},
	}
	for name, c := range map[string]struct {
		posting         review.Posting
		maker, approver string
	}{
		"a payout":                  {review.Posting{Subject: "payout", Actor: "a", At: at(1)}, "a", "boss"},
		"posted by an approval":     {review.Posting{Actor: "boss", At: at(2)}, "a", "boss"},
		"approved with another":     {review.Posting{Actor: "boss", At: at(4), Amount: 200}, "b", "boss"},
		"not to be told apart":      {review.Posting{Actor: "boss", At: at(4), Amount: 7}, "", "boss"},
		"in a batch since reversed": {review.Posting{Subject: "batch", InBatch: true, Actor: "b", At: at(7)}, "b", "boss"},
		"reviewed only for undoing": {review.Posting{Subject: "x", Actor: "a", At: at(0)}, "a", ""},
	} {
		assert.Equal(t, access.Signers{Maker: c.maker, Approver: c.approver}, review.SignersOf(c.posting, approved), name)
	}
}
