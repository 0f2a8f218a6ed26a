package day

import (
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// MaxListed is how many acts of one sort by one person a day lists. The rest are summed.
const MaxListed = 50

// UnreviewedAct is something that one person did with no review, or a sum of such.
type UnreviewedAct struct {
	Day   calendar.Day `json:"day"`
	Actor string       `json:"actor"`
	Act   phrase.Text  `json:"act"`
	// What is zero in a sum.
	What   phrase.Message `json:"what,omitzero"`
	Count  int            `json:"count"`
	Amount money.Amount   `json:"amount"`
	Link   string         `json:"link,omitempty"`
}

// SumUnreviewed makes one sum, for each day, person and sort of act, of the acts that have no
// description and of those past MaxListed.
func SumUnreviewed(acts []UnreviewedAct) (lines []UnreviewedAct) {
	type group struct {
		day   calendar.Day
		actor string
		act   phrase.Text
	}
	listed, sumAt := map[group]int{}, map[group]int{}
	for _, act := range acts {
		of := group{act.Day, act.Actor, act.Act}
		if !act.What.IsZero() {
			listed[of]++
			if listed[of] <= MaxListed {
				lines = append(lines, act)
				continue
			}
			act.What, act.Link = phrase.Message{}, ""
		}
		if at, begun := sumAt[of]; begun {
			lines[at].Count += act.Count
			lines[at].Amount += act.Amount
		} else {
			sumAt[of], lines = len(lines), append(lines, act)
		}
	}
	return lines
}

// Says describes it without its day, its actor and its amount.
func (d UnreviewedAct) Says() phrase.Message {
	if d.What.IsZero() {
		return phrase.Say("{0}: {1|item|items} in all", phrase.Say(d.Act), d.Count)
	}
	return phrase.Say("{0}: {1}", phrase.Say(d.Act), d.What)
}

// Transit is money on its way to or from the bank that no statement line has shown.
type Transit struct {
	Incoming bool         `json:"incoming"`
	Count    int          `json:"count"`
	Amount   money.Amount `json:"amount"`
	Oldest   calendar.Day `json:"oldest"`
}

// Label names its direction.
func (t Transit) Label() phrase.Text {
	if t.Incoming {
		return "Money in that no statement shows yet"
	}
	return "Money out that no statement shows yet"
}

// Says gives its total and its oldest day.
func (t Transit) Says() phrase.Message {
	return phrase.Say("{0} in {1|item|items}, the oldest of {2}", t.Amount, t.Count, t.Oldest)
}
