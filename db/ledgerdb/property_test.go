package ledgerdb_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

// workload draws orders of every type, sound or not, and keeps its own account of
// what the bank holds.
type workload struct {
	*rand.Rand
	prisoners, houses []ledger.AccountID
	made              []ledger.Transaction
	sent              []ledger.Order
	bank              money.Amount
}

func pick[T any](w *workload, from []T) T { return from[w.IntN(len(from))] }

func (w *workload) chance() bool { return w.IntN(3) == 0 }

// recent favours what was made last, since that is what can still change.
func (w *workload) recent(fits func(ledger.Transaction) bool) ledger.Transaction {
	for _, candidate := range w.Perm(min(len(w.made), 60)) {
		if t := w.made[len(w.made)-1-candidate]; fits(t) {
			return t
		}
	}
	return ledger.Transaction{}
}

func (w *workload) order() ledger.Order {
	id, account, amount := dbtest.NewID(), pick(w, w.prisoners), money.Amount(1+w.IntN(9000))
	labour := money.Amount(w.Int64N(int64(amount)))
	hold := w.recent(func(t ledger.Transaction) bool { return t.Kind == ledger.KindFreeze })
	live := w.recent(func(t ledger.Transaction) bool { return !t.State.Ended() })
	done := w.recent(func(t ledger.Transaction) bool { return t.State == ledger.Success })
	uncleared := w.recent(func(t ledger.Transaction) bool { return t.Uncleared != 0 })
	switch w.IntN(18) {
	case 0, 1, 2:
		return ledger.Credit{ID: id, Kind: ledger.KindDeposit, Account: account, Amount: 2 * amount, Into: ledger.Into{Labour: labour}, Unbanked: w.chance()}
	case 3:
		return ledger.Credit{ID: id, Kind: ledger.KindReceipt, Account: pick(w, w.houses), Amount: 3 * amount}
	case 4:
		return ledger.Transfer{ID: id, Kind: ledger.KindPurchase, From: account, To: w.houses[0], Amount: amount, Limited: true}
	case 5:
		return ledger.Transfer{ID: id, Kind: ledger.KindWage, From: pick(w, w.houses), To: account, Amount: amount, Into: ledger.Into{Labour: labour, Reserve: labour / 2}}
	case 6:
		return ledger.Payout{ID: id, Account: account, Amount: amount, Source: ledger.Source{Wait: w.chance()}}
	case 7:
		return ledger.Payout{ID: id, Account: hold.Account, Amount: pick(w, []money.Amount{hold.Amount, amount}), Source: ledger.Source{Hold: hold.ID}}
	case 8, 9, 10:
		return live.Move(pick(w, ledger.States[1:]), phrase.Message{})
	case 11:
		terms := ledger.HoldTerms{Reason: ledger.HoldCourt, Priority: w.IntN(3), SharePercent: w.IntN(101), Floor: labour}
		return ledger.Freeze{ID: id, Account: account, Amount: amount, Terms: terms, Take: ledger.Take(w.IntN(4))}
	case 12:
		return ledger.Release{ID: id, Account: hold.Account, Hold: hold.ID, Amount: pick(w, []money.Amount{0, 0, labour})}
	case 13:
		return ledger.Reverse{
			ID: id, Original: done.ID, Against: pick(w, []ledger.AccountID{0, pick(w, w.houses)}),
			Returned: pick(w, []money.Amount{0, 0, 0, done.Amount, labour}),
		}
	case 14:
		return ledger.Refund{ID: id, Original: done.ID, Amount: 1 + labour/4}
	case 15:
		return ledger.Debit{ID: id, Kind: ledger.KindBankDebit, Account: account, Amount: amount, IntoHolds: w.chance(), Owe: w.chance(), Provisional: w.chance()}
	case 16:
		return ledger.Clear{Transaction: uncleared.ID, Amount: uncleared.Uncleared}
	default:
		if len(w.sent) == 0 {
			return w.order()
		}
		return pick(w, w.sent)
	}
}

// accept moves the bank's balance by what the order says that the bank did.
func (w *workload) accept(order ledger.Order, result ledger.Result) {
	if clearing, ok := order.(ledger.Clear); ok {
		w.bank += clearing.Amount
		return
	}
	w.sent = append(w.sent, order)
	if result.Replayed {
		return
	}
	switch order := order.(type) {
	case ledger.Credit:
		if !order.Unbanked {
			w.bank += order.Amount
		}
	case ledger.Debit:
		if !order.Provisional {
			w.bank -= order.Amount
		}
	case ledger.Reverse:
		if result.From == 0 {
			w.bank += order.Returned
		} else {
			w.bank -= order.Returned
		}
	}
}

func TestRandomOrdersBreakNoInvariant(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			books := dbtest.NewBooks(t, dbtest.Prisoner("1", "50", "50"), dbtest.Prisoner("2", "0", "0"), dbtest.Prisoner("3", "0", "9"))
			books.Set(func(s *settings.Settings) { s.LabourFirst, s.ReturnToPersonal = seed%2 == 1, seed >= 2 })
			w := &workload{Rand: rand.New(rand.NewPCG(seed, 0)), bank: books.Bank.OpeningBalance}
			for _, number := range []string{"1", "2", "3"} {
				w.prisoners = append(w.prisoners, books.Account(number).ID)
			}
			for _, kind := range ledger.HouseKinds {
				w.houses = append(w.houses, books.House(kind).ID)
			}

			accepted := map[string]bool{}
			for range 150 {
				orders := db.Map(make([]int, 1+w.IntN(8)), func(int) ledger.Order { return w.order() })
				books.Do(books.Clerk, func(tx *db.Tx) error {
					outcomes, err := ledgerdb.PostEach(t.Context(), tx, orders...)
					require.NoError(t, err, "%+v", orders)
					for i, outcome := range outcomes {
						if outcome.Refusal == nil {
							w.accept(orders[i], outcome.Result)
							accepted[fmt.Sprintf("%T", orders[i])] = true
						}
					}
					requireSound(t, tx, w)
					return nil
				})
			}
			require.Len(t, accepted, 10, "every type of order that moves money was accepted at least once")
		})
	}
}

// requireSound checks that money is neither made nor lost.
func requireSound(t *testing.T, tx *db.Tx, w *workload) {
	t.Helper()
	accounts, err := ledgerdb.AccountsWhere(t.Context(), tx, `true`)
	require.NoError(t, err)
	require.NoError(t, ledgerdb.LoadHolds(t.Context(), tx, accounts))
	var general, inTransit money.Amount
	for _, account := range accounts {
		require.False(t, account.Broken, account.Number)
		general, inTransit = general+account.Book, inTransit+account.InTransit
		for _, hold := range account.Holds {
			require.False(t, hold.Reason == ledger.HoldDebt && hold.Held() > 0, "a debt freezes nothing")
		}
	}
	var uncleared, travelling money.Amount
	require.NoError(t, tx.QueryRow(t.Context(), `
		select coalesce(sum(uncleared), 0), coalesce(sum(amount) filter (where state in ('pending', 'bank_submitted', 'timeout')), 0)
		from transactions`).Scan(&uncleared, &travelling))
	require.Equal(t, w.bank+uncleared, general)
	require.Equal(t, travelling, inTransit)

	w.made, err = ledgerdb.TransactionsWhere(t.Context(), tx, `t.no > (select max(no) - 60 from transactions) order by t.no`)
	require.NoError(t, err)
}
