package ledgerdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// unrecordedCash is what receipt t has in the drawer, less what its moves say. Its cash is there
// until its sheet is banked or a statement shows it, whichever comes first.
const unrecordedCash = `(case when (select banked_on from cash_sheets where id = t.batch_id) is null then t.uncleared else 0 end
	- (select coalesce(sum(amount), 0) from cash_moves where receipt_id = t.id))`

type cashMove struct {
	Receipt, Transaction ref.ID
	Kind                 ledger.Kind
	Amount               money.Amount
	Day                  calendar.Day
	At                   time.Time
}

var cashMoveSeals = db.Seals[cashMove]{
	Content: func(m cashMove) seal.Content {
		return seal.Of("cash-move/1").ID(m.Receipt).ID(m.Transaction).Text(string(m.Kind)).Int(int64(m.Amount)).Int(int64(m.Day)).Int(m.At.UnixMicro())
	},
	Name: func(m cashMove) phrase.Message {
		return phrase.Say("A line of the cash book for transaction {0}", m.Receipt.Short())
	},
}

// moveCash brings the moves of locked receipts up to date.
func moveCash(ctx context.Context, tx *db.Tx, causes []ledger.CashCause) error {
	if len(causes) == 0 {
		return nil
	}
	moves, err := db.All[cashMove](ctx, tx, `
		select t.id, cause.id, coalesce(cause.kind, $3), (`+unrecordedCash+`)::bigint, $4::date, $5::timestamptz
		from unnest($1::uuid[], $2::uuid[]) given (receipt, cause)
		join transactions t on t.id = given.receipt left join transactions cause on cause.id = given.cause
		where `+unrecordedCash+` <> 0 order by t.no`,
		db.IDs(db.Map(causes, func(c ledger.CashCause) ref.ID { return c.Receipt })),
		db.IDs(db.Map(causes, func(c ledger.CashCause) ref.ID { return c.Transaction })), ledger.KindBanking, tx.Day, tx.Now)
	if err != nil || len(moves) == 0 {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into cash_moves (institution_id, day, at, receipt_id, transaction_id, kind, amount, seal)
		select $1, $2, $3, receipt, (select id from transactions where id = cause), kind, amount, seal
		from unnest($4::uuid[], $5::uuid[], $6::text[], $7::bigint[], $8::bytea[]) moves (receipt, cause, kind, amount, seal)`,
		tx.Institution(), tx.Day, tx.Now,
		db.IDs(db.Map(moves, func(m cashMove) ref.ID { return m.Receipt })), db.IDs(db.Map(moves, func(m cashMove) ref.ID { return m.Transaction })),
		db.Map(moves, func(m cashMove) string { return string(m.Kind) }), db.Map(moves, func(m cashMove) int64 { return int64(m.Amount) }),
		db.Map(moves, func(m cashMove) []byte { return cashMoveSeals.Of(tx, m) }))
	return err
}

// MoveBankedCash takes the receipts of a sheet that has just been banked out of the cash on hand.
func MoveBankedCash(ctx context.Context, tx *db.Tx, receipts []ref.ID) error {
	locked, err := db.Values[ref.ID](ctx, tx, `select id from transactions where institution_id = $1 and id = any($2) order by id for no key update`,
		tx.Institution(), db.IDs(receipts))
	if err != nil {
		return err
	}
	return moveCash(ctx, tx, db.Map(locked, func(id ref.ID) ledger.CashCause { return ledger.CashCause{Receipt: id} }))
}

// Outside returns the head of the outer side of a transaction's entries.
func Outside(ctx context.Context, tx *db.Tx, id ref.ID) (ledger.Head, error) {
	inCash, err := db.Value[bool](ctx, tx, `select exists (select from cash_moves where transaction_id = $1)`, id)
	if inCash {
		return ledger.CashHead, err
	}
	return ledger.BankHead, err
}

// VerifyCashMoves is the db.Check of the moves' seals and sums. The upgrade had no key, so its rows have only the sums.
func VerifyCashMoves(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return db.Faults(ctx, tx, verifyCashSums, cashMoveSeals.Check(`
		select receipt_id, transaction_id, kind, amount, day, at, seal from cash_moves
		where institution_id = $1 and (kind <> 'opening' or transaction_id is not null or amount < 0
			or no > (select min(no) from cash_moves where seal is not null)) order by no`))
}

// verifyCashSums checks that the cash on hand is that of the receipts, and so finds a move that is gone.
// Moves that cancel out leave the sum right, so each receipt must also have the move that brought it in. Only
// the upgrade excuses one from that, and none that is newer than a receipt which has its own.
func verifyCashSums(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	wrong, err := db.Values[ref.ID](ctx, tx, `
		select id from (
			select receipt_id as id, amount from cash_moves where institution_id = $1
			union all
			select t.id, -t.uncleared from transactions t left join cash_sheets s on s.id = t.batch_id
			where t.institution_id = $1 and t.kind = 'cash' and t.uncleared <> 0 and s.banked_on is null
		) sides group by id having sum(amount) <> 0
		union
		select t.id from transactions t where t.institution_id = $1 and t.kind = 'cash' and t.batch_id is not null
			and not exists (select from cash_moves where receipt_id = t.id and (transaction_id = t.id or kind = 'opening'))
			and (not exists (select from cash_before_moves where receipt_id = t.id)
				or t.no > (select min(own.no) from cash_moves m join transactions own on own.id = m.receipt_id
					where m.institution_id = $1 and m.transaction_id = m.receipt_id))
		order by id limit $2`, tx.Institution(), db.MaxFaults)
	return db.Map(wrong, func(id ref.ID) phrase.Message {
		return phrase.Say("The cash book does not agree with transaction {0} and its sheet.", id.Short())
	}), err
}
