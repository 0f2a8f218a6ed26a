package reconciledb_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/statement"
)

const (
	zhang = "4401000001"
	li    = "4401000002"
)

var (
	wang = payout.Payee{Bank: "SCB", Account: "6200000000000001", Name: "王五"}
	zhao = payout.Payee{Bank: "SCB", Account: "6200000000000002", Name: "赵六"}
	// nobody stands for a line that shows no other party.
	nobody payout.Payee

	zone = time.FixedZone("Asia/Shanghai", 8*60*60)
	yuan = money.MustParse
)

// world is our books, a bank that keeps its own, and a clock that the test moves.
type world struct {
	*dbtest.Books
	tb  testing.TB
	now time.Time

	balance money.Amount
	// rows are the bank's lines, of which the first imported have been given to us.
	rows     []string
	imported int
}

// pooled returns a world in which Zhang has 300.00 + 200.00 and Li has 5,000.00.
func pooled(tb testing.TB) *world {
	tb.Helper()
	return newWorld(tb, dbtest.NewBooks(tb, dbtest.Prisoner(zhang, "300", "200"), dbtest.Prisoner(li, "5000", "0")))
}

// dedicated returns a world in which Zhang has his own bank account, with 100.00 + 50.00 and 30.00 frozen.
func dedicated(tb testing.TB) *world {
	tb.Helper()
	books, owner := dbtest.NewBooks(tb), dbtest.Prisoner(zhang, "100", "50")
	owner.Frozen = yuan("30")
	books.Bank = books.AddBank(ledger.BankAccount{Number: "2000000001", Kind: ledger.Dedicated, Channel: "farm"}, owner)
	return newWorld(tb, books)
}

func newWorld(tb testing.TB, books *dbtest.Books) *world {
	tb.Helper()
	// The books were opened by the real clock, and the story starts the morning after.
	w := &world{Books: books, tb: tb, now: (calendar.Of(time.Now(), zone) + 1).Start(zone).Add(9 * time.Hour), balance: books.Bank.OpeningBalance}
	books.DB.Clock = func() time.Time { return w.now }
	w.Do(w.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(tb.Context(), tx, payout.Channel{Code: "farm", Kind: payout.ByFarm, Settings: payout.DefaultSettings(payout.ByFarm)})
		return err
	})
	return w
}

func (w *world) wait(d time.Duration) { w.now = w.now.Add(d) }

func (w *world) today() calendar.Day { return calendar.Of(w.now, zone) }

// send makes a payout, sends it, and takes it to a state.
func (w *world) send(from, amount string, to payout.Payee, state ledger.State) ref.ID {
	w.tb.Helper()
	w.wait(time.Second)
	ctx, id, account := w.tb.Context(), dbtest.NewID(), w.Account(from).ID
	w.Do(w.Clerk, func(tx *db.Tx) error {
		p, _, err := payoutdb.Create(ctx, tx, payoutdb.Request{ID: id, Account: account, Amount: yuan(amount), Payee: to, Approved: true})
		require.NoError(w.tb, err)
		if state == ledger.Pending {
			return nil
		}
		p.Suspect = false // as if two people had accepted any equal debit
		require.NoError(w.tb, payoutdb.BeginAttempt(ctx, tx, &p))
		return payoutdb.RecordSend(ctx, tx, &p, payout.Channel{Settings: payout.DefaultSettings(payout.ByFarm)})
	})
	w.end(id, state)
	return id
}

func (w *world) end(id ref.ID, state ledger.State) {
	w.tb.Helper()
	ctx, why := w.tb.Context(), phrase.Literal("the bank’s answer")
	w.Do(w.System, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(ctx, tx, id)
		require.NoError(w.tb, err)
		switch state {
		case ledger.Timeout:
			return payoutdb.MarkUnknown(ctx, tx, &p, why)
		case ledger.Success:
			return payoutdb.Succeed(ctx, tx, &p, why)
		case ledger.Failed:
			return payoutdb.Fail(ctx, tx, &p, why)
		default:
			return nil
		}
	})
}

// book has the bank move money.
func (w *world) book(amount string, party payout.Payee, memo string) {
	w.wait(time.Second)
	w.balance += yuan(amount)
	w.rows = append(w.rows, strings.Join([]string{
		w.now.In(zone).Format(time.DateTime), "S" + strconv.Itoa(10000+len(w.rows)), party.Name, party.Account, amount, w.balance.String(), memo,
	}, ","))
}

// load imports some of the bank's lines.
func (w *world) load(rows []string) {
	w.tb.Helper()
	w.wait(time.Second)
	file := "交易时间,流水号,对方户名,对方账号,交易金额,余额,摘要\n" + strings.Join(rows, "\n")
	w.Do(w.Clerk, func(tx *db.Tx) error {
		_, err := reconciledb.ImportFile(w.tb.Context(), tx, w.Bank.ID, "statement.csv", []byte(file), bankfile.Options{})
		return err
	})
}

// statement imports the lines that are new, and reconciles.
func (w *world) statement() reconcile.Run {
	w.tb.Helper()
	if w.imported < len(w.rows) {
		w.load(w.rows[w.imported:])
		w.imported = len(w.rows)
	}
	return w.run()
}

// run reconciles, and holds the run to the promise that every fen of the difference has a name.
func (w *world) run() reconcile.Run {
	w.tb.Helper()
	w.wait(time.Second)
	run, err := reconciledb.Run(w.tb.Context(), w.DB, w.System, w.Bank.ID)
	require.NoError(w.tb, err)
	var unbooked money.Amount
	for _, d := range w.Discrepancies() {
		unbooked += d.Unbooked
	}
	require.Equal(w.tb, unbooked, run.Difference)
	require.Equal(w.tb, run.Difference, run.Total(reconcile.BankHasLess)+run.Total(reconcile.BankHasMore))
	return run
}

// reading has Farm read a balance between two pulls that find nothing new, and reconciles.
func (w *world) reading(shown string) reconcile.Run {
	w.tb.Helper()
	w.wait(10 * time.Minute)
	w.Do(w.System, func(tx *db.Tx) error {
		require.NoError(w.tb, statementdb.AddReading(w.tb.Context(), tx, w.Bank.ID, statement.Reading{At: w.now, Balance: new(yuan(shown))}))
		return reconciledb.RoundEnded(w.tb.Context(), tx, w.Bank.ID)
	})
	return w.run()
}

// only returns the one open discrepancy, which a second run must find again and not double.
func (w *world) only(kind discrepancy.Kind) discrepancy.Discrepancy {
	w.tb.Helper()
	before := w.Discrepancies()
	w.run()
	require.Equal(w.tb, []discrepancy.Kind{kind}, w.kinds())
	require.Equal(w.tb, before, w.Discrepancies())
	require.NotEmpty(w.tb, reconcile.Advice(kind))
	return before[0]
}

func (w *world) kinds() []discrepancy.Kind {
	return db.Map(w.Discrepancies(), func(d discrepancy.Discrepancy) discrepancy.Kind { return d.Kind })
}

// clean requires that nothing is left to explain or in transit.
func (w *world) clean() {
	w.tb.Helper()
	run := w.statement()
	require.Empty(w.tb, w.Discrepancies())
	require.Equal(w.tb, w.balance, run.GeneralLedger)
	require.Zero(w.tb, run.NetInTransit)
}

// ask has the clerk choose a remedy.
func (w *world) ask(d discrepancy.Discrepancy, choice reconcile.Choice) (review.Review, error) {
	choice.Discrepancy, choice.Version, choice.Reason = d.ID, d.Version, "as the bank’s letter says"
	return db.Write(w.tb.Context(), w.DB, w.Clerk, func(tx *db.Tx) (review.Review, error) {
		return reconciledb.Remedy(w.tb.Context(), tx, dbtest.NewID().String(), choice)
	})
}

func (w *world) approve(id ref.ID) error {
	return w.DB.Write(w.tb.Context(), w.Supervisor, func(tx *db.Tx) error {
		_, err := desk.Approve(w.tb.Context(), tx, id, "")
		return err
	})
}

// remedy takes a choice through review.
func (w *world) remedy(d discrepancy.Discrepancy, choice reconcile.Choice) {
	w.tb.Helper()
	asked, err := w.ask(d, choice)
	require.NoError(w.tb, err)
	require.NoError(w.tb, w.approve(asked.ID))
}

func (w *world) state(id ref.ID) ledger.State { return w.Transaction(id).State }

// buckets returns an account's personal, labour and frozen money.
func (w *world) buckets(number string) string {
	account := w.Account(number)
	return fmt.Sprint(account.Personal, " ", account.Labour, " ", account.Frozen)
}

func (w *world) spend(number, amount string) {
	w.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: w.Account(number).ID, To: w.House(ledger.Canteen).ID, Amount: yuan(amount)})
}

func (w *world) reverse(id ref.ID, against ledger.AccountKind) {
	w.Do(w.Supervisor, func(tx *db.Tx) error {
		_, err := ledgerdb.Reverse(w.tb.Context(), tx, ledgerdb.Reversal{Transaction: id, Against: against, Reason: "paid in error"})
		return err
	})
}

func (w *world) exec(sql string, args ...any) {
	w.tb.Helper()
	_, err := w.DB.Pool.Exec(w.tb.Context(), sql, args...)
	require.NoError(w.tb, err)
}

var desk = slices.Concat(reconciledb.Reviews, ledgerdb.Reviews, payoutdb.Reviews, prisonerdb.Reviews, statementdb.Reviews)
