package evidencedb

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/evidence"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

type bankRow struct {
	ID                                    ledger.BankAccountID
	Number                                string
	Opening, Reaches                      calendar.Day
	Farm, Idle, PullGap                   bool
	ReadAt, ImportedAt, SeenAt, CheckedAt pgtype.Timestamptz
	SeenBy                                string
	Seen, Difference                      money.Amount
}

// readBanks takes one query for all, and follows the chain of statements only where it decides.
func readBanks(ctx context.Context, tx *db.Tx, c *evidence.Recovery) error {
	rows, err := db.All[bankRow](ctx, tx, `
		select b.id, b.number, b.opening_date, files.reaches,
			coalesce(ch.kind = $4, false), b.kind = $5 and ch.code is null, coalesce(u.gap_through >= $3, false),
			(select min(read_at) from balance_readings
				where bank_account_id = b.id and read_at >= $2 and read_at <= u.pulled_at and balance is not null and not partial),
			files.imported_at, seen.seen_at, r.checked_at, coalesce(seen.seen_by, ''), coalesce(seen.balance, 0), coalesce(r.difference, 0)
		from bank_accounts b
		left join channels ch on ch.code = b.channel
		left join farm_pulls u on u.bank_account_id = b.id
		left join seen_balances seen on seen.bank_account_id = b.id and seen.seen_at >= $2
		left join lateral (select * from reconciliations where bank_account_id = b.id order by id desc limit 1) r on true,
		lateral (
			select max(s.to_day) as reaches, max(f.imported_at) as imported_at from statements s join statement_files f on f.id = s.file_id
			where s.bank_account_id = b.id and s.to_day >= $3::date - 31 and f.uploaded_at >= $2) files
		where b.institution_id = $1 order by b.number`, tx.Institution(), c.To, c.Days.From, payout.ByFarm, ledger.Dedicated)
	if err != nil {
		return err
	}
	for _, row := range rows {
		bank := evidence.BankEvidence{
			Number: row.Number, Farm: row.Farm, Idle: row.Idle, ReadAt: row.ReadAt.Time, PullGap: row.PullGap,
			ImportedAt: row.ImportedAt.Time, Reaches: row.Reaches, CheckedAt: row.CheckedAt.Time, Difference: row.Difference,
			Seen: evidence.SeenBalance{Balance: row.Seen, At: row.SeenAt.Time, By: row.SeenBy},
		}
		if row.Reaches != 0 {
			if bank.Coverage, err = statementdb.Coverage(ctx, tx, ledger.BankAccount{ID: row.ID, OpeningDate: row.Opening}); err != nil {
				return err
			}
		}
		c.Banks = append(c.Banks, bank)
	}
	return nil
}

// FetchLostLines has Farm read every bank account whose lines are lacking, and returns how many those are.
func FetchLostLines(ctx context.Context, tx *db.Tx) (count int, _ error) {
	c, err := Recovery(ctx, tx)
	if err != nil {
		return 0, err
	}
	for _, lacking := range c.BanksLacking() {
		if !lacking.Farm {
			continue
		}
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, lacking.Number)
		if err != nil {
			return 0, err
		}
		if err := payoutdb.RequestPull(ctx, tx, bank.ID); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}

// ConfirmBalances records what a person says that the bank shows now. Each must be what the known lines add up to.
func ConfirmBalances(ctx context.Context, tx *db.Tx, balances []evidence.StatedBalance) error {
	if !tx.Behind {
		return admindb.ErrNotBehind
	}
	for _, balance := range balances {
		if err := confirmBalance(ctx, tx, balance); err != nil {
			return err
		}
	}
	return nil
}

func confirmBalance(ctx context.Context, tx *db.Tx, seen evidence.StatedBalance) error {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, seen.Number)
	if err != nil {
		return err
	}
	figure, err := statementdb.LastFigure(ctx, tx, bank, calendar.Of(tx.Now, tx.Zone)+1)
	if err != nil {
		return err
	}
	since, err := db.Value[money.Amount](ctx, tx, `
		select coalesce(sum(amount), 0)::bigint from statement_lines
		where bank_account_id = $1 and (booked_on, position) > ($2, $3) and status not in ('held', 'duplicate', 'withdrawn')`, bank.ID, figure.Day, figure.Position)
	if err != nil {
		return err
	}
	if figure.Balance+since != seen.Amount {
		return fault.Invalid("lines_missing", "The known lines of {0} do not lead to {1}. Check the figure, or import the lines that are missing.", bank.Number, seen.Amount)
	}
	tx.Audit(admindb.AboutRestore, "restore.balance_seen", phrase.Say("Read at the bank that {0} holds {1}.", bank.Number, seen.Amount))
	_, err = tx.Exec(ctx, `
		insert into seen_balances values ($1, $2, $3, $4)
		on conflict (bank_account_id) do update set balance = $2, seen_at = $3, seen_by = $4`, bank.ID, seen.Amount, tx.Now, tx.Actor.Ref)
	if err != nil {
		return err
	}
	return reconciledb.Queue(ctx, tx, bank)
}
