package payoutdb

import (
	"context"
	"encoding/json"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// ErrQueueChanged refuses to export other payouts than those that were shown.
var ErrQueueChanged = fault.Conflict("stale", "The payouts that are ready have changed. Nothing was exported; check them again.")

// ListExportable returns the bank accounts that have something to export.
func ListExportable(ctx context.Context, tx *db.Tx) ([]payout.Exportable, error) {
	return db.All[payout.Exportable](ctx, tx, `
		select b.number, b.bank, count(*), sum(t.amount)::bigint
		from transactions t join payouts p using (id) join channels c on c.code = p.channel
			join bank_accounts b on b.id = t.bank_account_id
		where t.institution_id = $1 and c.kind = 'file' and `+isReady+`
		group by b.id order by b.number`, tx.Institution())
}

// ExportQueue returns the payouts that the bank account's next file would take, and the
// id that the file would have, which stands for exactly those payouts. It takes none that may
// have been paid already.
func ExportQueue(ctx context.Context, tx *db.Tx, from ledger.BankAccount) (queue payout.FileQueue, id ref.ID, err error) {
	queue.From = from
	if from.Channel != "" {
		if queue.Channel, err = Channel(ctx, tx, from.Channel); err != nil {
			return queue, id, err
		}
	}
	if queue.Channel.Kind != payout.ByFile {
		return queue, id, fault.Invalid("no_file_channel", "Bank account {0} does not pay by file.", from.Number)
	}
	most := queue.Channel.FileLayout().MaxLines
	ready, err := readyPayouts(ctx, tx, from.ID, most+1)
	if err != nil {
		return queue, id, err
	}
	suspicions, err := Suspicions(ctx, tx, ready...)
	if err != nil {
		return queue, id, err
	}
	queue.More = len(ready) > most
	queue.Payouts = slices.DeleteFunc(ready[:min(len(ready), most)], func(p payout.Payout) bool { return len(suspicions[p.ID]) > 0 })
	return queue, tx.DerivedID("payout file", db.Map(queue.Payouts, func(p payout.Payout) string { return p.ID.String() })...), nil
}

// ExportFile makes the file with the id that ExportQueue gave, and from then on treats its
// payouts as with the bank. That is committed before anyone can download it.
//
// A payout that the books refuse, as they do for a broken seal, becomes a dead letter
// and is left out. If all are, there is no file and the count is zero.
func ExportFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, id ref.ID) (payout.FileSummary, error) {
	queue, err := lockQueue(ctx, tx, bank, id)
	if err != nil {
		return payout.FileSummary{}, err
	}
	file := payout.File{Layout: queue.Channel.FileLayout(), FileSummary: payout.FileSummary{
		ID: id, BankAccount: bank, From: queue.From.Number, Day: tx.Day, ExportedBy: tx.Actor.Ref, ExportedAt: tx.Now,
	}}
	for _, p := range queue.Payouts {
		sent, err := Guarded(ctx, tx, &p, func(tx *db.Tx) error { return exportPayout(ctx, tx, &p, queue.Channel, file.Number()) })
		if err != nil {
			return payout.FileSummary{}, err
		}
		if sent {
			file.Count, file.Total = file.Count+1, file.Total+p.Amount
			file.Lines = append(file.Lines, payout.FileLine{Payout: p, Position: file.Count})
		}
	}
	if file.Count == 0 {
		return payout.FileSummary{}, nil
	}
	tx.Audit(AboutFile(id), "payout_file.exported", phrase.Say("Exported {0}: {1|payout|payouts}, {2} in all.", file.Number(), file.Count, file.Total))
	return file.FileSummary, insertFile(ctx, tx, file)
}

func lockQueue(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, seen ref.ID) (payout.FileQueue, error) {
	from, err := ledgerdb.LockBankAccount(ctx, tx, bank)
	if err != nil {
		return payout.FileQueue{}, err
	}
	queue, err := queueAsSeen(ctx, tx, from, seen)
	if err != nil {
		return payout.FileQueue{}, err
	}
	ids := db.IDs(db.Map(queue.Payouts, func(p payout.Payout) ref.ID { return p.ID }))
	if _, err := ledgerdb.TransactionsWhere(ctx, tx, `t.id = any($2) order by t.id for no key update of t`, ids); err != nil {
		return payout.FileQueue{}, err
	}
	// One may have been cancelled before its lock was had, so they are read again.
	return queueAsSeen(ctx, tx, from, seen)
}

func queueAsSeen(ctx context.Context, tx *db.Tx, from ledger.BankAccount, seen ref.ID) (payout.FileQueue, error) {
	queue, id, err := ExportQueue(ctx, tx, from)
	if err != nil {
		return payout.FileQueue{}, err
	}
	if id != seen || len(queue.Payouts) == 0 {
		return payout.FileQueue{}, ErrQueueChanged
	}
	return queue, nil
}

func exportPayout(ctx context.Context, tx *db.Tx, p *payout.Payout, channel payout.Channel, number string) error {
	if err := BeginAttempt(ctx, tx, p); err != nil {
		return err
	}
	if err := RecordSend(ctx, tx, p, channel); err != nil {
		return err
	}
	attempt := p.Current()
	attempt.Standing, attempt.Reference = payout.Working, payout.Reference(p.ID)
	tx.Audit(About(p.ID), "payout.exported", phrase.Say("Exported in the file {0}, with the reference {1}.", number, attempt.Reference))
	return SaveAttempt(ctx, tx, p, attempt)
}

func insertFile(ctx context.Context, tx *db.Tx, file payout.File) error {
	layout, err := json.Marshal(file.Layout)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		with file as (
			insert into payout_files (id, institution_id, bank_account_id, day, count, total, layout, exported_by, exported_at, seal)
			values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		)
		insert into payout_file_lines (file_id, payout_id, position) select $1, * from unnest($11::uuid[]) with ordinality`,
		file.ID, tx.Institution(), file.BankAccount, file.Day, file.Count, file.Total, string(layout), file.ExportedBy, file.ExportedAt,
		tx.Keys.Seal(fileContent(file, string(layout))), db.IDs(db.Map(file.Lines, func(line payout.FileLine) ref.ID { return line.ID })))
	return err
}
