package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// reportUnconfirmed keeps a discrepancy open while posted lines wait too long for a figure
// that includes them. A person's ruling covers only the lines that were overdue by then.
func (w *work) reportUnconfirmed(ctx context.Context, books reconcile.Books) error {
	overdue, err := db.One[reconcile.Unconfirmed](ctx, w.tx, `
		select count(*), coalesce(sum(amount) filter (where amount > 0), 0)::bigint, coalesce(-sum(amount) filter (where amount < 0), 0)::bigint,
			coalesce(min(id), 0)
		from statement_lines l, lateral (select min(seen_at) + $3::interval as due from line_sightings where line_id = l.id) seen
		where l.id = any($2) and due < $4 and due >= (
			select coalesce(max(closed_at), '-infinity') from discrepancies where bank_account_id = $1 and kind = $5 and ruled)`,
		w.bank.ID, books.LaterLines(), reconcile.ConfirmWithin(w.tx.Settings), w.tx.Now, discrepancy.Unconfirmed)
	if err != nil {
		return err
	}
	return w.report(ctx, overdue.Findings(w.bank.ID, books.Figure), reconcile.IsUnconfirmed, phrase.Say("A balance from the bank has arrived."))
}
