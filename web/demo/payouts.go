package demo

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs"
	"bursar/jobs/farmsim"
)

// remittance is a prisoner's payout to a relative.
type remittance struct {
	daysAgo, prisoner int
	amount            string
	relative, memo    string
	faults            []farmsim.Fault
	unreviewed        bool
}

var remittances = []remittance{
	{daysAgo: 18, prisoner: 0, amount: "200.00", relative: "母", memo: "赡养费"},
	{daysAgo: 15, prisoner: 6, amount: "150.00", relative: "妻", memo: "子女学费", faults: []farmsim.Fault{farmsim.DropAnswer}},
	{daysAgo: 12, prisoner: 13, amount: "88.00", relative: "父", memo: "医药费", faults: []farmsim.Fault{farmsim.ReviewMismatch}},
	{daysAgo: 9, prisoner: 21, amount: "120.00", relative: "姐", memo: "还款", faults: []farmsim.Fault{farmsim.Reject}},
	{daysAgo: 7, prisoner: 34, amount: "260.00", relative: "母", memo: "赡养费", faults: []farmsim.Fault{farmsim.Deferred}},
	{daysAgo: 5, prisoner: 42, amount: "180.00", relative: "兄", memo: "家用", faults: []farmsim.Fault{farmsim.UnknownUnpaid}},
	{daysAgo: 0, prisoner: 1, amount: "240.00", relative: "母", memo: "赡养费", unreviewed: true},
	{daysAgo: 0, prisoner: 17, amount: "95.50", relative: "妻", memo: "家用", unreviewed: true},
}

// payouts sends money home: some at once, some after a fault, one with an unknown
// outcome that two people can rule on, and two that await the supervisor.
func payouts(p *Prison) {
	for i, r := range remittances {
		var id ref.ID
		p.Do(p.Ago(r.daysAgo, 9, 10+i), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
			id = remittanceID(tx, i)
			return p.remit(ctx, tx, id, r)
		})
		if r.unreviewed {
			continue
		}
		approved := p.Ago(r.daysAgo, 10, 30)
		p.Do(approved, access.Supervisor, func(ctx context.Context, tx *db.Tx) error { return approvePayout(ctx, tx, id) })
		p.Scene(approved, func(ctx context.Context, books *db.DB) error {
			p.Farm.Script(r.faults...)
			return p.WorkFarm(ctx, books)
		})
	}
}

func remittanceID(tx *db.Tx, i int) ref.ID { return tx.CallerID(fmt.Sprint("remittance-", i)) }

func (p *Prison) remit(ctx context.Context, tx *db.Tx, id ref.ID, r remittance) error {
	prisoner, err := ledgerdb.Prisoner(ctx, tx, p.Site.Accounts[r.prisoner].Number)
	if err != nil {
		return err
	}
	payee := payout.Payee{Bank: "ABC", Account: fmt.Sprintf("62000000000002%02d", r.prisoner), Name: prisoner.Name + "之" + r.relative}
	if err := payoutdb.SavePayee(ctx, tx, prisoner.ID, payee, "家属"); err != nil {
		return err
	}
	_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
		ID: id, Account: prisoner.ID, Amount: money.MustParse(r.amount), Payee: payee, Details: ledger.Details{Memo: r.memo},
	})
	return err
}

// duplicatePayout has someone pay a relative in the bank's portal. The clerk enters the same payment
// the next day, and Bursar stops it.
func duplicatePayout(p *Prison) {
	const amount = 50 * money.Yuan
	payee := payout.Payee{Bank: "ICBC", Account: "6200000000000078", Name: "示例家属78"}
	p.atBank(farmsim.Movement{At: p.Ago(2, 10, 0), Amount: -amount, PartyName: payee.Name, PartyAccount: payee.Account, Memo: "网银转账"})
	p.Do(p.Ago(0, 9, 30), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		from, err := ledgerdb.Prisoner(ctx, tx, p.Site.Accounts[len(p.Site.Accounts)-7].Number)
		if err != nil {
			return err
		}
		_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
			ID: tx.CallerID("duplicate"), Account: from.ID, Amount: amount, Payee: payee, Details: ledger.Details{Memo: "家用"},
		})
		return err
	})
}

// WorkFarm does within a scene what the jobs would do over the next few minutes:
// it sends the payouts that are ready, and follows them.
func (p *Prison) WorkFarm(ctx context.Context, books *db.DB) error {
	const steps = 6
	defer p.Farm.StopClock(time.Time{})
	for step := range steps {
		at := books.Clock().Add(time.Duration(step+1) * 30 * time.Second)
		if at.After(p.now) {
			return nil // the jobs take over
		}
		p.Farm.StopClock(at)
		site := jobs.Site{DB: books.At(at), Log: slog.New(slog.DiscardHandler), Getenv: func(string) string { return p.Farm.APIKey() }}
		if err := jobs.StepFarm(ctx, site); err != nil {
			return err
		}
	}
	return nil
}
