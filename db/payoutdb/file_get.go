package payoutdb

import (
	"context"
	"encoding/json"
	"slices"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

var summaryRow = db.Row[payout.FileSummary](func(s *payout.FileSummary) db.Fields {
	return db.Fields{
		db.Into(`f.id`, &s.ID), db.Into(`f.no`, &s.No), db.Into(`f.bank_account_id`, &s.BankAccount), db.Into(`b.number`, &s.From),
		db.Into(`f.day`, &s.Day), db.Into(`f.count`, &s.Count), db.Into(`f.total`, &s.Total),
		db.Into(`f.exported_by`, &s.ExportedBy), db.Into(`f.exported_at`, &s.ExportedAt), db.Into(`f.downloads`, &s.Downloads),
		db.Into(`s.paid`, &s.Paid), db.Into(`s.failed`, &s.Failed), db.Into(`s.timed_out`, &s.Unknown), db.Into(`s.in_transit`, &s.InTransit),
	}
})

var selectSummaries = `
	select ` + summaryRow.SQL() + `
	from payout_files f join bank_accounts b on b.id = f.bank_account_id, lateral (
		select count(*) filter (where t.state in ('success', 'reversed')) as paid, count(*) filter (where t.state = 'failed') as failed,
			count(*) filter (where t.state = 'timeout') as timed_out,
			coalesce(sum(t.amount) filter (where ` + ledgerdb.WithBankSQL + `), 0)::bigint as in_transit
		from payout_file_lines l join transactions t on t.id = l.payout_id where l.file_id = f.id
	) s
	where f.institution_id = $1 and `

// unclearedFiles names the files with a payout that no statement has shown and that has
// not failed. There are few, however long the history.
const unclearedFiles = `
	select l.file_id from transactions t join payout_file_lines l on l.payout_id = t.id
	where t.institution_id = $1 and t.uncleared <> 0`

var unsettledFile = `f.id in (` + unclearedFiles + ` and ` + ledgerdb.WithBankSQL + `)`

// AboutFile is the subject of a file's timeline.
func AboutFile(id ref.ID) db.Subject { return db.About("payout_file", id) }

// Files returns up to limit files, newest first, from before the one with the No.
func Files(ctx context.Context, tx *db.Tx, onlyUnsettled bool, before int64, limit int) ([]payout.FileSummary, error) {
	var where db.Condition
	where.AndIf(before != 0, `f.no < ?`, before)
	condition := where.Page(`f.no desc`, limit)
	if onlyUnsettled {
		condition = unsettledFile + ` and ` + condition
	}
	return fileSummaries(ctx, tx, condition, where.Args...)
}

// FileOf returns the file in which a payout left, or db.ErrNotFound.
func FileOf(ctx context.Context, tx *db.Tx, payoutID ref.ID) (payout.FileSummary, error) {
	return db.CollectOne(ctx, tx, summaryRow.Scan,
		selectSummaries+`f.id = (select file_id from payout_file_lines where payout_id = $2)`, tx.Institution(), payoutID)
}

func fileSummaries(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]payout.FileSummary, error) {
	return db.Collect(ctx, tx, summaryRow.Scan, selectSummaries+condition, append([]any{tx.Institution()}, args...)...)
}

// GetFile returns a file with its lines, or db.ErrNotFound.
func GetFile(ctx context.Context, tx *db.Tx, id ref.ID) (file payout.File, err error) {
	if file.FileSummary, err = db.CollectOne(ctx, tx, summaryRow.Scan, selectSummaries+`f.id = $2`, tx.Institution(), id); err != nil {
		return file, err
	}
	var (
		layout string
		sealed []byte
	)
	if err := tx.QueryRow(ctx, `select layout, seal from payout_files where id = $1`, id).Scan(&layout, &sealed); err != nil {
		return file, err
	}
	if file.Lines, err = fileLines(ctx, tx, id); err != nil {
		return file, err
	}
	if file.Downloads == 0 {
		file.Restored, err = db.Value[bool](ctx, tx,
			`select exists (select from audit_records where subject = $1 and at >= $2)`, admindb.AboutRestore, file.ExportedAt)
		if err != nil {
			return file, err
		}
	}
	file.Broken = json.Unmarshal([]byte(layout), &file.Layout) != nil || !tx.Keys.Check(fileContent(file, layout), sealed) ||
		slices.ContainsFunc(file.Lines, func(line payout.FileLine) bool { return line.Tampered })
	return file, nil
}

func fileLines(ctx context.Context, tx *db.Tx, file ref.ID) ([]payout.FileLine, error) {
	type row struct {
		Payout, Review ref.ID
		Position       int
	}
	rows, err := db.All[row](ctx, tx, `
		select l.payout_id, r.id, row_number() over (order by l.position)
		from payout_file_lines l left join reviews r on r.id = l.review_id and r.state = 'pending'
		where l.file_id = $1 order by l.position`, file)
	if err != nil {
		return nil, err
	}
	payouts, err := Where(ctx, tx, `t.id = any($2)`, db.IDs(db.Map(rows, func(r row) ref.ID { return r.Payout })))
	if err != nil {
		return nil, err
	}
	byID := map[ref.ID]payout.Payout{}
	for _, p := range payouts {
		byID[p.ID] = p
	}
	return db.Map(rows, func(r row) payout.FileLine {
		return payout.FileLine{Payout: byID[r.Payout], Position: r.Position, Review: r.Review}
	}), nil
}

// lockFile is GetFile for a file that is about to be acted on. Like all work on a bank
// account's statement it holds that account's lock, and then each payout's.
func lockFile(ctx context.Context, tx *db.Tx, id ref.ID) (payout.File, error) {
	bank, err := db.Value[ledger.BankAccountID](ctx, tx,
		`select bank_account_id from payout_files where institution_id = $1 and id = $2`, tx.Institution(), id)
	if err != nil {
		return payout.File{}, err
	}
	if _, err := ledgerdb.LockBankAccount(ctx, tx, bank); err != nil {
		return payout.File{}, err
	}
	_, err = ledgerdb.TransactionsWhere(ctx, tx,
		`t.id in (select payout_id from payout_file_lines where file_id = $2) order by t.id for no key update of t`, id)
	if err != nil {
		return payout.File{}, err
	}
	file, err := GetFile(ctx, tx, id)
	if err != nil {
		return payout.File{}, err
	}
	if file.Broken {
		return payout.File{}, payout.ErrFileBroken
	}
	return file, nil
}

// fileContent is what a file's seal covers. Its payouts have seals of their own.
func fileContent(file payout.File, layout string) seal.Content {
	sealed := seal.Of("payout file/1").ID(file.ID).Text(file.From).Int(int64(file.Day)).Int(int64(file.Count)).Int(int64(file.Total)).
		Int(int64(file.Downloads)).Text(layout)
	for _, line := range file.Lines {
		sealed = sealed.ID(line.ID)
	}
	return sealed
}

// FileMember is a payout's place in a file.
type FileMember struct {
	Payout ref.ID
	File   string // its number
	// Reported means that the bank's report of its failure awaits review.
	Reported bool
}

// FileMembers returns all the payouts of those files of a bank account that a line could be about:
// the statement has not shown them in full, one of their payouts has failed and they are
// of the given day or later, or they have one of the given payouts.
func FileMembers(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, since calendar.Day, with []ref.ID) ([]FileMember, error) {
	type row struct {
		Payout, File ref.ID
		Day          calendar.Day
		Reported     bool
	}
	rows, err := db.All[row](ctx, tx, `
		select m.payout_id, f.id, f.day, exists (select from reviews r where r.id = m.review_id and r.state = 'pending')
		from payout_files f join payout_file_lines m on m.file_id = f.id
		where f.id = any(array(`+unclearedFiles+` and t.bank_account_id = $2
			union select l.file_id from transactions t join payout_file_lines l on l.payout_id = t.id
				where t.kind = 'payout' and t.bank_account_id = $2 and t.day >= $3 and t.state = 'failed'
			union select file_id from payout_file_lines where payout_id = any($4)))
		order by f.no, m.position`, tx.Institution(), bank, since, db.IDs(with))
	if err != nil {
		return nil, err
	}
	return db.Map(rows, func(r row) FileMember {
		return FileMember{r.Payout, payout.FileSummary{ID: r.File, Day: r.Day}.Number(), r.Reported}
	}), nil
}
