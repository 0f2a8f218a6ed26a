package ledgerdb

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Stop keeps anything from being posted to an account whose history was found
// changed. One whose own seal is broken is stopped already.
func Stop(ctx context.Context, tx *db.Tx, id ledger.AccountID, why phrase.Message) error {
	account, err := accountWhere(ctx, tx, `a.id = $2 for no key update`, id)
	if err != nil || !account.Usable() {
		return err
	}
	account.Stopped = true
	tx.Audit(AboutAccount(id), "account.stopped", phrase.Say("Stopped: {0}", why))
	return write(ctx, tx, ledger.Changes{Accounts: []ledger.Account{account}})
}

// RestartPlan is how a stopped account would go on.
type RestartPlan struct {
	Before, After ledger.Account
	Restart       ledger.Restart
}

// PlanRestart locks a stopped account and works out its balances from what can
// still be trusted: its own row if that is sealed, its entries as far as they are,
// and its mark in the last checkpoint.
func PlanRestart(ctx context.Context, tx *db.Tx, id ledger.AccountID, signed ledger.Mark) (plan RestartPlan, err error) {
	account, err := accountWhere(ctx, tx, `a.id = $2 for no key update`, id)
	if err != nil {
		return plan, err
	}
	trusted := []ledger.Mark{signed}
	if !account.Broken {
		trusted = append(trusted, ledger.Mark{Entries: account.Entries, Balances: account.Balances})
	}
	holds, err := db.Collect(ctx, tx, scanHold(tx), selectHolds+`h.account_id = $1 and h.open`+oldestHoldFirst, id)
	if err != nil {
		return plan, err
	}
	found := []ledger.Account{account}
	attachHolds(found, holds)
	if found[0].Usable() {
		return plan, fault.Conflict("not_stopped", "Account {0} is not stopped.", account.Number)
	}
	chains, err := followChains(ctx, tx, &Report{}, found, nil)
	if err != nil {
		return plan, err
	}
	restarts, err := lastRestarts(ctx, tx, idsOf(found))
	if err != nil {
		return plan, err
	}
	damaged, err := damagedTransactions(ctx, tx, id)
	if err != nil {
		return plan, err
	}

	number := restarts[id].Restarts + 1
	sound := db.Map(slices.DeleteFunc(holds, func(h sealedHold) bool { return h.broken }), func(h sealedHold) ledger.Hold { return h.Hold })
	spare := ledger.Hold{
		ID: tx.DerivedID("restart", account.Number, strconv.Itoa(number)), Account: id,
		HoldTerms: ledger.HoldTerms{Reason: ledger.HoldInvestigation}, OpenedAt: tx.Now,
	}
	after := found[0].Restarted(chains[0], trusted, sound, spare)
	if err := after.Check(); err != nil {
		return RestartPlan{}, err
	}
	return RestartPlan{Before: found[0], After: after, Restart: ledger.Restart{
		Mark: ledger.Mark{Account: id, Number: after.Number, Restarts: number, Entries: after.Entries, Head: after.Head, Balances: after.Balances},
		Day:  tx.Day, Excused: append(restarts[id].Excused, damaged...),
	}}, nil
}

func damagedTransactions(ctx context.Context, tx *db.Tx, id ledger.AccountID) (damaged []ref.ID, err error) {
	var report Report
	if err := verifyTransactionSeals(ctx, tx, &report, `t.account_id = $2`, id); err != nil {
		return nil, err
	}
	if err := verifyAgainstEntries(ctx, tx, &report, oneAccount, id); err != nil {
		return nil, err
	}
	for _, fault := range report.Faults {
		if !slices.Contains(damaged, fault.Transaction) {
			damaged = append(damaged, fault.Transaction)
		}
	}
	slices.SortFunc(damaged, func(x, y ref.ID) int { return slices.Compare(x[:], y[:]) })
	return damaged, nil
}

// Restart carries out a plan made in this transaction. It moves no money: it puts
// back balances that Post had written.
func Restart(ctx context.Context, tx *db.Tx, plan RestartPlan) error {
	content, err := json.Marshal(plan.Restart)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `insert into account_restarts (account_id, no, content, seal) values ($1, $2, $3, $4)`,
		plan.After.ID, plan.Restart.Restarts, string(content), tx.Keys.Seal(restartContent(string(content))))
	if err != nil {
		return err
	}
	holds := slices.Clone(plan.After.Holds)
	for _, dropped := range plan.Before.Holds {
		if plan.After.Hold(dropped.ID) == nil {
			dropped.Personal, dropped.Labour, dropped.Wanted = 0, 0, 0
			holds = append(holds, dropped)
		}
	}
	tx.Audit(AboutAccount(plan.After.ID), "account.restarted", phrase.Say("Restarted with a book balance of {0}.", plan.After.Book))
	return write(ctx, tx, ledger.Changes{Accounts: []ledger.Account{plan.After}, Holds: holds})
}

func restartContent(content string) seal.Content { return seal.Of("restart/1").Text(content) }

// RestartedSince returns the day of each account's last restart, where that is the given day or later.
func RestartedSince(ctx context.Context, tx *db.Tx, day calendar.Day) (map[ledger.AccountID]calendar.Day, error) {
	accounts, err := db.Values[int64](ctx, tx, `
		select distinct a.id from account_restarts r join accounts a on a.id = r.account_id where a.institution_id = $1`, tx.Institution())
	if err != nil || len(accounts) == 0 {
		return nil, err
	}
	restarts, err := lastRestarts(ctx, tx, accounts)
	if err != nil {
		return nil, err
	}
	days := map[ledger.AccountID]calendar.Day{}
	for id, restart := range restarts {
		if restart.Day >= day {
			days[id] = restart.Day
		}
	}
	return days, nil
}

// lastRestarts returns the latest restart of each account that has one with a good seal.
func lastRestarts(ctx context.Context, tx *db.Tx, accounts []int64) (map[ledger.AccountID]ledger.Restart, error) {
	rows, err := tx.Query(ctx, `select content, seal from account_restarts where account_id = any($1)`, accounts)
	if err != nil {
		return nil, err
	}
	var (
		content  string
		sealed   []byte
		restarts = map[ledger.AccountID]ledger.Restart{}
	)
	_, err = pgx.ForEachRow(rows, []any{&content, &sealed}, func() error {
		var restart ledger.Restart
		if tx.Keys.Check(restartContent(content), sealed) && json.Unmarshal([]byte(content), &restart) == nil &&
			restart.Restarts > restarts[restart.Account].Restarts {
			restarts[restart.Account] = restart
		}
		return nil
	})
	return restarts, err
}
