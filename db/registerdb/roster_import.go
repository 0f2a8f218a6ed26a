package registerdb

import (
	"context"

	"bursar/db"
	"bursar/db/gradedb"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/grade"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/register"
	"bursar/domain/table"
)

// File is a roster as it was uploaded.
type File struct {
	// BankAccount is where new prisoners' money will be held.
	BankAccount ledger.BankAccountID
	Name        string
	Data        []byte
	Options     table.Options
}

// Plan says what importing the file would do now.
func Plan(ctx context.Context, tx *db.Tx, file File) (register.Roster, error) {
	roster, err := register.ReadRoster(file.Data, file.Options)
	if err != nil {
		return nil, err
	}
	known, err := db.All[register.Known](ctx, tx, `select a.id, a.status, a.number, a.name, a.wing, `+gradedb.SQL("a.id", "$2")+`
		from accounts a where a.institution_id = $1 and a.kind = 'prisoner'`, tx.Institution(), tx.Day)
	roster.Plan(known, tx.Day)
	return roster, err
}

// Import admits, moves and regrades as the roster says: all of it, or nothing if a
// row is bad. Seen, if set, is the Digest of the plan that the user was shown.
func Import(ctx context.Context, tx *db.Tx, file File, seen string) (register.Roster, error) {
	if _, err := ledgerdb.LockBankAccount(ctx, tx, file.BankAccount); err != nil {
		return nil, err
	}
	roster, err := Plan(ctx, tx, file)
	if err != nil {
		return nil, err
	}
	if bad := roster.With(register.Bad); len(bad) > 0 {
		return roster, fault.Invalid("bad_rows", "Nothing was imported: {0|row|rows} must be corrected first.", len(bad))
	}
	if seen != "" && seen != roster.Digest() {
		return nil, fault.Conflict("stale", "The register has changed since this preview. Look at it again.")
	}

	var (
		moves    []ledger.Order
		gradings []gradedb.Grading
	)
	admitted, changed := roster.With(register.Admit), roster.With(register.Change)
	for _, row := range changed {
		if row.Moves() {
			moves = append(moves, moving(row.Was.Account, row.Was.Wing, row.Wing))
		}
		if row.Regrades() {
			grading := gradedb.Grading{Account: row.Was.Account, Change: grade.Change{From: tx.Day, Grade: row.Grade}}
			auditGrading(tx, grading, file.Name)
			gradings = append(gradings, grading)
		}
	}
	if _, err := ledgerdb.Post(ctx, tx, moves...); err != nil {
		return nil, err
	}
	if err := gradedb.Save(ctx, tx, gradings...); err != nil {
		return nil, err
	}
	tx.Audit(ledgerdb.AboutBankAccount(file.BankAccount), "roster.imported",
		phrase.Say("Roster {0} imported: {1} admitted, {2} changed.", file.Name, len(admitted), len(changed)))
	_, err = Admit(ctx, tx, file.BankAccount, db.Map(admitted, func(row register.Row) register.Prisoner { return row.Prisoner })...)
	return roster, err
}
