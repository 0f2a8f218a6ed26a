package statementdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

const linesPerStatement = 5000

// Record writes how lines were explained. A line that no longer has the status
// in which it was read is a conflict, so each is explained once.
func Record(ctx context.Context, tx *db.Tx, explanations ...statement.Explanation) error {
	for chunk := range slices.Chunk(explanations, linesPerStatement) {
		var (
			fresh    = make([]statement.Stored, 0, len(chunk))
			stored   []statement.Stored
			was      []string
			unlinked []LineLink
			links    = make([]LineLink, 0, len(chunk))
		)
		for _, explanation := range chunk {
			line := explanation.Explained()
			if line.Broken {
				return errBroken(line)
			}
			if line.Fresh {
				fresh = append(fresh, line)
			} else {
				stored, was = append(stored, line), append(was, string(explanation.Line.Status))
			}
			for _, transaction := range explanation.Unlink {
				unlinked = append(unlinked, LineLink{Line: line.ID, Transaction: transaction})
			}
			for _, link := range explanation.Links {
				links = append(links, LineLink{Line: line.ID, Transaction: link.Transaction, Amount: link.Amount})
			}
		}
		if err := lineTable(tx).Insert(ctx, tx, fresh); db.IsUniqueViolation(err) {
			return errExplained
		} else if err != nil {
			return err
		}
		if err := changeStatus(ctx, tx, stored, was); err != nil {
			return err
		}
		if err := unlink(ctx, tx, unlinked); err != nil {
			return err
		}
		if err := linkTable.Insert(ctx, tx, links); err != nil {
			return err
		}
	}
	return nil
}

var errExplained = fault.Conflict("line_explained", "The statement line has been dealt with in the meantime.")

func changeStatus(ctx context.Context, tx *db.Tx, lines []statement.Stored, was []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, columns := statusChanges(tx).Source(lines)
	changed, err := tx.Exec(ctx, `
		update statement_lines l set status = given.status, why = given.why, match_id = given.match_id, round = given.round, seal = given.seal
		from unnest($1::bigint[], $2::text[], $3::text[], $4::uuid[], $5::bigint[], $6::bytea[], $7::text[])
			as given (id, status, why, match_id, round, seal, was)
		where l.id = given.id and l.id = any($1) and l.status = given.was`, append(columns, was)...)
	if err != nil {
		return err
	}
	if changed.RowsAffected() != int64(len(lines)) {
		return errExplained
	}
	return nil
}

func unlink(ctx context.Context, tx *db.Tx, links []LineLink) error {
	if len(links) == 0 {
		return nil
	}
	source, columns := linkTable.Source(links)
	_, err := tx.Exec(ctx, `delete from line_links k using `+source+` where (k.line_id, k.transaction_id) = (given.line_id, given.transaction_id)`, columns...)
	return err
}

func errBroken(line statement.Stored) error {
	return fault.Conflict(seal.CodeBroken, "The seal of statement line {0} is broken, so nothing can be done with it.", line.ID)
}

var linkTable = db.Table[LineLink]{Name: "line_links", Columns: []db.Column[LineLink]{
	db.Int("line_id", func(l *LineLink) int64 { return l.Line }),
	db.ID("transaction_id", func(l *LineLink) ref.ID { return l.Transaction }),
	db.Int("amount", func(l *LineLink) money.Amount { return l.Amount }),
}}

// WeighAgain has the waiting lines of a bank account, or for zero of every one, weighed again soon,
// because a record has been added that they may be. Should the job be lost, the schedule does it.
func WeighAgain(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) error {
	banks, err := db.Values[ledger.BankAccountID](ctx, tx, `
		select id from bank_accounts b where institution_id = $1 and $2::bigint in (0, id) and (
			exists (select from statement_lines where bank_account_id = b.id and status = 'unexplained') or
			exists (select from statement_lines where institution_id = $1 and status = 'suspense' and bank_account_id = b.id))`, tx.Institution(), bank)
	if err != nil {
		return err
	}
	for _, id := range banks {
		if err := tx.Enqueue(ctx, jobargs.Reconcile{Institution: tx.Institution(), BankAccount: id, EvidenceAt: tx.Now}); err != nil {
			return err
		}
	}
	return nil
}
