package ledger_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/seal"
)

// history is three sealed entries, of +100, -30 and +5, and the account that they lead to.
type history struct {
	keys    *seal.Keyring
	account ledger.Account
	entries []ledger.Entry
	seals   [][]byte
}

func newHistory(t *testing.T) *history {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	b.must(b.buy(30))
	b.credit(zhang, 5, 0)
	h := &history{keys: seal.Generate(), account: b.account(zhang)}
	h.add(b.Changes().Entries)
	return h
}

func (h *history) add(entries []ledger.Entry) {
	for _, entry := range entries {
		if entry.Account == zhang {
			h.entries, h.seals = append(h.entries, entry), append(h.seals, h.keys.Seal(entry.Content()))
		}
	}
}

func (h *history) follow(known ledger.Mark, restart ledger.Restart) *ledger.Chain {
	chain := ledger.NewChain(h.account, known, restart)
	for i, entry := range h.entries {
		if entry.Seq > chain.Last {
			chain.Follow(entry, h.seals[i], h.keys)
		}
	}
	chain.End(h.account)
	return chain
}

func TestAChainStopsAtTheLastEntryThatItCanTrust(t *testing.T) {
	for fault, c := range map[string]struct {
		change func(*history)
		book   money.Amount
	}{
		"^$":                                   {func(*history) {}, 75},
		"seal on entry 2":                      {func(h *history) { h.entries[1].Personal++ }, 100},
		"Entry 2 of the account is missing":    {func(h *history) { h.entries, h.seals = slices.Delete(h.entries, 1, 2), slices.Delete(h.seals, 1, 2) }, 100},
		"should end at entry 3, and ends at 2": {func(h *history) { h.entries = h.entries[:2] }, 70},
		"do not lead to the hash":              {func(h *history) { h.account.Head = h.entries[1].Hash }, 75},
		"is 9.00 and the entries come to 0.75": {func(h *history) { h.account.Book = 900 }, 75},
	} {
		h := newHistory(t)
		c.change(h)
		chain := h.follow(ledger.Mark{}, ledger.Restart{})
		assert.Regexp(t, fault, chain.Fault.String())
		assert.Equal(t, c.book, chain.Good.Balances.Book, fault)
	}
}

func TestAChainGoesOnFromAKnownMark(t *testing.T) {
	h := newHistory(t)
	chain := h.follow(ledger.Mark{Entries: 2, Head: h.entries[1].Hash, Balances: ledger.Balances{Personal: 70, Book: 70}}, ledger.Restart{})
	assert.Zero(t, chain.Fault)
	assert.Equal(t, h.account.Balances, chain.Good.Balances)
}

func TestARestartExcusesTheDamageThatWasFoundAndNoMore(t *testing.T) {
	h := newHistory(t)
	signed := ledger.Mark{Entries: 3, Balances: h.account.Balances}
	h.entries[1].Personal++
	h.account.Stopped, h.account.Book = true, 900

	after := h.account.Restarted(h.follow(ledger.Mark{}, ledger.Restart{}), []ledger.Mark{signed}, nil, ledger.Hold{})
	require.Equal(t, ledger.Balances{Personal: 75, Book: 75}, after.Balances)
	restart := ledger.Restart{Mark: ledger.Mark{Restarts: 1, Entries: after.Entries, Head: after.Head, Balances: after.Balances}}
	h.account = after
	assert.Zero(t, h.follow(ledger.Mark{}, restart).Fault)

	b := &books{t: t, Book: ledger.NewBook(ledger.Terms{}, []ledger.Account{after}, nil)}
	b.credit(zhang, 10, 0)
	h.account = b.account(zhang)
	h.add(b.Changes().Entries)
	assert.Zero(t, h.follow(ledger.Mark{}, restart).Fault)

	h.entries[0].Personal++
	assert.Contains(t, h.follow(ledger.Mark{}, restart).Fault.String(), "before the account was restarted have changed")
}

func TestARestartKeepsFrozenMoneyFrozen(t *testing.T) {
	chain := &ledger.Chain{Good: ledger.Mark{Entries: 2, Balances: ledger.Balances{Frozen: 100, Book: 100}}}
	older := []ledger.Mark{{Entries: 1, Balances: ledger.Balances{Personal: 100, Book: 100}}}
	for sound, want := range map[money.Amount][]money.Amount{100: {100}, 60: {60, 40}, 101: {100}} {
		after := ledger.Account{}.Restarted(chain, older, []ledger.Hold{{Labour: sound, Wanted: 7}}, ledger.Hold{})
		require.NoError(t, after.Check())
		var held []money.Amount
		for _, hold := range after.Holds {
			held = append(held, hold.Held())
		}
		assert.Equal(t, want, held)
	}
}
