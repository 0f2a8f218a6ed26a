package daydb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

const (
	benchPrisoners = 5000
	benchPurchases = 500 // a day
)

// prison is 5,000 prisoners with some days of purchases behind them.
type prison struct {
	rig
	accounts []ledger.Account
	today    calendar.Day
}

func newPrison(b *testing.B, history int) *prison {
	b.Helper()
	var accounts []ledgerdb.NewAccount
	for i := range benchPrisoners {
		accounts = append(accounts, dbtest.Prisoner(fmt.Sprintf("%05d", i), "9000", "0"))
		accounts[i].Wing = fmt.Sprint(i % 20)
	}
	p := &prison{rig: newRig(b, accounts...)}
	p.Tampered = true // only to skip verifying all that history
	p.today = read(p.rig, func(tx *db.Tx) (calendar.Day, error) { return tx.Day, nil })
	p.accounts = read(p.rig, func(tx *db.Tx) ([]ledger.Account, error) {
		return ledgerdb.AccountsWhere(b.Context(), tx, `a.book > 0 order by a.id`)
	})
	for i := range history {
		if p.shop(); (i+1)%90 == 0 || i == history-1 {
			_, err := p.DB.Pool.Exec(b.Context(), `analyze`)
			require.NoError(b, err)
			p.close(p.today - 1)
		}
	}
	return p
}

// shop posts a day's purchases, and ends the day.
func (p *prison) shop() {
	canteen := p.House(ledger.Canteen).ID
	p.on(p.today).Do(p.Clerk, func(tx *db.Tx) error {
		orders := make([]ledger.Order, benchPurchases)
		for i := range orders {
			buyer := p.accounts[(int(p.today)*benchPurchases+i)%benchPrisoners]
			orders[i] = ledger.Transfer{ID: tx.CallerID(fmt.Sprint(p.today, i)), Kind: ledger.KindPurchase, From: buyer.ID, To: canteen, Amount: money.Yuan}
		}
		_, err := ledgerdb.Post(p.tb.Context(), tx, orders...)
		return err
	})
	p.today++
	p.on(p.today)
}

// BenchmarkDays closes a day of the same size after a short history and a long one, and
// reads the papers of the last 30 days. A close is the request, its reconciliation and the approval.
func BenchmarkDays(b *testing.B) {
	for _, history := range []int{30, 365} {
		b.Run(fmt.Sprintf("history=%d", history), func(b *testing.B) {
			p := newPrison(b, history)
			ctx, month := b.Context(), day.Period{From: p.today - 30, To: p.today - 1}
			reading := func(name string, get func(*db.Tx) error) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						require.NoError(b, p.DB.Read(ctx, p.Clerk, get))
					}
				})
			}
			reading("statement", func(tx *db.Tx) error { return only(daydb.AccountStatement(ctx, tx, "00001", month)) })
			reading("wings", func(tx *db.Tx) error { return only(daydb.WingSheets(ctx, tx, "", month)) })
			reading("trial", func(tx *db.Tx) error { return only(daydb.TrialBalance(ctx, tx, month)) })
			reading("journal", func(tx *db.Tx) error { return only(daydb.JournalTotals(ctx, tx, month)) })
			reading("trends", func(tx *db.Tx) error { return only(daydb.Trends(ctx, tx)) })
			b.Run("close", func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					p.shop()
					b.StartTimer()
					p.close(p.today - 1)
				}
			})
		})
	}
}

func only[T any](_ T, err error) error { return err }
