package day

import (
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// MaxListed is how many acts of one sort by one person a day lists. The rest are summed.
const MaxListed = 50

// Deed is something that one person did with no review, or a sum of such.
type Deed struct {
	Day   calendar.Day `json:"day"`
	Actor string       `json:"actor"`
	Act   phrase.Text  `json:"act"`
	// What is zero in a sum.
	What   phrase.Message `json:"what,omitzero"`
	Count  int            `json:"count"`
	Amount money.Amount   `json:"amount"`
	Link   string         `json:"link,omitempty"`
}

// FoldDeeds makes one sum of the deeds that say no more than their act, and of those past
// MaxListed, for each day, person and act.
func FoldDeeds(deeds []Deed) (folded []Deed) {
	type sort struct {
		day   calendar.Day
		actor string
		act   phrase.Text
	}
	listed, sums := map[sort]int{}, map[sort]int{}
	for _, deed := range deeds {
		of := sort{deed.Day, deed.Actor, deed.Act}
		if !deed.What.IsZero() {
			if listed[of]++; listed[of] <= MaxListed {
				folded = append(folded, deed)
				continue
			}
			deed.What, deed.Link = phrase.Message{}, ""
		}
		if at, begun := sums[of]; begun {
			folded[at].Count += deed.Count
			folded[at].Amount += deed.Amount
		} else {
			sums[of], folded = len(folded), append(folded, deed)
		}
	}
	return folded
}

// Says describes it without its day, its actor and its amount.
func (d Deed) Says() phrase.Message {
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
