package daydb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
)

// endOfTime is after any entry.
var endOfTime = calendar.Date(9999, 12, 31)

// posted is the institution's entries from day $2 through day $3. What else a query needs
// of them it looks up by key, so that no plan reads a whole table.
const posted = `entries e where e.bank_account_id = any(array(select id from bank_accounts where institution_id = $1)) and e.day between $2 and $3`

const sumBalances = `sum(personal)::bigint, sum(labour)::bigint, sum(frozen)::bigint, sum(book)::bigint, sum(in_transit)::bigint`

const sumFlows = `
	sum(greatest(book, 0))::bigint, sum(greatest(-book, 0))::bigint,
	sum(greatest(in_transit, 0))::bigint, sum(greatest(-in_transit, 0))::bigint,
	sum(greatest(bank, 0))::bigint, sum(greatest(-bank, 0))::bigint`

type dayPosted struct {
	day calendar.Day
	ledger.PostedSum
}

func scanPosted(row pgx.CollectableRow) (p dayPosted, err error) {
	err = row.Scan(&p.day, &p.Kind, &p.Account, &p.Book.In, &p.Book.Out, &p.InTransit.In, &p.InTransit.Out, &p.Bank.In, &p.Bank.Out)
	return p, err
}

const accountKind = `(select kind from accounts where id = e.account_id)`

func postedByKind(ctx context.Context, tx *db.Tx, from, through calendar.Day) ([]dayPosted, error) {
	return db.Collect(ctx, tx, scanPosted, `
		select day, coalesce((select kind from transactions where id = e.transaction_id), ''), coalesce(`+accountKind+`, ''), `+sumFlows+`
		from `+posted+` group by 1, 2, 3`, tx.Institution(), from, through)
}

// turnover returns a period's debits and credits by head alone, from the entries themselves.
func turnover(ctx context.Context, tx *db.Tx, from, through calendar.Day) (lines []ledger.JournalLine, err error) {
	sums, err := db.Collect(ctx, tx, scanPosted, `
		select null::date, '', coalesce(`+accountKind+`, ''), `+sumFlows+` from `+posted+` group by e.account_id`, tx.Institution(), from, through)
	for _, sum := range sums {
		lines = append(lines, sum.Lines()...)
	}
	return ledger.SumJournal(lines), err
}

// Journal returns a period's debits and credits by kind and head: of closed days as they
// were signed, and of the others from their entries.
func Journal(ctx context.Context, tx *db.Tx, from, through calendar.Day) (lines []ledger.JournalLine, err error) {
	sheets, err := sheetsWhere(ctx, tx, publicKey(tx), `day between $2 and $3`, from, through)
	if err != nil {
		return nil, err
	}
	for _, sheet := range sheets {
		if sheet.Broken {
			return nil, brokenSheet(sheet.Day)
		}
		lines = append(lines, sheet.Lines...)
	}
	sums, err := postedByKind(ctx, tx, max(from, tx.ClosedThrough+1), through)
	for _, sum := range sums {
		lines = append(lines, sum.Lines()...)
	}
	return ledger.SumJournal(lines), err
}

// activity returns what was posted on each day of a run, in order.
func activity(ctx context.Context, tx *db.Tx, from, through calendar.Day) ([]day.Activity, error) {
	days := make([]day.Activity, through-from+1)
	changes, err := db.All[day.Balance](ctx, tx, `
		select account_id, coalesce(`+accountKind+`, ''), day, `+sumBalances+` from `+posted+` group by day, account_id order by day, account_id`,
		tx.Institution(), from, through)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		days[change.Day-from].Changes = append(days[change.Day-from].Changes, change)
	}
	sums, err := postedByKind(ctx, tx, from, through)
	if err != nil {
		return nil, err
	}
	for _, sum := range sums {
		days[sum.day-from].Lines = append(days[sum.day-from].Lines, sum.Lines()...)
	}
	type dayLate struct {
		Day calendar.Day
		day.Late
	}
	late, err := db.All[dayLate](ctx, tx, `
		select day, value_day, kind, count(*), sum(amount)::bigint from transactions
		where institution_id = $1 and day between $2 and $3 and value_day < day and kind <> $4
		group by 1, 2, 3 order by 1, 2, kind collate "C"`, tx.Institution(), from, through, ledger.KindOpening)
	for _, one := range late {
		days[one.Day-from].Late = append(days[one.Day-from].Late, one.Late)
	}
	return days, err
}
