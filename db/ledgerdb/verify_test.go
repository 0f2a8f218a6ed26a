package ledgerdb_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
)

const first = `(select id from accounts where number = '1')`

func TestVerifyNamesEachChangeMadeBehindItsBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sql, want     string
		stops, recent bool
	}{
		"a balance":       {`update accounts set personal = personal + 1, book = book + 1 where number = '1'`, "1: The seal on the account’s balances", true, true},
		"a hold":          {`update holds set expires_on = '2020-01-01'`, "1: The account’s holds were changed", true, true},
		"a deleted hold":  {`delete from holds`, "1: The account’s holds were changed", true, true},
		"a transaction":   {`update transactions set memo = 'x' where kind = 'purchase'`, "1: The seal on transaction", false, true},
		"an amount":       {`update transactions set amount = amount + 1 where kind = 'purchase'`, "and its entries do not agree", false, true},
		"no transaction":  {`delete from transactions where kind = 'purchase'`, "and its entries do not agree", false, true},
		"an entry's day":  {`update entries set value_day = value_day - 1 where seq = 2 and account_id = ` + first, "1: The seal on entry 2", false, false},
		"a deleted entry": {`delete from entries where seq = 2 and account_id = ` + first, "1: Entry 2 of the account is missing", false, true},
		"a cut tail":      {`delete from entries where seq = 3 and account_id = ` + first, "1: The account’s chain should end at entry 3", false, true},
		"no account":      {`delete from holds; delete from accounts where number = '1'`, "that no longer exists", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			books := dbtest.NewBooks(t, dbtest.Prisoner("1", "100", "0"), dbtest.Prisoner("2", "100", "0"))
			_, err := buy(t, books, books.DB, "k", "1", yuan)
			require.NoError(t, err)
			books.MustPost(ledger.Freeze{ID: dbtest.NewID(), Account: books.Account("1").ID, Amount: yuan, Terms: ledger.HoldTerms{Reason: ledger.HoldCourt}})
			recentFaults := func() int {
				return len(dbtest.Get(books, func(tx *db.Tx) (ledgerdb.Report, error) {
					return ledgerdb.VerifyRecent(t.Context(), tx, books.Bank.ID, tx.Day-1)
				}).Faults)
			}
			require.Empty(t, books.Faults())
			require.Zero(t, recentFaults())

			books.Tampered = true
			_, err = books.DB.Pool.Exec(t.Context(), `alter table entries disable trigger append_only; `+c.sql)
			require.NoError(t, err)

			require.Contains(t, strings.Join(books.Faults(), "\n"), c.want)
			require.Equal(t, c.recent, recentFaults() > 0)
			_, err = buy(t, books, books.DB, "again", "1", yuan)
			require.Equal(t, c.stops, fault.Code(err) == "broken_seal")
			_, err = buy(t, books, books.DB, "other", "2", yuan)
			require.NoError(t, err, "other accounts go on")
		})
	}
}

func TestTheDatabaseGuardsTheBooksItself(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "100", "0"))
	for sql, want := range map[string]string{
		`update entries set bank = 0`:                  "append-only",
		`delete from entries`:                          "append-only",
		`truncate entries`:                             "append-only",
		`update audit_records set actor = ''`:          "append-only",
		`delete from audit_records`:                    "append-only",
		`truncate audit_records cascade`:               "append-only",
		`update accounts set book = book + 1`:          "buckets_add_up",
		`update accounts set personal = -1, book = -1`: "none_negative",
	} {
		_, err := books.DB.Pool.Exec(t.Context(), sql)
		require.ErrorContains(t, err, want, sql)
	}
}
