package e2e_test

import (
	"crypto/rand"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs"
	"bursar/jobs/farmsim"
	"bursar/web/server"
	"bursar/web/webtest"
)

const day = 24 * time.Hour

// past is a site with no server, whose clock and whose bank's clock the test moves.
type past struct {
	payoutRig
	now time.Time
}

func daysAgo(t *testing.T, days int) *past {
	p := &past{payoutRig: payoutLoad(t, payoutSiteFile("calls_per_second: 1000")), now: time.Now().Add(-time.Duration(days) * day)}
	p.DB = p.DB.At(p.now) // so that it is no leap
	p.DB.Clock = func() time.Time { return p.now }
	return p
}

// pass lets time go by in a few steps, and makes the calls that fall due.
func (p *past) pass(span time.Duration) {
	const steps = 4
	for range steps {
		p.now = p.now.Add(span / steps)
		p.Farm.StopClock(p.now)
		require.NoError(p.t, jobs.StepFarm(p.t.Context(), jobs.Site{
			DB: p.DB, Log: slog.New(slog.DiscardHandler), Getenv: func(name string) string { return p.Env[name] },
		}))
	}
}

// importStatement books a deposit, so that the days before it are whole, and imports all.
func (r payoutRig) importStatement() {
	_, err := r.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: money.Yuan, Memo: webtest.Li})
	require.NoError(r.t, err)
	var file strings.Builder
	require.NoError(r.t, r.Farm.WriteStatement(&file, webtest.BankAccount))
	r.MustRun("statement", "import", r.File("statement.csv", file.String()), "--bank-account", webtest.BankAccount)
}

func (r payoutRig) askToFail(id ref.ID) (request ref.ID, err error) {
	err = r.try(access.Clerk, func(tx *db.Tx) error {
		asked, err := payoutdb.AskToFail(r.t.Context(), tx, rand.Text(), id, "the bank has no such payment")
		request = asked.ID
		return err
	})
	return request, err
}

func (r payoutRig) requireNoRuling(id ref.ID, code string) {
	r.t.Helper()
	_, err := r.askToFail(id)
	require.Equal(r.t, code, fault.Code(err), err)
}

func (r payoutRig) approve(role access.Role, request ref.ID) error {
	return r.try(role, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(r.t.Context(), tx, request, "")
		return err
	})
}

func TestTwoPeopleAndAGaplessStatementFailATimeout(t *testing.T) {
	p := daysAgo(t, 5)
	id := p.pay(farmsim.UnknownUnpaid)
	p.pass(time.Minute)
	p.requireNoRuling(id, "statement_needed")
	p.importStatement() // exported on the same day, so the day may not be over
	p.requireNoRuling(id, "statement_needed")

	p.pass(2 * day)
	p.importStatement()
	edited, err := p.DB.Pool.Exec(t.Context(), `update statements set drift = id where opening is not null`)
	require.NoError(t, err)
	require.Positive(t, edited.RowsAffected())
	request, err := p.askToFail(id)
	require.NoError(t, err, "the chain is measured afresh, whatever was stored")
	p.requireMoney(ledger.Timeout)
	require.Error(t, p.approve(access.Clerk, request))
	require.NoError(t, p.approve(access.Supervisor, request))
	p.requireMoney(ledger.Failed)
	assert.Empty(t, p.doubts(id))
}

func TestADebitThatMayBeThePayoutBarsARuling(t *testing.T) {
	p := daysAgo(t, 5)
	id := p.pay(farmsim.UnknownUnpaid)
	p.pass(2 * day)
	p.importStatement()
	request, err := p.askToFail(id)
	require.NoError(t, err)

	_, err = p.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: -amount})
	require.NoError(t, err)
	p.importStatement()
	assert.Equal(t, "debit_seen", fault.Code(p.approve(access.Supervisor, request)), "the rules are checked again")
	p.requireMoney(ledger.Timeout)
}

func TestAnUnansweredSendIsStoppedThenFailedAfterADay(t *testing.T) {
	p := daysAgo(t, 6)
	id := p.pay(farmsim.LateRequest, farmsim.ServerError, farmsim.ServerError, farmsim.ServerError)
	p.pass(time.Minute)
	p.requireNoRuling(id, "payout_sending")
	var request ref.ID
	p.Write(access.Clerk, func(tx *db.Tx) error {
		asked, err := payoutdb.AskToStop(t.Context(), tx, "stop", id, "the payee has closed the account")
		request = asked.ID
		return err
	})
	require.NoError(t, p.approve(access.Supervisor, request))
	sends := len(p.posts(payout.Transfer))

	p.pass(20 * time.Hour)
	p.requireNoRuling(id, "payout_too_soon")
	p.pass(3 * day)
	p.importStatement()
	request, err := p.askToFail(id)
	require.NoError(t, err)
	require.NoError(t, p.approve(access.Supervisor, request))
	p.requireMoney(ledger.Failed)

	p.Farm.Release() // the first request arrives after all
	p.pass(day)
	assert.Len(t, p.posts(payout.Transfer), sends)
	assert.Len(t, p.Farm.Payments(), 1)
	assert.Equal(t, []string{paidAfterAll}, p.doubts(id))
	p.requireMoney(ledger.Failed)
}
