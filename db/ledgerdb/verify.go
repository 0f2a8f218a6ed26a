package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Fault is something in the books that Bursar cannot have written.
type Fault struct {
	BankAccount ledger.BankAccountID
	AccountID   ledger.AccountID
	Account     string // its number
	Transaction ref.ID // if it is about one
	Message     phrase.Message
}

const accountsPerPage = 1000

// Report is what a verification looked at and found.
type Report struct {
	Accounts, Transactions, Entries int64
	Faults                          []Fault
}

// FaultIn returns a fault in the account.
func FaultIn(account ledger.Account, text phrase.Text, args ...any) Fault {
	return Fault{BankAccount: account.BankAccount, AccountID: account.ID, Account: account.Number, Message: phrase.Say(text, args...)}
}

func (r *Report) add(account ledger.Account, text phrase.Text, args ...any) {
	r.note(FaultIn(account, text, args...))
}

func (r *Report) note(fault Fault) {
	if len(r.Faults) < db.MaxFaults {
		r.Faults = append(r.Faults, fault)
	}
}

// VerifyTransactions checks each transaction's seal, and that the entries belong to transactions and
// accounts. With VerifyPast, beside which it can run, that covers all the institution's books in
// constant memory. Run both in db.Read, so that they see one snapshot.
func VerifyTransactions(ctx context.Context, tx *db.Tx) (Report, error) {
	var report Report
	if err := verifyTransactionSeals(ctx, tx, &report, `true`); err != nil {
		return Report{}, err
	}
	if err := verifyAgainstEntries(ctx, tx, &report, allBooks); err != nil {
		return Report{}, err
	}
	if err := VerifyNoAccountIsGone(ctx, tx, &report); err != nil {
		return Report{}, err
	}
	return report, nil
}

// VerifyPast checks every account's seal and holds, and its chain from where it was
// last known to be good. It calls visit with each sound account.
func VerifyPast(ctx context.Context, tx *db.Tx, known map[ledger.AccountID]ledger.Mark, visit func(ledger.Mark)) (Report, error) {
	var report Report
	err := eachPage(ctx, tx, &report, `$3`, true, func(accounts []ledger.Account) error {
		return verifyChains(ctx, tx, &report, accounts, known, visit)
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
	if err != nil {
		return Report{}, err
	}
	if err := verifyTransactionSeals(ctx, tx, &report, `t.id = any(array(`+postedSince+`))`, bank, since); err != nil {
		return Report{}, err
	}
	if err := verifyAgainstEntries(ctx, tx, &report, recentBooks, bank, since); err != nil {
		return Report{}, err
	}
	return report, nil
}

// eachPage checks accounts' own seals and holds, and calls visit with each page of them.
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
				report.add(account, "The seal on the account’s balances is broken.")
			} else if account.Broken {
				report.add(account, "The account’s holds were changed, or do not add up to its frozen balance.")
			} else if account.Stopped {
				report.add(account, "The account is stopped, because its history was found changed.")
			}
		}
		if err := visit(accounts); err != nil {
			return err
		}
		report.Accounts += int64(len(accounts))
		after = accounts[len(accounts)-1].ID
	}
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
	if err != nil {
		return err
	}
	restarts, err := lastRestarts(ctx, tx, idsOf(accounts))
	if err != nil {
		return err
	}
	for i, last := range lasts {
		account := accounts[i]
		if restart, ok := restarts[account.ID]; ok && restart.Entries == account.Entries && restart.Balances == account.Balances {
			continue
		}
		if last.Seq != account.Entries || last.BookAfter != account.Book ||
			last.Seq > 0 && !tx.Keys.Check(ledger.Entry{Hash: account.Head}.Content(), last.Seal) {
			report.add(account, "The account’s balances do not follow from its last entry.")
		}
	}
	return nil
}

// VerifyNoAccountIsGone steps through the index of entries from one account to the next.
func VerifyNoAccountIsGone(ctx context.Context, tx *db.Tx, report *Report) error {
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
	if err != nil {
		return err
	}
	for _, id := range gone {
		report.add(ledger.Account{}, "There are entries of an account, with the id {0}, that no longer exists.", id)
	}
	return nil
}
