package ledgerdb

import (
	"context"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bursar/db"
	"bursar/domain/ledger"
)

// AccountFilter chooses among prisoners' accounts. A zero field chooses all.
type AccountFilter struct {
	Words       string // part of a number or a name, in any case or width
	Wing        string
	Status      ledger.Status
	BankAccount string
	Frozen      bool // only those with frozen money or a debt
}

func (f AccountFilter) condition() *db.Condition {
	var where db.Condition
	words := strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(f.Words)), ""))
	where.And(`a.kind = ?`, ledger.Prisoner)
	where.AndIf(words != "", `strpos(lower(a.number), ?) > 0 or strpos(replace(lower(normalize(a.name, NFKC)), ' ', ''), ?) > 0`, words)
	where.AndIf(f.Wing != "", `a.wing = ?`, f.Wing)
	where.AndIf(f.Status != "", `a.status = ?`, f.Status)
	where.AndIf(f.BankAccount != "", `a.bank_account_id = (select id from bank_accounts where number = ?)`, f.BankAccount)
	where.AndIf(f.Frozen, `a.frozen + a.owed > ?`, 0)
	return &where
}

// SearchAccounts returns up to limit accounts whose numbers come after the given one.
func SearchAccounts(ctx context.Context, tx *db.Tx, filter AccountFilter, after string, limit int) ([]ledger.Account, error) {
	where := filter.condition()
	where.AndIf(after != "", `a.number > ?`, after)
	return AccountsWhere(ctx, tx, where.Page("a.number", limit), where.Args...)
}

const accountSums = `count(*), coalesce(sum(a.personal), 0)::bigint, coalesce(sum(a.labour), 0)::bigint,
	coalesce(sum(a.frozen), 0)::bigint, coalesce(sum(a.book), 0)::bigint, coalesce(sum(a.in_transit), 0)::bigint`

// TotalAccounts adds up all the accounts that the filter chooses.
func TotalAccounts(ctx context.Context, tx *db.Tx, filter AccountFilter) (ledger.Totals, error) {
	where := filter.condition()
	return db.One[ledger.Totals](ctx, tx, `select `+accountSums+` from accounts a where a.institution_id = $1 and `+where.String(),
		append([]any{tx.Institution()}, where.Args...)...)
}

// Wings returns the wings that have accounts, in order.
func Wings(ctx context.Context, tx *db.Tx) ([]string, error) {
	return db.Values[string](ctx, tx, `select distinct wing from accounts where institution_id = $1 and wing <> '' order by wing`, tx.Institution())
}

// AccountsByID returns the accounts with the ids, without their holds.
func AccountsByID(ctx context.Context, tx *db.Tx, ids ...ledger.AccountID) (map[ledger.AccountID]ledger.Account, error) {
	accounts, err := AccountsWhere(ctx, tx, `a.id = any($2)`, ids)
	byID := make(map[ledger.AccountID]ledger.Account, len(accounts))
	for _, account := range accounts {
		byID[account.ID] = account
	}
	return byID, err
}
