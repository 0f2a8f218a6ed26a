package daydb_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

var (
	desk     = slices.Concat(daydb.Reviews, ledgerdb.Reviews, prisonerdb.Reviews)
	shanghai = time.FixedZone("", 8*60*60)
	parseDay = calendar.MustParse
)

// rig is books whose clock the test sets. Accounts A and B are open and empty.
type rig struct {
	*dbtest.Books
	tb testing.TB
}

func newRig(tb testing.TB, more ...ledgerdb.NewAccount) rig {
	tb.Helper()
	return rig{Books: dbtest.NewBooks(tb, append(more, dbtest.Prisoner("A", "0", "0"), dbtest.Prisoner("B", "0", "0"))...), tb: tb}
}

// on sets the clock to noon of a day.
func (r rig) on(d calendar.Day) rig { return r.at(d.Start(shanghai).Add(12 * time.Hour)) }

func (r rig) at(instant time.Time) rig {
	r.DB.Clock = func() time.Time { return instant }
	return r
}

func (r rig) post(order func(*db.Tx) ledger.Order) (posted ledger.Result) {
	r.tb.Helper()
	r.Do(r.Clerk, func(tx *db.Tx) (err error) {
		posted, err = ledgerdb.PostOne(r.tb.Context(), tx, order(tx))
		return err
	})
	return posted
}

// cash is money in that the bank has yet to show, so the books still reconcile.
func (r rig) cash(number, amount string, valueDay calendar.Day) ledger.Result {
	r.tb.Helper()
	account := r.Account(number).ID
	return r.post(func(tx *db.Tx) ledger.Order {
		return ledger.Credit{
			ID: tx.CallerID(rand.Text()), Kind: ledger.KindCash, Account: account, Amount: money.MustParse(amount),
			Unbanked: true, Details: ledger.Details{ValueDay: valueDay},
		}
	})
}

func (r rig) buy(number, amount string) (bought ledger.Result) {
	r.tb.Helper()
	r.Do(r.Clerk, func(tx *db.Tx) (err error) {
		bought, err = prisonerdb.MakePurchase(r.tb.Context(), tx, prisonerdb.Purchase{Key: rand.Text(), Account: number, Amount: money.MustParse(amount)})
		return err
	})
	return bought
}

func (r rig) request(through calendar.Day) (review.Review, error) {
	return db.Write(r.tb.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		return daydb.RequestClose(r.tb.Context(), tx, rand.Text(), through, "")
	})
}

func (r rig) approve(actor access.Actor, asked review.Review) error {
	return r.DB.Write(r.tb.Context(), actor, func(tx *db.Tx) error {
		_, err := desk.Approve(r.tb.Context(), tx, asked.ID, "")
		return err
	})
}

func (r rig) close(through calendar.Day) {
	r.tb.Helper()
	asked, err := r.request(through)
	require.NoError(r.tb, err)
	require.NoError(r.tb, r.approve(r.Supervisor, asked))
}

func read[T any](r rig, get func(*db.Tx) (T, error)) T {
	r.tb.Helper()
	value, err := db.Read(r.tb.Context(), r.DB, r.Clerk, get)
	require.NoError(r.tb, err)
	return value
}

func (r rig) sheet(d calendar.Day) day.SignedSheet {
	r.tb.Helper()
	return read(r, func(tx *db.Tx) (day.SignedSheet, error) { return daydb.Sheet(r.tb.Context(), tx, d) })
}

func (r rig) dayFaults() []string {
	r.tb.Helper()
	key, _ := r.DB.Keys.SigningKey().Public().(ed25519.PublicKey)
	return db.Map(read(r, func(tx *db.Tx) (daydb.Report, error) { return daydb.Verify(r.tb.Context(), tx, key) }).Faults, phrase.Message.String)
}

// tamper changes the tables as their owner could, behind Bursar's back.
func (r rig) tamper(sql string) {
	r.tb.Helper()
	r.Tampered = true
	_, err := r.DB.Pool.Exec(r.tb.Context(), `
		alter table closed_days disable trigger user; alter table closing_balances disable trigger user;
		alter table entries disable trigger user; `+sql)
	require.NoError(r.tb, err)
}
