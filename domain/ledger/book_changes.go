package ledger

import (
	"bytes"
	"maps"
	"slices"

	"bursar/domain/ref"
)

// Changes is everything that the applied orders did.
type Changes struct {
	Accounts []Account
	Holds    []Hold        // new or changed
	Made     []Transaction // in the order of their making
	Changed  []Transaction
	Entries  []Entry
	Events   []Event
}

// Changes returns what must be written.
func (b *Book) Changes() Changes {
	changes := Changes{Entries: b.entries, Events: b.events, Made: make([]Transaction, len(b.made))}
	changes.Accounts = make([]Account, 0, len(b.loaded.accounts))
	for _, id := range slices.Sorted(maps.Keys(b.loaded.accounts)) {
		account, loaded := b.accounts[id], b.loaded.accounts[id]
		changes.Accounts = append(changes.Accounts, *account)
		for _, hold := range account.Holds {
			if was := loaded.Hold(hold.ID); was == nil || *was != hold {
				changes.Holds = append(changes.Holds, hold)
			}
		}
	}

	isNew := make(map[ref.ID]bool, len(b.made))
	for i, transaction := range b.made {
		changes.Made[i], isNew[transaction.ID] = *transaction, true
	}
	for id, loaded := range b.loaded.transactions {
		if now := b.transactions[id]; !isNew[id] && !bytes.Equal(now.Content(), loaded.Content()) {
			changes.Changed = append(changes.Changed, *now)
		}
	}
	return changes
}
