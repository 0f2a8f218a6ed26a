package payoutdb

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// About is the timeline of a payout, which is its transaction's.
func About(id ref.ID) db.Subject { return ledgerdb.AboutTransaction(id) }

// Get returns a payout, or db.ErrNotFound.
func Get(ctx context.Context, tx *db.Tx, id ref.ID) (payout.Payout, error) {
	return one(ctx, tx, id, ledgerdb.Transaction)
}

// Lock is Get for a payout that is about to change. Its transaction's lock guards
// the payout and its attempts.
func Lock(ctx context.Context, tx *db.Tx, id ref.ID) (payout.Payout, error) {
	return one(ctx, tx, id, ledgerdb.LockTransaction)
}

func one(ctx context.Context, tx *db.Tx, id ref.ID, read func(context.Context, *db.Tx, ref.ID) (ledger.Transaction, error)) (payout.Payout, error) {
	transaction, err := read(ctx, tx, id)
	if err != nil {
		return payout.Payout{}, err
	}
	found, err := complete(ctx, tx, []ledger.Transaction{transaction})
	if err != nil {
		return payout.Payout{}, err
	}
	if len(found) == 0 {
		return payout.Payout{}, db.ErrNotFound
	}
	return found[0], nil
}

// Where returns the institution's payouts whose transactions, aliased t, meet a
// condition. Its arguments start at $2, and it may end in ORDER BY and LIMIT.
func Where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]payout.Payout, error) {
	transactions, err := ledgerdb.TransactionsWhere(ctx, tx, `t.kind = 'payout' and `+condition, args...)
	if err != nil {
		return nil, err
	}
	return complete(ctx, tx, transactions)
}

func complete(ctx context.Context, tx *db.Tx, transactions []ledger.Transaction) ([]payout.Payout, error) {
	ids := make([]ref.ID, len(transactions))
	for i, transaction := range transactions {
		ids[i] = transaction.ID
	}
	attempts, err := attemptsOf(ctx, tx, ids)
	if err != nil {
		return nil, err
	}
	return db.Collect(ctx, tx, func(row pgx.CollectableRow) (p payout.Payout, err error) {
		var (
			at     int
			sealed []byte
		)
		err = row.Scan(&at, &p.Channel, &p.Payee.Bank, &p.Payee.Account, &p.Payee.Name, &p.Approved, &p.Parallel, &sealed,
			orZero{&p.TimeoutAt}, &p.Compensations, orZero{&p.DeadAt}, &p.Trouble, &p.Suspect)
		if err != nil {
			return p, err
		}
		p.Transaction = transactions[at-1]
		p.Attempts = attempts[p.ID]
		p.Tampered = p.Broken || !tx.Keys.Check(p.Sealed(), sealed) ||
			slices.ContainsFunc(p.Attempts, func(a payout.Attempt) bool { return a.Broken })
		return p, nil
	}, `
		select at, channel, to_bank, to_account, to_name, approved, parallel, seal, timeout_at, compensations, dead_at, trouble, suspect
		from unnest($1::uuid[]) with ordinality given (id, at) join payouts using (id) order by at`, ids)
}

func attemptsOf(ctx context.Context, tx *db.Tx, ids []ref.ID) (map[ref.ID][]payout.Attempt, error) {
	attempts := map[ref.ID][]payout.Attempt{}
	_, err := db.Collect(ctx, tx, func(row pgx.CollectableRow) (id ref.ID, err error) {
		var (
			a      payout.Attempt
			sealed []byte
		)
		err = row.Scan(&id, &a.Number, &a.Key, &a.Standing, &a.OpenSends, orZero{&a.SentAt}, &a.Stopped,
			orZero{&a.MissingSince}, orZero{&a.MissingAt}, &a.Reference, &a.Fingerprint, &a.PreFingerprints, orZero{&a.EndedAt},
			&a.TaskID, &sealed)
		a.Broken = !tx.Keys.Check(a.Sealed(id), sealed)
		a.Number = len(attempts[id]) + 1 // it is used as an index, whatever the row says
		attempts[id] = append(attempts[id], a)
		return id, err
	}, `
		select payout_id, number, key, standing, open_sends, sent_at, stopped, missing_since, missing_at, reference, fingerprint,
			pre_fingerprints, ended_at, task_id, seal
		from payout_attempts where payout_id = any($1::uuid[]) order by payout_id, number`, ids)
	return attempts, err
}

// save stores what can change. It never seals a payout that has been tampered with.
func save(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	var sealed []byte
	if !p.Tampered {
		sealed = tx.Keys.Seal(p.Sealed())
	}
	_, err := tx.Exec(ctx, `
		update payouts set approved = $2, attempts = $3, seal = coalesce($4, seal), timeout_at = $5, compensations = $6,
			dead_at = $7, trouble = $8, suspect = $9
		where id = $1`, p.ID, p.Approved, len(p.Attempts), sealed, nullTime(p.TimeoutAt), p.Compensations, nullTime(p.DeadAt), p.Trouble, p.Suspect)
	return err
}

func move(ctx context.Context, tx *db.Tx, p *payout.Payout, to ledger.State, why phrase.Message) error {
	moved, err := ledgerdb.PostOne(ctx, tx, p.Move(to, why))
	if err == nil {
		p.Transaction = moved.Transaction
	}
	return err
}

// Ref names a payout of any institution, for a sweep.
type Ref struct {
	Institution access.InstitutionID
	ID          ref.ID
}

const sweepLimit = 200

// IsReady is the condition of Ready, on a transaction t and its payout p.
const IsReady = `t.state = 'pending' and p.approved and not p.parallel and not p.suspect and p.attempts = 0 and p.dead_at is null`

// Ready returns up to limit payouts of a bank account that are approved and funded
// and that no channel has taken yet, oldest first.
func Ready(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, limit int) ([]payout.Payout, error) {
	return Where(ctx, tx, `t.bank_account_id = $2 and t.state = 'pending' and exists (
		select from payouts p where p.id = t.id and `+IsReady+`) order by t.no limit $3`, bank, limit)
}

// ReadyAnywhere names some Ready payouts of any institution, on channels of a kind.
func ReadyAnywhere(ctx context.Context, tx *db.Tx, kind payout.ChannelKind) ([]Ref, error) {
	return db.All[Ref](ctx, tx, `
		select t.institution_id, t.id from transactions t join payouts p using (id) join channels c on c.code = p.channel
		where `+IsReady+` and c.kind = $1 order by t.no limit $2`, kind, sweepLimit)
}

// orZero scans NULL as the zero time, and nullTime stores it so.
type orZero struct{ into *time.Time }

func (o orZero) Scan(source any) error {
	*o.into, _ = source.(time.Time)
	return nil
}

func nullTime(instant time.Time) *time.Time {
	if instant.IsZero() {
		return nil
	}
	return &instant
}
