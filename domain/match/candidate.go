package match

import (
	"cmp"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Kind is the sort of thing that a line might be.
type Kind string

// The kinds. Each starts the keys of its candidates.
const (
	KindPayout   Kind = "payout"
	KindFile     Kind = "file"
	KindRepeat   Kind = "repeat" // a payment of a payout that has failed or has its debit
	KindReturn   Kind = "return"
	KindLine     Kind = "line" // another line, which this one cancels
	KindReceipt  Kind = "receipt"
	KindCash     Kind = "cash"
	KindRule     Kind = "rule"
	KindPrisoner Kind = "prisoner"
	KindHouse    Kind = "house"
)

// Candidate is something that a line might be.
type Candidate struct {
	Kind Kind
	// Key names it in a person's request.
	Key   string
	What  phrase.Message
	Day   calendar.Day
	Party string
	// Amount is what it accounts for, with the bank's sign.
	Amount money.Amount
	Clues  Clues
	// Sure marks the prisoner of a sure credit, and NewPayer one for whom the payer could be registered.
	Sure, NewPayer bool

	// These lead to its record, where it has one.
	Account     ledger.AccountID
	Transaction ref.ID
	Receipt     ref.ID
	Line        int64

	// class is shared by candidates that are interchangeable once each has a line.
	class string
	// paid are the payouts that the line would be the debit of, and bounced those that the bank
	// took and sent back by the lines in with.
	paid, bounced []*Payout
	with          []*Line
	// about is the payout that is returned or paid again, and losses what its return repays.
	about    *Payout
	losses   []Loss
	expected *ledger.Receipt
	cash     []*ledger.Transaction
	// account takes the money as a transaction of the kind.
	account *ledger.Account
	posts   ledger.Kind
	labour  bool
}

func (c *Candidate) note(name Name) { c.Clues = append(c.Clues, Clue{Name: name}) }

func (c *Candidate) noteIf(holds bool, name Name) {
	if holds {
		c.note(name)
	}
}

func (c *Candidate) say(name Name, detail phrase.Message) {
	c.Clues = append(c.Clues, Clue{name, detail})
}

func (c *Candidate) quote(name Name, words string) { c.say(name, phrase.Literal(words)) }

// compareAmount notes whether the line has the candidate's amount, and reports it.
func (c *Candidate) compareAmount(line *Line) bool {
	if c.Amount != line.Open {
		c.quote(OtherAmount, c.Amount.Abs().Grouped())
		return false
	}
	c.note(SameAmount)
	return true
}

// IsAccount reports whether the candidate is an account, which takes any amount, and not a record.
func (c *Candidate) IsAccount() bool { return c.account != nil }

// Prisoner returns the number of the prisoner whose deposit the candidate is, or "".
func (c *Candidate) Prisoner() string {
	if c.Kind != KindPrisoner {
		return ""
	}
	return c.account.Number
}

// contends reports whether the evidence is enough for the candidate, and none points elsewhere.
func (c *Candidate) contends() bool {
	return (c.Clues.weigh(Identifies) || c.Clues.weigh(Ties)) && !c.Clues.weigh(Against)
}

// contenders returns the candidates that contend, and whether none of them is held back.
func contenders(candidates []Candidate) (found []*Candidate, free bool) {
	free = true
	for i := range candidates {
		if c := &candidates[i]; c.contends() {
			found, free = append(found, c), free && !c.Clues.weigh(Holds)
		}
	}
	return found, free
}

// decide is the one rule: the candidate that a line is booked for, or nil if it must wait.
func decide(candidates []Candidate) *Candidate {
	if found, free := contenders(candidates); len(found) == 1 && free {
		return found[0]
	}
	return nil
}

// rank puts the likeliest first.
func rank(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Clues.points(), a.Clues.points()) })
}

// Favourite returns the ranked candidate that is ahead of all others, or nil. A clue may also tell of a rival that is not ranked.
func Favourite(ranked []Candidate) *Candidate {
	if len(ranked) == 0 || ranked[0].Clues.Has(EqualDebit, RestOfReturn, MayBeOurs) || len(ranked) > 1 && ranked[1].Clues.points() == ranked[0].Clues.points() {
		return nil
	}
	if !ranked[0].Clues.weigh(Identifies) && len(latePayments(ranked[1:])) > 0 {
		return nil
	}
	return &ranked[0]
}
