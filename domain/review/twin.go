package review

import (
	"slices"
	"time"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// TwinWindow is how long after a revived request's approval an equal request may still be its second entry.
const TwinWindow = 31 * 24 * time.Hour

// Entry is a request with what tells it from others of its kind.
type Entry struct {
	Review
	// Party is whom it concerns, where each request has a subject of its own and a title that is partly typed.
	Party string
	// Lines are the statement lines that it books, if any.
	Lines []int64
}

// IsTwin reports whether the two may be one request entered twice: one was open when a
// loss was found, so it may have been approved in the lost time, and the other was made since.
func (e Entry) IsTwin(other Entry, lossesFound []time.Time) bool {
	return e.asksTheSame(other) && slices.ContainsFunc(lossesFound, func(found time.Time) bool {
		return e.repeats(other.Review, found) || other.repeats(e.Review, found)
	})
}

func (e Entry) asksTheSame(other Entry) bool {
	sharesALine := slices.ContainsFunc(e.Lines, func(line int64) bool { return slices.Contains(other.Lines, line) })
	if e.Kind != other.Kind || e.Amount != other.Amount || len(e.Lines) > 0 && len(other.Lines) > 0 && !sharesALine {
		return false
	}
	sameSubject := e.Subject == other.Subject || e.Title.String() == other.Title.String() || e.Party != "" && e.Party == other.Party
	// With no amount, only the facts tell one change of a record from the next.
	return sameSubject && (e.Amount != 0 || slices.EqualFunc(e.Facts, other.Facts, func(a, b phrase.Fact) bool {
		return a.Label == b.Label && a.Value.String() == b.Value.String()
	}))
}

func (r Review) repeats(revived Review, lossFound time.Time) bool {
	if !revived.MadeAt.Before(lossFound) || r.MadeAt.Before(lossFound) {
		return false
	}
	return revived.State == Pending || !revived.DecidedAt.Before(lossFound) && r.MadeAt.Sub(revived.DecidedAt) <= TwinWindow
}

// Twin is something done since a loss that a pending request may repeat.
type Twin struct {
	What phrase.Message
	Link string // the path of its page
}

// AsTwin describes an approved request to the reviewer of its twin.
func (r Review) AsTwin() Twin {
	return Twin{What: phrase.Say("Request {0}, already approved: {1}", r.No, r.Title), Link: "/reviews/" + r.ID.String()}
}

// CheckTwins refuses an approval unless the reviewer has said of as many twins as there are that it is another one, and why.
func CheckTwins(twins []Twin, saidToDiffer int, reason string) error {
	if len(twins) == 0 {
		return nil
	}
	if saidToDiffer != len(twins) {
		return fault.Conflict("possible_duplicate",
			"After lost work, this may have been entered twice ({0}). If so, reject it. If not, approve it by itself and tick “This is another one”.", twins[0].What)
	}
	return fault.RequireText("reason", reason, MaxReasonLength)
}
