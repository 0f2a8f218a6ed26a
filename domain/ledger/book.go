package ledger

import (
	"slices"
	"time"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/settings"
)

// Order is one thing to do to the books: a Credit, Debit, Transfer, Payout, Move,
// Clear, Unclear, Freeze, Release, Reverse, Refund or Amend.
//
// An order that makes a transaction names its ID. Applied again it gives the
// first result, and a different order under the same ID is a conflict.
type Order interface {
	// needs names what must be locked and loaded first.
	needs(*Needs)
	apply(*Book) (Result, error)
}

// Result is what came of an order.
type Result struct {
	Transaction
	// Replayed means that it had been done before, and nothing changed now.
	Replayed bool
	// Unwound is how much an undoing took back from holds and debts that its credit had fed.
	Unwound money.Amount
}

// Terms are what orders are applied under.
type Terms struct {
	Now      time.Time
	Zone     *time.Location
	Day      calendar.Day
	Actor    string
	Approval access.Signers // of the request that is being carried out, if any
	Settings settings.Settings
}

// Event is a line for the audit trail, about a transaction or else an account.
type Event struct {
	Transaction ref.ID
	Account     AccountID
	Actor       string
	Action      string
	Message     phrase.Message
}

// Book is the part of the books that a batch of orders works on.
type Book struct {
	Terms Terms

	accounts     map[AccountID]*Account
	transactions map[ref.ID]*Transaction
	shortfalls   map[BankAccountID]AccountID
	// caused has, for a credit, the shares and collections that were taken from it, oldest first.
	caused map[ref.ID][]ref.ID

	// loaded has what each touched record was before the batch, and before what
	// it was before the current order.
	loaded, before snapshot
	made           []*Transaction
	entries        []Entry
	events         []Event
}

type snapshot struct {
	accounts     map[AccountID]Account
	transactions map[ref.ID]Transaction
}

func newSnapshot(accounts int) snapshot {
	return snapshot{accounts: make(map[AccountID]Account, accounts), transactions: map[ref.ID]Transaction{}}
}

// NewBook returns a book of the records, which it takes over.
func NewBook(terms Terms, accounts []Account, transactions []Transaction) *Book {
	book := &Book{
		Terms:        terms,
		accounts:     make(map[AccountID]*Account, len(accounts)),
		transactions: make(map[ref.ID]*Transaction, len(transactions)),
		caused:       map[ref.ID][]ref.ID{},
		shortfalls:   map[BankAccountID]AccountID{},
		loaded:       newSnapshot(len(accounts)),
		before:       newSnapshot(0),
	}
	for i, account := range accounts {
		book.accounts[account.ID] = &accounts[i]
		if account.Kind == Shortfall {
			book.shortfalls[account.BankAccount] = account.ID
		}
	}
	for i, transaction := range transactions {
		book.transactions[transaction.ID] = &transactions[i]
		book.noteCause(&transactions[i])
	}
	return book
}

func (b *Book) noteCause(t *Transaction) {
	if (t.Kind == KindFreeze || t.Kind == KindCollection) && !t.Original.IsZero() && !slices.Contains(b.caused[t.Original], t.ID) {
		b.caused[t.Original] = append(b.caused[t.Original], t.ID)
	}
}

// Expect makes room for what that many plain orders will make.
func (b *Book) Expect(orders int) {
	b.made, b.events = slices.Grow(b.made, orders), slices.Grow(b.events, orders)
	b.entries = slices.Grow(b.entries, 2*orders)
}

// Apply does all of an order, or on an error none of it.
func (b *Book) Apply(order Order) (Result, error) {
	clear(b.before.accounts)
	clear(b.before.transactions)
	made, entries, events := len(b.made), len(b.entries), len(b.events)

	result, err := order.apply(b)
	if err == nil {
		err = b.check(b.entries[entries:])
	}
	if err == nil {
		addMissing(b.loaded.accounts, b.before.accounts)
		addMissing(b.loaded.transactions, b.before.transactions)
		return result, nil
	}

	for id, account := range b.before.accounts {
		*b.accounts[id] = account
	}
	for id, transaction := range b.before.transactions {
		*b.transactions[id] = transaction
	}
	for _, transaction := range b.made[made:] {
		delete(b.transactions, transaction.ID)
	}
	b.made, b.entries, b.events = b.made[:made], b.entries[:entries], b.events[:events]
	return Result{}, err
}

func addMissing[K comparable, V any](kept, latest map[K]V) {
	for key, value := range latest {
		if _, ok := kept[key]; !ok {
			kept[key] = value
		}
	}
}

// account returns an account to be changed, and remembers how it was.
func (b *Book) account(id AccountID) (*Account, error) {
	account := b.accounts[id]
	if account == nil {
		return nil, fault.NotFound("unknown_account", "There is no such account.").On("account")
	}
	if !account.Usable() {
		return nil, fault.Invalid(seal.CodeBroken, "Account {0} is stopped: its records were changed outside Bursar.", account.Number)
	}
	if _, ok := b.before.accounts[id]; !ok {
		b.before.accounts[id] = *account
		account.Holds = slices.Clone(account.Holds)
	}
	return account, nil
}

// transaction returns a transaction to be changed, and remembers how it was.
func (b *Book) transaction(id ref.ID) (*Transaction, error) {
	transaction := b.transactions[id]
	if transaction == nil {
		return nil, fault.NotFound("unknown_transaction", "There is no such transaction.")
	}
	if transaction.Broken {
		return nil, fault.Invalid(seal.CodeBroken, "Transaction {0} is stopped: it was changed outside Bursar.", id.Short())
	}
	if _, ok := b.before.transactions[id]; !ok {
		b.before.transactions[id] = *transaction
	}
	return transaction, nil
}

func (b *Book) audit(t *Transaction, action string, message phrase.Message) {
	b.events = append(b.events, Event{Transaction: t.ID, Actor: b.Terms.Actor, Action: action, Message: message})
}
