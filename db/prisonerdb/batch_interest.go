package prisonerdb

import (
	"cmp"
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// Sharing asks for a sum of interest to be shared by the daily balances of a period.
type Sharing struct {
	prisoner.InterestPeriod
	Title  string
	Amount money.Amount
}

// ShareInterest works out each prisoner's share and stores them as a draft. It posts nothing.
func ShareInterest(ctx context.Context, tx *db.Tx, key string, asked Sharing) (prisoner.Batch, error) {
	terms := prisoner.BatchTerms{Kind: prisoner.Interest, Title: asked.Title, InterestPeriod: asked.InterestPeriod}
	if err := cmp.Or(db.CheckKey(key), terms.Check(tx.Settings.Categories)); err != nil {
		return prisoner.Batch{}, err
	}
	pool, err := checkSharing(ctx, tx, tx.CallerID(key), asked.InterestPeriod, asked.Amount)
	if err != nil {
		return prisoner.Batch{}, err
	}
	// Today's balance for every day, less each later entry for the days before it, reads no older history.
	savers, err := db.All[prisoner.Saver](ctx, tx, `
		select a.number, (a.book * ($3::date - $2::date + 1) - coalesce(later.total, 0))::bigint
		from accounts a left join (
			select account_id, sum(book * (least(day, $3::date + 1) - $2::date)) as total
			from entries where bank_account_id = $1 and day > $2::date group by 1) later on later.account_id = a.id
		where a.bank_account_id = $1 and a.kind = 'prisoner'`, pool.Bank.ID, asked.From, asked.Through)
	if err != nil {
		return prisoner.Batch{}, err
	}
	lines, err := prisoner.ShareInterest(asked.Amount, savers)
	if err != nil {
		return prisoner.Batch{}, err
	}
	return saveDraft(ctx, tx, key, BatchFile{BatchTerms: terms}, prisoner.BatchList{Lines: lines})
}

// InterestOf returns what a bank account has earned, and the batches that share it.
func InterestOf(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) (prisoner.PoolInterest, error) {
	return interestBeside(ctx, tx, bank, ref.ID{})
}

// unreversedSQL is false of a posted batch whose rows have all been reversed one by one, which is as good as reversed whole.
const unreversedSQL = `(state <> 'posted' or exists (select from transactions t
	where t.institution_id = $1 and t.day = batches.posted_on and t.batch_id = batches.id and t.original_id is null and t.state <> 'reversed' and t.refunded < t.amount))`

func interestBeside(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, own ref.ID) (prisoner.PoolInterest, error) {
	pool := prisoner.PoolInterest{Bank: bank}
	fees, err := ledgerdb.House(ctx, tx, bank.ID, ledger.Fees)
	if err != nil {
		return pool, err
	}
	credits, err := ledgerdb.TransactionsWhere(ctx, tx, `t.account_id = $2 and t.to_id = $2 and t.kind = 'interest' and t.state = 'success'`, fees)
	if err != nil {
		return pool, err
	}
	for _, credit := range credits {
		if !credit.Broken {
			pool.Received, pool.LastPaid = pool.Received+credit.Amount-credit.Refunded, max(pool.LastPaid, credit.ValueDay)
		}
	}
	pool.Shared, err = batchesWhere(ctx, tx, `kind = 'interest' and pool = $2 and id is distinct from $3 and `+standingSQL+` and `+unreversedSQL+` order by no`, bank.Number, own)
	return pool, err
}

func checkSharing(ctx context.Context, tx *db.Tx, own ref.ID, period prisoner.InterestPeriod, sum money.Amount) (prisoner.PoolInterest, error) {
	if !tx.Settings.ShareInterest {
		return prisoner.PoolInterest{}, prisoner.ErrInterestKept
	}
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, period.Pool)
	if err != nil {
		return prisoner.PoolInterest{}, err
	}
	pool, err := interestBeside(ctx, tx, bank, own)
	if err != nil {
		return pool, err
	}
	return pool, pool.Check(period, sum, tx.Day)
}

// holdInterest makes every line bad once the batch's interest can no longer be shared.
func holdInterest(ctx context.Context, tx *db.Tx, b prisoner.Batch, lines []prisoner.BatchLine) error {
	// A new draft has no tally yet, and one that is being posted only its good lines.
	_, err := checkSharing(ctx, tx, b.ID, b.InterestPeriod, cmp.Or(b.File().Total, prisoner.TallyLines(lines).File().Total))
	refusal, refused := fault.As(err)
	if !refused {
		return err
	}
	for i, line := range lines {
		if line.Good() {
			lines[i].Problem = refusal.Message
		}
	}
	return nil
}

// warnOfFees tells the reviewer if the bank's fees have used up some of what is shared.
func warnOfFees(ctx context.Context, tx *db.Tx, b prisoner.Batch) (warnings []phrase.Message, _ error) {
	funding, err := BatchFunding(ctx, tx, b)
	for _, funds := range funding {
		if short := funds.Needs - funds.House.Available(); short > 0 {
			warnings = append(warnings, phrase.Say("“{0}” will be overdrawn by {1}, which the institution owes the pool.", funds.House.Kind, short))
		}
	}
	return warnings, err
}
