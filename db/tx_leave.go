package db

import (
	"context"
	"fmt"

	"bursar/db/sentlog"
	"bursar/domain/fault"
	"bursar/domain/money"
)

// ErrBehind refuses to act on what the books say has not been sent.
var ErrBehind = fault.Unavailable("database_behind",
	"The database may lack the latest work. Nothing is sent, and no payout is cancelled, until its recovery has been accepted.")

// leaving is what a transaction lets out.
type leaving struct {
	checked bool
	entries []sentlog.Entry
}

// CheckNewest refuses unless the books are known to be the newest. It looks for itself, since the
// database may have been swapped a moment ago and not yet be marked as Behind.
func (tx *Tx) CheckNewest(ctx context.Context) error {
	if tx.Behind {
		return ErrBehind
	}
	if tx.db.Sent == nil || tx.lock == leaveDay || tx.leaving.checked {
		return nil
	}
	found, sealed, err := tx.Identities(ctx)
	if err != nil {
		return fmt.Errorf("identify the database: %w", err)
	}
	forgot, err := tx.ForgotSends(ctx)
	if err != nil {
		return err
	}
	// Last, so as to see a hold that has just put the other two right.
	held, err := Value[bool](ctx, tx, `select exists (select from institutions where id = $1 and behind_since is not null)`, tx.Institution())
	if err != nil {
		return err
	}
	if held || forgot || sealed != (Identity{}) && !sealed.Same(found) {
		return ErrBehind
	}
	tx.leaving.checked = true
	return nil
}

// Sent returns the record of sends of this process's data directory, if it has one.
func (tx *Tx) Sent() *sentlog.Log { return tx.db.Sent }

// ForgotSends reports whether this data directory has recorded a send that the database has not counted.
func (tx *Tx) ForgotSends(ctx context.Context) (bool, error) {
	last, err := tx.db.Sent.Last()
	if err != nil {
		return false, fmt.Errorf("read the record of sends: %w", err)
	}
	return Value[bool](ctx, tx, `select $2 > coalesce((select sends from witnesses where name = $1), 0)`, last.Witness, last.No)
}

// Leave says that something goes out once the transaction has committed. It refuses as CheckNewest
// does. Write returns without an error only when the data directory has it on record too.
func (tx *Tx) Leave(ctx context.Context, kind sentlog.Kind, id string, amount money.Amount) error {
	if err := tx.CheckNewest(ctx); err != nil {
		return err
	}
	tx.leaving.entries = append(tx.leaving.entries, sentlog.Entry{Institution: tx.Institution(), At: tx.Now, Kind: kind, ID: id, Amount: amount})
	return nil
}

// commit records what leaves after the commit and not before, or a rollback would look like a loss.
func (tx *Tx) commit(ctx context.Context) error {
	entries := tx.leaving.entries
	if len(entries) == 0 || tx.db.Sent == nil {
		return tx.Commit(ctx)
	}
	return tx.db.Sent.Append(func(witness string) ([]sentlog.Entry, error) {
		no, err := Value[int64](ctx, tx, `
			insert into witnesses as w (name, sends, seen_at) values ($1, 1, $2)
			on conflict (name) do update set sends = w.sends + 1, seen_at = greatest(w.seen_at, $2) returning sends`, witness, tx.Now)
		if err != nil {
			return nil, err
		}
		for i := range entries {
			entries[i].Witness, entries[i].No = witness, no
		}
		return entries, tx.Commit(ctx)
	})
}
