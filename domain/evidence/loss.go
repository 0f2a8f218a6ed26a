package evidence

import (
	"slices"
	"time"

	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// LossCause is what showed that the books may lack some work.
type LossCause string

// The causes.
const (
	Restored    LossCause = "restored"
	Copied      LossCause = "copied"
	Promoted    LossCause = "promoted"
	ForgotSends LossCause = "sends"
	Older       LossCause = "checkpoint"
)

// Say tells people the cause.
func (c LossCause) Say() phrase.Message {
	return phrase.Say(map[LossCause]phrase.Text{
		Restored:    "The database was restored from a backup.",
		Copied:      "The database is a copy of the one that Bursar last worked in.",
		Promoted:    "A standby has taken over, and not every server could vouch that it knows all that was sent.",
		ForgotSends: "The database has forgotten things that were sent.",
		Older:       "The database is older than the last checkpoint.",
	}[c])
}

const (
	// VouchWithin is how long a promoted standby waits for the other servers before staff are called on.
	VouchWithin = 30 * time.Second
	// ServerRetiredAfter is the silence before a promotion after which a server is not waited for.
	ServerRetiredAfter = 24 * time.Hour
)

// Loss is one sign that the books may lack the work of a period.
type Loss struct {
	// Sign tells it from any other, so that each is accepted once, whatever the clocks said.
	Sign                string
	Cause               LossCause
	KnownUntil, FoundAt time.Time
	Accepted            bool
}

// Content is what its seal covers.
func (l Loss) Content() seal.Content {
	return seal.Of("loss/1").Text(l.Sign).Text(string(l.Cause)).Int(l.KnownUntil.UnixMicro()).Int(l.FoundAt.UnixMicro()).Bool(l.Accepted)
}

// Gap is the period whose work may be missing.
type Gap struct {
	From, To time.Time
	Causes   []LossCause
}

// GapOf returns the period that spans the losses.
func GapOf(losses []Loss) (gap Gap) {
	for i, loss := range losses {
		if i == 0 || loss.KnownUntil.Before(gap.From) {
			gap.From = loss.KnownUntil
		}
		if loss.FoundAt.After(gap.To) {
			gap.To = loss.FoundAt
		}
		if !slices.Contains(gap.Causes, loss.Cause) {
			gap.Causes = append(gap.Causes, loss.Cause)
		}
	}
	return gap
}
