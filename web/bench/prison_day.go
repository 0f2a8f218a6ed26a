package main

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"time"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/discrepancydb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/web/server"
)

// A day's work makes about 10,000 entries.
const (
	dayPurchases = 4820
	dayDeposits  = 300
	dayPayouts   = 30
	// dayTroubles is how many deposits name nobody, and how many charges no rule knows.
	dayTroubles = 3
	bankCharge  = 15 * money.Yuan
)

// workday is one day's business, and the next morning's work on it.
type workday struct {
	*prison
	today, morning *db.DB
	day            calendar.Day
	sent           []payout.Payout
}

type step struct {
	name string
	do   func(*workday, context.Context) error
}

var (
	buying    = step{"a day's purchases", (*workday).buy}
	paying    = step{"a day's payouts", (*workday).payOut}
	importing = step{"a day's statement", (*workday).importStatement}
	resolving = step{"its suspense and discrepancies", (*workday).resolve}
	closing   = step{"day close", (*workday).closeDay}
	signing   = step{"a checkpoint of the day", (*workday).checkpoint}
	watching  = step{"a look for alerts", (*workday).watch}

	wholeWorkday      = []step{buying, paying, importing, resolving, closing, signing, watching}
	unresolvedWorkday = []step{buying, paying, importing, closing, signing}
)

// play takes the next day through the steps, and says how long each took.
func (p *prison) play(ctx context.Context, steps []step) (took []time.Duration, _ error) {
	w := &workday{prison: p, today: p.DB.At(p.next), morning: p.DB.At(p.next.Add(wholeDay)), day: calendar.Of(p.next, time.UTC)}
	p.next = p.next.Add(wholeDay)
	for _, s := range steps {
		start := time.Now()
		if err := s.do(w, ctx); err != nil {
			return nil, fmt.Errorf("%s, %s: %w", w.day, s.name, err)
		}
		took = append(took, time.Since(start))
	}
	return took, nil
}

func (w *workday) buy(ctx context.Context) error {
	asked := db.Map(make([]int, dayPurchases), func(int) db.Asked[prisonerdb.Purchase] {
		return db.Asked[prisonerdb.Purchase]{By: w.clerk, Request: randomPurchase()}
	})
	return w.today.Write(ctx, w.clerk, func(tx *db.Tx) error {
		answers, err := prisonerdb.MakePurchases(ctx, tx, asked)
		for _, answer := range answers {
			if answer.Refusal != nil {
				return answer.Refusal
			}
		}
		return err
	})
}

func relative(i int) (name, account string) {
	return fmt.Sprintf("示例家属%04d", i), fmt.Sprintf("62%014d", i)
}

// orderPayouts enters a day's payouts, about half of which need review.
func (p *prison) orderPayouts(ctx context.Context, books *db.DB) error {
	return books.Write(ctx, p.clerk, func(tx *db.Tx) error {
		for range dayPayouts {
			of := mathrand.IntN(accounts)
			from, err := ledgerdb.Prisoner(ctx, tx, prisonerNumber(of))
			if err != nil {
				return err
			}
			name, account := relative(of)
			_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
				ID: tx.CallerID(rand.Text()), Account: from.ID, Amount: 2000*money.Yuan + mathrand.N(2000*money.Yuan),
				Payee: payout.Payee{Bank: "ICBC", Account: account, Name: name}, Details: ledger.Details{Memo: "赡养费"},
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *prison) approveAll(ctx context.Context, books *db.DB) error {
	return books.Write(ctx, p.supervisor, func(tx *db.Tx) error {
		pending, err := reviewdb.Where(ctx, tx, `state = 'pending'`)
		for _, asked := range pending {
			if _, err := server.Desk.Approve(ctx, tx, asked.ID, ""); err != nil {
				return err
			}
		}
		return err
	})
}

func (w *workday) payOut(ctx context.Context) error {
	if err := w.orderPayouts(ctx, w.today); err != nil {
		return err
	}
	if err := w.approveAll(ctx, w.today); err != nil {
		return err
	}
	return w.today.Write(ctx, w.clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, bankAccount(0))
		if err != nil {
			return err
		}
		queue, id, err := payoutdb.ExportQueue(ctx, tx, bank)
		if err != nil {
			return err
		}
		w.sent = queue.Payouts
		_, err = payoutdb.ExportFile(ctx, tx, bank.ID, id)
		return err
	})
}

// statementFile has as much come in as went out, so that copies of it follow on from each other.
func (w *workday) statement() []byte {
	file, opening := []byte("交易日期,流水号,对方户名,对方账号,交易金额,余额,摘要\n"), w.balance
	line := func(name, account string, amount money.Amount, memo string) {
		w.lines, w.balance = w.lines+1, w.balance+amount
		file = fmt.Appendf(file, "%s,S%09d,%s,%s,%s,%s,%s\n", w.day, w.lines, name, account, amount, w.balance, memo)
	}
	for _, p := range w.sent {
		line(p.Payee.Name, p.Payee.Account, -p.Amount, payout.Reference(p.ID))
	}
	for i := range money.Amount(dayTroubles) {
		line("", "", -bankCharge-i, "短信服务费")
	}
	for left := money.Amount(dayDeposits); left > 0; left-- {
		to, amount := mathrand.IntN(accounts), (opening-w.balance)/left
		if left > 1 {
			amount = (amount/2 + mathrand.N(amount)) / money.Yuan * money.Yuan
		}
		name, account := relative(to)
		memo := prisonerNumber(to) + " 生活费"
		if left <= dayTroubles {
			memo = "生活费"
		}
		line(name, account, amount, memo)
	}
	return file
}

func (w *workday) importStatement(ctx context.Context) error {
	file := w.statement()
	return w.morning.Write(ctx, w.clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, bankAccount(0))
		if err == nil {
			_, err = reconciledb.ImportFile(ctx, tx, bank.ID, w.day.String()+".csv", file, bankfile.Options{})
		}
		return err
	})
}

// resolve books the bank's charges and assigns what is in suspense.
func (w *workday) resolve(ctx context.Context) error {
	err := w.morning.Write(ctx, w.clerk, func(tx *db.Tx) error {
		charges, err := discrepancydb.Where(ctx, tx, `d.closed_at is null and d.kind = $2`, discrepancy.UnexplainedDebit)
		if err != nil {
			return err
		}
		for _, d := range charges {
			choice := reconcile.Choice{Discrepancy: d.ID, Version: d.Version, Remedy: reconcile.Charge, House: ledger.Fees, Reason: "已向开户行核实"}
			if _, err := reconciledb.Remedy(ctx, tx, rand.Text(), choice); err != nil {
				return err
			}
		}
		credits, err := reconciledb.CreditsWhere(ctx, tx, `true`)
		for _, credit := range credits {
			exit := reconciledb.SuspenseExit{Line: credit.Line.ID, Amount: credit.Amount, Account: prisonerNumber(mathrand.IntN(accounts))}
			clearing := reconciledb.Clearing{Exits: []reconciledb.SuspenseExit{exit}, Reason: "已向汇款人核实"}
			if _, err := reconciledb.RequestClearing(ctx, tx, rand.Text(), clearing); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return w.approveAll(ctx, w.morning)
}

// closeDay is the request, with the reconciliation that it makes, and its approval.
func (w *workday) closeDay(ctx context.Context) error {
	err := w.morning.Write(ctx, w.clerk, func(tx *db.Tx) error {
		_, err := daydb.RequestClose(ctx, tx, rand.Text(), w.day, "")
		return err
	})
	if err != nil {
		return err
	}
	return w.approveAll(ctx, w.morning)
}

func (w *workday) checkpoint(ctx context.Context) error {
	return evidencedb.TakeCheckpoint(ctx, w.morning, evidencedb.FolderIn(w.place.Dir, w.DB.Keys))
}

func (w *workday) watch(ctx context.Context) error {
	return monitordb.Watch(ctx, w.morning, w.system())
}

// expectNothingOpen makes sure that the days' work was carried to its end.
func (p *prison) expectNothingOpen(ctx context.Context) error {
	return p.expect(ctx, 0, `select (select count(*) from discrepancies where closed_at is null) + (select count(*) from reviews where state = 'pending')
		+ (select count(*) from transactions where uncleared <> 0) + (select count(*) from statement_lines where status in ('suspense', 'unexplained'))`)
}
