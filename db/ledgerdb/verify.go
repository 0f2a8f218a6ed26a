package ledgerdb

import (
	"bytes"
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Fault is something in the books that Bursar cannot have written.
type Fault struct {
	BankAccount ledger.BankAccountID
	AccountID   ledger.AccountID
	Account     string // its number
	Message     phrase.Message
}

// MaxFaults is where a verification stops listing.
const MaxFaults = 1000

const accountsPerPage = 1000

// Report is what a verification looked at and found.
type Report struct {
	Accounts, Transactions, Entries int64
	Faults                          []Fault
}

func (r *Report) add(account ledger.Account, text phrase.Text, args ...any) {
	if len(r.Faults) < MaxFaults {
		r.Faults = append(r.Faults, Fault{account.BankAccount, account.ID, account.Number, phrase.Say(text, args...)})
	}
}

// Verify checks every invariant, seal and chain in the institution's books, in
// constant memory. Run it in db.Read, so that it sees one snapshot.
func Verify(ctx context.Context, tx *db.Tx) (Report, error) {
	var report Report
	err := eachPage(ctx, tx, &report, `$3`, true, func(accounts []ledger.Account) error {
		return verifyChains(ctx, tx, &report, accounts)
	})
	if err == nil {
		err = verifyTransactionSeals(ctx, tx, &report, `true`)
	}
	if err == nil {
		err = verifyAgainstEntries(ctx, tx, &report, allBooks)
	}
	if err == nil {
		err = verifyNoAccountIsGone(ctx, tx, &report)
	}
	return report, err
}

// VerifyAccounts is Verify for the seals, holds and chains of some accounts.
func VerifyAccounts(ctx context.Context, tx *db.Tx, ids ...ledger.AccountID) (Report, error) {
	var report Report
	err := eachPage(ctx, tx, &report, `a.id = any($3)`, ids, func(accounts []ledger.Account) error {
		return verifyChains(ctx, tx, &report, accounts)
	})
	return report, err
}

// VerifyRecent checks a bank account's balances against their last entries, and
// the transactions posted since a day against theirs. Its cost follows the
// activity since that day, and not history. Run it in db.Read.
func VerifyRecent(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, since calendar.Day) (Report, error) {
	var report Report
	err := eachPage(ctx, tx, &report, `a.bank_account_id = $3`, bank, func(accounts []ledger.Account) error {
		return verifyLastEntries(ctx, tx, &report, accounts)
	})
	if err == nil {
		err = verifyTransactionSeals(ctx, tx, &report, `t.id = any(array(`+postedSince+`))`, bank, since)
	}
	if err == nil {
		err = verifyAgainstEntries(ctx, tx, &report, recentBooks, bank, since)
	}
	return report, err
}

// eachPage checks accounts' own seals and holds, and hands them on by the page.
func eachPage[Arg any](ctx context.Context, tx *db.Tx, report *Report, condition string, arg Arg, visit func([]ledger.Account) error) error {
	for after := ledger.AccountID(0); ; {
		accounts, err := AccountsWhere(ctx, tx, `a.id > $2 and `+condition+` order by a.id limit $4`, after, arg, accountsPerPage)
		if err != nil || len(accounts) == 0 {
			return err
		}
		sealBroken := db.Map(accounts, func(a ledger.Account) bool { return a.Broken })
		if err := LoadHolds(ctx, tx, accounts); err != nil {
			return err
		}
		for i, account := range accounts {
			if sealBroken[i] {
				report.add(account, "The seal on the account's balances is broken.")
			} else if account.Broken {
				report.add(account, "The account's holds were changed, or do not add up to its frozen balance.")
			}
		}
		if err := visit(accounts); err != nil {
			return err
		}
		report.Accounts += int64(len(accounts))
		after = accounts[len(accounts)-1].ID
	}
}

// chain follows one account's entries.
type chain struct {
	head   []byte
	count  int64
	sum    ledger.Balances
	broken bool
}

func verifyChains(ctx context.Context, tx *db.Tx, report *Report, accounts []ledger.Account) error {
	rows, err := tx.Query(ctx, selectEntries+`e.account_id = any($1) order by e.account_id, e.seq`, idsOf(accounts))
	if err != nil {
		return err
	}
	var (
		entry  ledger.Entry
		sealed []byte
		at     int
		chains = make([]chain, len(accounts))
	)
	_, err = pgx.ForEachRow(rows, entryFields(&entry, &sealed), func() error {
		for accounts[at].ID != entry.Account {
			at++
		}
		c := &chains[at]
		report.Entries++
		entry.Hash = entry.Link(c.head)
		c.head, c.count, c.sum = entry.Hash, c.count+1, c.sum.Plus(entry.Balances)
		switch {
		case c.broken:
			// Each seal covers the chain before it, so the rest would fail too.
		case entry.Seq != c.count:
			c.broken = true
			report.add(accounts[at], "Entry {0} of the account is missing.", c.count)
		case !tx.Keys.Check(entry.Content(), sealed) || entry.BookAfter != c.sum.Book:
			c.broken = true
			report.add(accounts[at], "The seal on entry {0} of the account is broken.", entry.Seq)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, c := range chains {
		switch account := accounts[i]; {
		case c.broken:
		case c.count != account.Entries || !bytes.Equal(c.head, account.Head):
			report.add(account, "The account's chain should end at entry {0}, and ends at {1}.", account.Entries, c.count)
		case c.sum != account.Balances:
			report.add(account, "The account's balances differ from its entries: the book balance is {0} and the entries come to {1}.", account.Book, c.sum.Book)
		}
	}
	return nil
}

func verifyLastEntries(ctx context.Context, tx *db.Tx, report *Report, accounts []ledger.Account) error {
	type last struct {
		Seq       int64
		BookAfter money.Amount
		Seal      []byte
	}
	lasts, err := db.All[last](ctx, tx, `
		select coalesce(e.seq, 0), coalesce(e.book_after, 0), e.seal
		from unnest($1::bigint[]) with ordinality a (id, n)
		left join lateral (select * from entries where account_id = a.id order by seq desc limit 1) e on true
		order by a.n`, idsOf(accounts))
	for i, last := range lasts {
		account := accounts[i]
		if last.Seq != account.Entries || last.BookAfter != account.Book ||
			last.Seq > 0 && !tx.Keys.Check(ledger.Entry{Hash: account.Head}.Content(), last.Seal) {
			report.add(account, "The account's balances do not follow from its last entry.")
		}
	}
	return err
}

// verifyNoAccountIsGone steps through the index of entries from one account to the next.
func verifyNoAccountIsGone(ctx context.Context, tx *db.Tx, report *Report) error {
	gone, err := db.Values[ledger.AccountID](ctx, tx, `
		with recursive firsts as (
			(select account_id, bank_account_id from entries order by account_id limit 1)
			union all
			select next.* from firsts, lateral (
				select account_id, bank_account_id from entries where account_id > firsts.account_id order by account_id limit 1) next
		)
		select account_id from firsts
		where not exists (select from accounts where id = account_id)
			and not exists (select from bank_accounts where id = firsts.bank_account_id and institution_id <> $1)`, tx.Institution())
	for _, id := range gone {
		report.add(ledger.Account{ID: id}, "There are entries of an account, with the id {0}, that no longer exists.", id)
	}
	return err
}
