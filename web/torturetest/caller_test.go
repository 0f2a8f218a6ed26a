package torturetest_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

// caller is one till, clerk and payer, working through its own random sequence.
type caller struct {
	*world
	*rand.Rand
	name  string
	count int
	// sent are requests that were acknowledged, as they can be sent again.
	sent      []func()
	purchases []apiclient.Transaction
	holds     []ledger.Release
}

// None of these makes the bank pay another amount or payee, so the books must come out at 0.00.
var faults = []farmsim.Fault{
	farmsim.DropRequest, farmsim.LateRequest, farmsim.ServerError, farmsim.TooMany, farmsim.Reject, farmsim.DropAnswer,
	farmsim.BadGateway, farmsim.HTML, farmsim.CutOff, farmsim.Nulls, farmsim.ReviewMismatch, farmsim.EnqueueFailed,
	farmsim.DeviceLocked, farmsim.UnknownUnpaid, farmsim.InterruptedUnpaid, farmsim.StrangeError, farmsim.Stuck,
	farmsim.UnknownPaid, farmsim.InterruptedPaid, farmsim.Deferred, farmsim.NullResult, farmsim.NoCallback, farmsim.DoubleCallback,
	farmsim.ListPartial, farmsim.BalanceNull,
}

func pick[T any](c *caller, from []T) T { return from[c.IntN(len(from))] }

func patiently(done func() bool) bool {
	for deadline := time.Now().Add(webtest.Patience); time.Now().Before(deadline); pause() {
		if done() {
			return true
		}
	}
	return false
}

func (c *caller) act() {
	c.count++
	key, account, fen := fmt.Sprint(c.name, "-", c.count), prisoner(c.IntN(prisoners)), 1+c.Int64N(9000)
	switch roll := c.IntN(1000); {
	case roll < 600:
		c.purchase(key, account, 1+fen/4)
	case roll < 700 && len(c.sent) > 0:
		pick(c, c.sent)()
	case roll < 750 && len(c.purchases) > 0:
		c.refund(key, pick(c, c.purchases), 1+fen/10)
	case roll < 800:
		c.payout(key, account, fen)
	case roll < 860:
		c.deposit(key, account, (1+fen%4)*5000)
	case roll < 900:
		c.review(c.IntN(6) == 0)
	case roll < 950:
		c.freezeOrRelease(key, account, fen)
	case roll < 975:
		c.Farm.Script(pick(c, faults))
	case roll < 990:
		c.endorse(key, fen*7)
	case roll < 996:
		c.returnPayment()
	default:
		c.importStatement(c.IntN(40))
	}
}

func (w *world) client(server int) apiclient.Client {
	return apiclient.Client{URL: w.urls[server%len(w.urls)], ID: "till", Key: w.key, HTTP: &http.Client{Timeout: webtest.Patience}}
}

// post sends a request to either server until one says yes or no. A yes may be asked for again later.
func post[Body any](c *caller, path, key string, body Body) (made apiclient.Transaction, accepted bool) {
	send := func() (answer apiclient.Transaction, err error) {
		server := c.IntN(len(c.urls))
		if !patiently(func() bool {
			server++
			answer, err = apiclient.Post[apiclient.Transaction](c.t.Context(), c.client(server), "/api/v1"+path, key, body)
			problem, answered := errors.AsType[*apiclient.Problem](err)
			return err == nil || answered && problem.Status < 500 && problem.Status != http.StatusTooManyRequests
		}) {
			c.t.Errorf("%s %s got no answer: %v", path, key, err)
		}
		return answer, err
	}
	made, err := send()
	if problem, refused := errors.AsType[*apiclient.Problem](err); refused {
		assert.Equal(c.t, http.StatusUnprocessableEntity, problem.Status, "%s %s: %v", path, key, err)
	}
	if err == nil {
		c.sent = append(c.sent, func() {
			again, err := send()
			assert.NoError(c.t, err, key)
			assert.Equal(c.t, made.ID, again.ID, "the same key gives the first result")
		})
	}
	return made, err == nil
}

func (c *caller) purchase(key, account string, fen int64) {
	if made, ok := post(c, "/purchases", key, apiclient.Order{Account: account, Amount: yuan(fen)}); ok {
		c.purchases = append(c.purchases, made)
		c.model.moved(made.ID, account, -fen)
	}
}

func (c *caller) refund(key string, purchase apiclient.Transaction, fen int64) {
	if made, ok := post(c, "/refunds", key, map[string]string{"purchase": purchase.ID, "amount": yuan(fen)}); ok {
		c.model.moved(made.ID, purchase.Account, fen)
	}
}

// payout pays an account that no other payout does, so that the bank's ledger tells whose each payment is.
func (c *caller) payout(key, account string, fen int64) {
	payee := fmt.Sprintf("62%s%08d", strings.TrimPrefix(c.name, "c"), c.count)
	order := apiclient.Order{Account: account, Amount: yuan(fen), ToBank: "KTB", ToAccount: payee, ToName: "示例收款人" + payee}
	if made, ok := post(c, "/payouts", key, order); ok {
		c.model.ordered(payee, payout{id: made.ID, account: account, fen: fen})
	}
}

func (c *caller) deposit(key, account string, fen int64) {
	_, err := c.Farm.Book(farmsim.Movement{Account: bankAccount, Amount: money.Amount(fen), PartyName: "示例汇款人", PartyAccount: "6100000001", Memo: account})
	assert.NoError(c.t, err, key)
	c.model.moved("", account, fen)
}

func (c *caller) returnPayment() {
	if payments := c.Farm.Payments(); len(payments) > 0 {
		if payment := pick(c, payments); c.model.returning(payment.PartyAccount) {
			_, err := c.Farm.Return(payment.Key, 0)
			assert.NoError(c.t, err)
		}
	}
}

// importStatement imports the bank's export without its oldest lines, so that files overlap each other and the pulls.
func (w *world) importStatement(skip int) bool {
	w.importing.Lock()
	defer w.importing.Unlock()
	var file bytes.Buffer
	assert.NoError(w.t, w.Farm.WriteStatement(&file, bankAccount))
	title, lines, _ := strings.Cut(file.String(), "摘要\n")
	rows := strings.SplitAfter(lines, "\n")
	if skip = min(skip, w.model.imported); len(rows) <= skip+1 {
		return true
	}
	result := w.operator.Run("statement", "import", w.File("statement.csv", title+"摘要\n"+strings.Join(rows[skip:], "")), "--bank-account", bankAccount)
	assert.NotEqual(w.t, 2, result.Status, "an honest statement is never refused: %s", result.Err)
	if result.Status == 0 {
		w.model.imported = len(rows) - 1
	}
	return result.Status == 0
}

// freezeOrRelease changes no book balance, but makes others' orders short, and gives the sweeps holds to check.
func (c *caller) freezeOrRelease(key, number string, fen int64) {
	var release ledger.Release
	if len(c.holds) > 3 {
		release, c.holds = c.holds[0], c.holds[1:]
	}
	var hold ref.ID
	var account ledger.Account
	refusal := c.write(clerk, func(tx *db.Tx) (err error) {
		if release.ID = tx.CallerID(key); release.Account != 0 {
			_, err = ledgerdb.PostOne(c.t.Context(), tx, release)
			return err
		}
		if account, err = ledgerdb.Prisoner(c.t.Context(), tx, number); err != nil {
			return err
		}
		hold = tx.CallerID(key)
		terms := ledger.HoldTerms{Reason: ledger.HoldOther, SharePercent: 30}
		_, err = ledgerdb.Freeze(c.t.Context(), tx, ledger.Freeze{ID: hold, Account: account.ID, Amount: money.Amount(fen * 20), Terms: terms, Take: ledger.TakeAndWait})
		return err
	})
	assert.Empty(c.t, refusal, key)
	if !hold.IsZero() {
		c.holds = append(c.holds, ledger.Release{Account: account.ID, Hold: hold})
	}
}

type piece struct{ ID, Amount, Available string }

func (c *caller) endorse(key string, fen int64) {
	stock, err := apiclient.Get[struct{ Items []piece }](c.t.Context(), c.client(c.count), "/api/v1/bills?holder=H01")
	if err != nil || len(stock.Items) == 0 {
		return // that server is down
	}
	made, ok := post(c, "/bill-businesses", key, map[string]any{
		"kind": "endorse", "holder": "H01", "memo": pick(c, []string{"", "", "[refuse]", "[reject]", "[lose]"}),
		"counterparty": map[string]string{"name": "示例布料有限公司", "bank": "示例银行", "account": "6300000001"},
		"lines":        []map[string]string{{"bill": pick(c, stock.Items).ID, "amount": yuan(fen)}},
	})
	if ok {
		c.model.endorsed(made.ID, fen)
	}
}
