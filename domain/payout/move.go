package payout

import (
	"fmt"

	"bursar/domain/ref"
)

// Trace is a request that may have reached Farm. It has a TaskID if Farm said that it had.
type Trace struct {
	Payout      ref.ID
	Key, TaskID string
}

// Move is what a channel's new address or key must show that it knows. Another Farm would
// take the key of a payout under way for a new one, and pay it again.
type Move struct {
	UnderWay []Trace
	Latest   Trace // the last task that Farm acknowledged, if any
}

// Shown holds the new address's answers to look-ups, by key.
type Shown map[string]Answer

// Unasked returns the keys whose answers Check still needs.
func (m Move) Unasked(shown Shown) (keys []string) {
	unanswered := false
	for _, trace := range m.UnderWay {
		unanswered = unanswered || trace.TaskID == ""
		if _, asked := shown[trace.Key]; !asked {
			keys = append(keys, trace.Key)
		}
	}
	if _, asked := shown[m.Latest.Key]; unanswered && m.Latest.Key != "" && !asked {
		keys = append(keys, m.Latest.Key)
	}
	return keys
}

// Check refuses unless the new address knows each payout under way. The right Farm may lack
// one whose send went unanswered, and then shows who it is by knowing its latest task.
func (m Move) Check(shown Shown) error {
	for _, trace := range m.UnderWay {
		answer := shown[trace.Key]
		switch reply, _ := answer.toLookUp(); {
		case shown.knows(trace):
		case reply != Accepted && reply != NotFound:
			return fmt.Errorf("could not be asked about payout %s, which is under way: %s", trace.Payout.Short(), answer.Describe())
		case trace.TaskID != "":
			return fmt.Errorf("does not know payout %s, which Farm has. Another Farm could pay it again", trace.Payout.Short())
		case !shown.knows(m.Latest):
			return fmt.Errorf("does not know payout %s, which may have reached Farm, and nothing shows that it is the same Farm. Settle that payout first", trace.Payout.Short())
		}
	}
	return nil
}

func (s Shown) knows(trace Trace) bool {
	answer := s[trace.Key]
	reply, _ := answer.toLookUp()
	return reply == Accepted && (trace.TaskID == "" || trace.TaskID == answer.Task.ID)
}
