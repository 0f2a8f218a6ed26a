package ledger

import (
	"bytes"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Mark is a point in an account's chain, with the balances there. Checkpoints
// store it, so its JSON is a released format.
type Mark struct {
	Account AccountID `json:"account"`
	Number  string    `json:"number"`
	// Restarts counts the times that the account has been restarted.
	Restarts int      `json:"restarts,omitempty"`
	Entries  int64    `json:"entries"`
	Head     []byte   `json:"head"`
	Balances Balances `json:"balances"`
}

// Restart is where the chain of a stopped account goes on. Its head is the hash of
// the entries as they were found, so a further change to them still shows.
type Restart struct {
	Mark
	// Day is the accounting day on which it was approved.
	Day calendar.Day `json:"day"`
	// Excused are the transactions that were found damaged.
	Excused []ref.ID `json:"excused,omitempty"`
}

// Chain checks an account's entries one by one.
type Chain struct {
	// Good is the last point that the entries have borne out.
	Good Mark
	// Fault says where they stopped doing so.
	Fault phrase.Message
	// Head is the hash of all the entries seen, sound or not, and Last is the
	// number of the last.
	Head []byte
	Last int64

	restart *Restart
}

// NewChain starts from the known mark, unless the account has been restarted since.
// Entries after Last are to follow.
func NewChain(account Account, known Mark, restart Restart) *Chain {
	chain := &Chain{Good: known}
	if restart.Restarts > known.Restarts {
		chain.Good, chain.restart = Mark{}, &restart
	}
	chain.Good.Account, chain.Good.Number = account.ID, account.Number
	chain.Head, chain.Last = chain.Good.Head, chain.Good.Entries
	return chain
}

// Follow takes the next entry.
func (c *Chain) Follow(entry Entry, sealed []byte, keys *seal.Keyring) {
	if c.restart != nil && entry.Seq > c.restart.Entries {
		c.resume()
	}
	entry.Hash = entry.Link(c.Head)
	c.Head, c.Last = entry.Hash, entry.Seq
	after := c.Good.Balances.Plus(entry.Balances)
	switch {
	case c.restart != nil, !c.Fault.IsZero():
		// Each seal covers the chain before it, so after one fault all would fail.
	case entry.Seq != c.Good.Entries+1:
		c.Fault = phrase.Say("Entry {0} of the account is missing.", c.Good.Entries+1)
	case !keys.Check(entry.Content(), sealed) || entry.BookAfter != after.Book:
		c.Fault = phrase.Say("The seal on entry {0} of the account is broken.", entry.Seq)
	default:
		c.Good.Entries, c.Good.Head, c.Good.Balances = entry.Seq, entry.Hash, after
	}
}

func (c *Chain) resume() {
	if !bytes.Equal(c.Head, c.restart.Head) {
		c.Fault = phrase.Say("The entries from before the account was restarted have changed.")
	}
	c.Good, c.restart = c.restart.Mark, nil
}

// End compares where the entries lead with the account.
func (c *Chain) End(account Account) {
	if c.restart != nil {
		c.resume()
	}
	switch {
	case !c.Fault.IsZero():
	case c.Good.Entries != account.Entries:
		c.Fault = phrase.Say("The account’s chain should end at entry {0}, and ends at {1}.",
			max(account.Entries, c.Good.Entries), min(account.Entries, c.Good.Entries))
	case !bytes.Equal(c.Good.Head, account.Head):
		c.Fault = phrase.Say("The account’s entries do not lead to the hash at the end of its chain.")
	case c.Good.Balances != account.Balances:
		c.Fault = phrase.Say("The account’s balances differ from its entries: the book balance is {0} and the entries come to {1}.",
			account.Book, c.Good.Balances.Book)
	}
}

// Restarted returns the stopped account as it goes on: at the latest of the marks
// that can be trusted, with those of its holds that can. Frozen money that they do
// not explain goes under the spare hold. No balance is anyone's choice.
func (a Account) Restarted(chain *Chain, trusted []Mark, sound []Hold, spare Hold) Account {
	best := chain.Good
	for _, mark := range trusted {
		if mark.Entries > best.Entries {
			best = mark
		}
	}
	a.Balances, a.Entries, a.Head = best.Balances, max(best.Entries, chain.Last), chain.Head
	a.Stopped, a.Broken, a.Owed, a.Holds = false, false, 0, slices.Clone(sound)

	var held money.Amount
	for _, hold := range sound {
		held += hold.Held()
	}
	if held > a.Frozen {
		a.Holds, held = nil, 0
	}
	spare.Personal = a.Frozen - held
	if spare.Personal > 0 {
		a.Holds = append(a.Holds, spare)
	}
	for _, hold := range a.Holds {
		a.Owed += hold.Wanted
	}
	return a
}
