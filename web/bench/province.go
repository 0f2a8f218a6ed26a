package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// staffWorkday leaves checkpoints and alerts to the server that runs beside it.
var staffWorkday = []step{buying, paying, importing, resolving, closing}

// province compares a prison that has its database to itself with one that shares it.
func province(ctx context.Context, b *bench, table io.Writer) error {
	var prisons [2]*prison
	for side, others := range []int{0, b.prisons - 1} {
		start := time.Now()
		p, err := b.oldPrison(ctx, sampleDays*entriesPerDay, others)
		if err != nil {
			return err
		}
		prisons[side] = p
		fmt.Fprintf(os.Stderr, "province: a prison and %d others made in %.0f s\n", others, time.Since(start).Seconds())
	}
	// One after the other, or the province's periodic jobs would slow the lone prison too.
	views, steps := make([]timings, len(pages)), make([]timings, len(staffWorkday))
	for side, p := range prisons {
		if err := p.timeServed(ctx, views, steps, side); err != nil {
			return err
		}
	}
	fmt.Fprintf(table, "milliseconds, at one prison\tmedian alone\tamong %d\tratio\ttarget\tp95 alone\tamong %[1]d\n", b.prisons)
	writeTimings(table, views, staffWorkday, steps)
	return nil
}

// timeServed has each round view the pages and play a day, while the server does its jobs for every institution.
func (p *prison) timeServed(ctx context.Context, views, steps []timings, side int) (err error) {
	if _, err := p.admin.Exec(ctx, `checkpoint`); err != nil {
		return err
	}
	u, leave, err := p.visit(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, leave()) }()
	for range p.rounds {
		if err := u.view(ctx, viewsPerRound, views, side); err != nil {
			return err
		}
		took, err := p.play(ctx, staffWorkday)
		if err != nil {
			return err
		}
		for i := range took {
			steps[i][side] = append(steps[i][side], took[i])
		}
	}
	return nil
}

// addNeighbours gives the database further prisons. Their accounts are real, so the server's jobs
// have them to look after. Their days are copies of the sample, at accounts and banks that do not exist.
func (p *prison) addNeighbours(ctx context.Context, count int) error {
	if err := p.fill(ctx, count, elsewhere); err != nil {
		return err
	}
	for k := 1; k <= count; k++ {
		file, err := withAccounts(fmt.Sprintf(`
time_zone: UTC
institutions: [{code: B%02d, name: 示例第%[1]d监狱}]
bank_accounts: [{number: %[2]q, bank: SCB, opening_date: %[3]s, opening_balance: "%[4]s"}]
`, k+1, bankAccount(k), p.firstDay()-1, accounts*100_000*money.Yuan), k)
		if err != nil {
			return err
		}
		err = p.DB.At(p.opened).Write(ctx, access.Operator(0), func(tx *db.Tx) error {
			_, err := sitedb.Load(ctx, tx, file, nil)
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := p.analyse(ctx); err != nil {
		return err
	}
	// A bank account's first reconciliation reads all that it has, which a running province has behind it.
	return admindb.EachInstitution(ctx, p.DB, func(neighbour admindb.Institution) error {
		if neighbour.ID == p.clerk.Institution {
			return nil
		}
		system := access.System(neighbour.ID)
		banks, err := db.Read(ctx, p.DB, system, func(tx *db.Tx) ([]ledger.BankAccount, error) { return ledgerdb.BankAccounts(ctx, tx) })
		if err == nil {
			_, err = reconciledb.Run(ctx, p.DB, system, banks[0].ID)
		}
		return err
	})
}

// elsewhere copies the sample to the same days of the kth institution after this one.
func elsewhere(name, kind string) string {
	switch {
	case name == "institution_id":
		return `@ + k`
	case kind == "int8" && slices.Contains([]string{"account_id", "bank_account_id", "from_id", "to_id", "named_id"}, name):
		return renumbered("id", kind)
	case name == "subject":
		return `@ || '-' || k`
	}
	return renumbered(name, kind)
}
