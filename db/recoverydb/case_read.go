// Package recoverydb gathers the evidence about lost work, and has two people accept the books on it.
package recoverydb

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/billbusinessdb"
	"bursar/db/cashdb"
	"bursar/db/clientdb"
	"bursar/db/farmdb"
	"bursar/db/filedb"
	"bursar/db/ledgerdb"
	"bursar/db/lossdb"
	"bursar/db/sentlog"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/domain/recovery"
	"bursar/domain/statement"
)

const (
	debitsShown = 50
	// tillDays is how far before a loss a till's last purchase is looked for.
	tillDays = 31
)

// Case returns the evidence as it stands. Books that are not Behind are refused.
func Case(ctx context.Context, tx *db.Tx) (c recovery.Case, err error) {
	if !tx.Behind {
		return c, lossdb.ErrNotBehind
	}
	if c.Gap, err = lossdb.Gap(ctx, tx); err != nil {
		return c, err
	}
	c.Days = statement.Period{From: calendar.Of(c.From, tx.Zone), Through: calendar.Of(c.To, tx.Zone)}
	for _, read := range []func(context.Context, *db.Tx, *recovery.Case) error{readSends, readBanks, readOpenWork, readDebits, readCounter} {
		if err := read(ctx, tx, &c); err != nil {
			return c, fmt.Errorf("read the state of the recovery: %w", err)
		}
	}
	return c, nil
}

var sendLabels = map[sentlog.Kind]phrase.Text{
	sentlog.ToFarm: "Payout sent to Farm", sentlog.IntoFile: "Payout put in a file",
	sentlog.Downloaded: "Download of a payout file", sentlog.BillMessage: "Message to the bill exchange",
}

func readSends(ctx context.Context, tx *db.Tx, c *recovery.Case) error {
	lost, err := lossdb.LostSends(ctx, tx, c.From)
	c.Sends = db.Map(lost, func(e sentlog.Entry) recovery.Send {
		return recovery.Send{At: e.At, What: sendLabels[e.Kind], ID: e.ID, Amount: e.Amount}
	})
	return err
}

func readOpenWork(ctx context.Context, tx *db.Tx, c *recovery.Case) (err error) {
	if c.UnheardPayouts, err = farmdb.Unheard(ctx, tx); err != nil {
		return err
	}
	if c.MayHaveLeft, err = filedb.MayHaveLeft(ctx, tx); err != nil {
		return err
	}
	doubts, err := billbusinessdb.Unheard(ctx, tx)
	c.UnheardTrades = db.Map(doubts, func(d billbusinessdb.Doubt) recovery.Trade { return recovery.Trade(d) })
	return err
}

func readDebits(ctx context.Context, tx *db.Tx, c *recovery.Case) (err error) {
	// One that is held may yet prove to be a movement of its own.
	const waiting = `(l.status = 'unexplained' or l.status = 'held') and l.amount < 0 and l.booked_on >= $2`
	c.DebitCount, err = db.Value[int](ctx, tx, `select count(*) from statement_lines l where l.institution_id = $1 and `+waiting, tx.Institution(), c.Days.From)
	if err != nil {
		return err
	}
	c.Debits, err = statementdb.LinesWhere(ctx, tx, waiting+` order by l.booked_on, l.id limit $3`, c.Days.From, debitsShown)
	return err
}

func readCounter(ctx context.Context, tx *db.Tx, c *recovery.Case) (err error) {
	if c.Receipts, err = cashdb.Numbering(ctx, tx); err != nil {
		return err
	}
	clients, err := clientdb.List(ctx, tx)
	if err != nil {
		return err
	}
	for _, client := range clients {
		actor := client.Actor()
		if !actor.May(access.Purchase) {
			continue
		}
		last, err := ledgerdb.TransactionsWhere(ctx, tx,
			`t.kind = 'purchase' and t.maker = $2 and t.day >= $3 and t.created_at < $4 order by t.day desc, t.no desc limit 1`, actor.Ref, c.Days.From-tillDays, c.To)
		if err != nil {
			return err
		}
		till := recovery.Till{Client: client.ID}
		for _, t := range last {
			till.Purchase, till.At, till.Reference, till.Amount = t.ID, t.CreatedAt, t.Reference, t.Amount
		}
		c.Tills = append(c.Tills, till)
	}
	return nil
}
