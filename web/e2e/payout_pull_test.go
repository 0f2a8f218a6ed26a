package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// deposit has the bank take some deposits for Wang, of different sizes, and returns their sum.
func (r payoutRig) deposit(count int, ago time.Duration) (sum money.Amount) {
	for range count {
		line, err := r.Farm.Book(farmsim.Movement{
			Account: webtest.BankAccount, Amount: money.Yuan + money.Amount(len(r.Farm.Ledger())), Memo: webtest.Wang, At: time.Now().Add(-ago),
		})
		require.NoError(r.t, err)
		sum += line.Amount
	}
	return sum
}

func (r payoutRig) pull() {
	r.requestPull()
	r.idle()
}

func (r payoutRig) requestPull() {
	r.Write(access.Clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(r.t.Context(), tx, webtest.BankAccount)
		if err != nil {
			return err
		}
		return payoutdb.RequestPull(r.t.Context(), tx, bank.ID)
	})
}

// deposited is what has reached the books. Farm shows no memo, so it waits in suspense until a file does.
func (r payoutRig) deposited() money.Amount {
	return r.balances(webtest.Wang).Book - 7000*money.Yuan + webtest.Value[money.Amount](r.Site, `select sum(book)::bigint from accounts where kind = 'suspense'`)
}

func (r payoutRig) gaps() int {
	return webtest.Value[int](r.Site, `select count(*) from discrepancies where cause like 'pull:%' and closed_at is null`)
}

func TestAPullTakesEachLineOnceAndOnlyFromAWholeList(t *testing.T) {
	r := payoutStart(t)
	sum := r.deposit(2, 3*day) + r.deposit(2, 0)
	for _, spoil := range faults(farmsim.ListPartial, farmsim.Collision) {
		r.Farm.Script(spoil)
		r.pull()
		assert.Zero(t, r.deposited())
	}
	r.pull()
	assert.Equal(t, sum, r.deposited(), "a recovery finds the earlier days")
	assert.Equal(t, r.Farm.Accounts()[0].Balance, webtest.Value[money.Amount](r.Site, `select balance from balance_readings`))

	sum += r.deposit(1, 0)
	r.Farm.Script(farmsim.BalanceNull)
	r.pull()
	assert.Equal(t, sum, r.deposited())
	assert.Equal(t, 1, webtest.Value[int](r.Site, `select count(*) from balance_readings where balance is null`))
	assert.Zero(t, r.gaps())
}

func TestPullsComeByThemselves(t *testing.T) {
	r := payoutStart(t, "pull_every: 0.2s")
	id := r.pay(farmsim.UnknownPaid)
	sum := r.deposit(1, 0)
	r.Await("the deposit", func() bool { return r.deposited() == sum })
	r.await(id, ledger.Success) // by its line
	assert.Empty(t, r.doubts(id))
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestAPullThatWeDidNotOrderIsWelcome(t *testing.T) {
	r := payoutStart(t)
	r.Farm.SetCallbackURL(r.URL + payout.CallbackPath(r.DB.Keys, "farm"))
	r.Farm.SetAutoPull(true)
	sum := r.deposit(1, 0)
	r.Await("the deposit", func() bool { return r.deposited() == sum })
	r.idle()
	assert.Equal(t, sum, r.deposited())
}

func TestAGapBeyondTheWindowAsksForAFile(t *testing.T) {
	r := payoutStart(t)
	sum := r.deposit(1, 9*day)
	r.pull()
	sum += r.deposit(10, 6*day) + r.deposit(45, 4*day) + r.deposit(5, 3*day)
	r.pull()
	assert.Less(t, r.deposited(), sum)
	assert.Equal(t, 1, r.gaps())

	r.importStatement()
	r.Await("the gap to close", func() bool { return r.gaps() == 0 })
	assert.Equal(t, sum, r.deposited())
}

func TestAGapOfTodayClosesWithAStatementThatReachesPastIt(t *testing.T) {
	r := payoutStart(t)
	r.Farm.StopClock(time.Now()) // so that midnight cannot come between the lines
	book := func(count int) {
		for range count {
			_, err := r.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: money.Yuan + money.Amount(len(r.Farm.Ledger())), Memo: webtest.Wang})
			require.NoError(t, err)
		}
	}
	book(1)
	r.pull()
	r.importStatement()
	book(60)
	r.pull()
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.ClosePullGaps(t.Context(), tx) })
	assert.Equal(t, 1, r.gaps(), "the statement ends before the gap")

	r.importStatement()
	r.Await("the gap to close", func() bool { return r.gaps() == 0 })
}

func TestPagingClosesAGapAtKTB(t *testing.T) {
	r := payoutLoad(t, strings.Replace(payoutSiteFile(), "bank: SCB", "bank: KTB", 1))
	r.Serve()
	sum := r.deposit(120, 3*day)
	r.pull()
	assert.Equal(t, sum, r.deposited())
	assert.Zero(t, r.gaps())
}

func TestPagingCrossesTheEndOfAMonth(t *testing.T) {
	r := payoutLoad(t, strings.Replace(payoutSiteFile(), "bank: SCB", "bank: KTB", 1))
	r.Serve()
	sum := r.deposit(1, 100*day)
	r.pull()
	sum += r.deposit(10, 66*day) + r.deposit(55, 33*day)
	r.pull()
	assert.Equal(t, sum, r.deposited())
	assert.Zero(t, r.gaps())
}

func TestAPullThatStopsShortOfTheLastKnownLineIsAGap(t *testing.T) {
	r := payoutStart(t)
	r.deposit(1, 9*day)
	r.pull()
	r.deposit(6, 3*day)
	r.Farm.Script(farmsim.StopsShort, farmsim.StopsShort)
	r.pull()
	assert.Equal(t, 1, r.gaps())
}

func TestALookAlikeAtTheEdgeOfAPullIsAGap(t *testing.T) {
	r := payoutStart(t)
	r.deposit(1, 3*day)
	r.pull()
	twin := r.Farm.Ledger()[0]
	twin.LooksLike, twin.Serial = twin.Fingerprint, ""
	_, err := r.Farm.Book(twin)
	require.NoError(t, err)
	r.deposit(payout.WindowLines-1, 2*day)
	r.pull()
	assert.Equal(t, 1, r.gaps())
}

func TestLinesThatNoPullCanTakeAskForAFile(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*farmsim.Movement){
		"a collision":          func(line *farmsim.Movement) { line.LooksLike = line.Fingerprint },
		"an unknown direction": func(line *farmsim.Movement) { line.Direction = "transfer_in" },
	} {
		t.Run(name, func(t *testing.T) {
			r := payoutStart(t)
			sum := 2 * r.deposit(1, 3*day)
			odd := r.Farm.Ledger()[0]
			odd.Serial = ""
			spoil(&odd)
			_, err := r.Farm.Book(odd)
			require.NoError(t, err)
			sum += r.deposit(1, 0)
			r.pull()
			r.pull()
			assert.Equal(t, 1, r.gaps())
			assert.Empty(t, r.posts(payout.Balance))

			r.importStatement()
			r.Await("the request to close", func() bool { return r.gaps() == 0 })
			sum += r.deposit(1, 0)
			r.pull()
			assert.Equal(t, sum, r.deposited())
			assert.Equal(t, r.Farm.Accounts()[0].Balance, webtest.Value[money.Amount](r.Site, `select balance from balance_readings`))
			assert.Zero(t, r.gaps())
		})
	}
}

func TestPullsThatKeepFailingAskForAFile(t *testing.T) {
	r := payoutStart(t)
	r.deposit(2, 0)
	for range payout.MaxFailedRounds {
		assert.Zero(t, r.gaps())
		r.Farm.Script(farmsim.ListPartial)
		r.pull()
	}
	assert.Equal(t, 1, r.gaps())
	r.pull()
	assert.Zero(t, r.gaps())
}
