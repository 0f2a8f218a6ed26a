package ledgerdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/settings"
)

// GradeSQL is an expression for the grade of an account's id on a day, both given as SQL.
// It costs one index probe for each row, and is empty for a prisoner with no grade.
func GradeSQL(account, day string) string {
	return `coalesce((select g.grade from grades g where g.account_id = ` + account + ` and g.from_day <= ` + day +
		` order by g.from_day desc limit 1), '')`
}

var gradeSeals = db.Seals[Grading]{
	Content: func(g Grading) seal.Content {
		return seal.Of("grade/1").Int(int64(g.Account)).Int(int64(g.From)).Text(string(g.Grade))
	},
	Name: func(g Grading) phrase.Message {
		return phrase.Say("The grade from {0} of the account with the id {1}", g.From, g.Account)
	},
}

const selectGradings = `select account_id, from_day, grade, seal from grades where `

// GradesOn returns the accounts' grades on a day, with one query. One whose seal is broken is the strictest.
func GradesOn(ctx context.Context, tx *db.Tx, day calendar.Day, accounts []ledger.AccountID) (map[ledger.AccountID]settings.Grade, error) {
	grades := make(map[ledger.AccountID]settings.Grade, len(accounts))
	err := gradeSeals.Each(ctx, tx, func(g Grading, intact bool) {
		if !intact {
			g.Grade = settings.Strict
		}
		grades[g.Account] = g.Grade
	}, `select g.* from unnest($1::bigint[]) id, lateral (`+selectGradings+`account_id = id and from_day <= $2 order by from_day desc limit 1) g`,
		accounts, day)
	if err != nil {
		return nil, err
	}
	return grades, nil
}

// VerifyGrades is the db.Check of the grades' seals.
func VerifyGrades(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return gradeSeals.Verify(ctx, tx, selectGradings+`account_id in (select id from accounts where institution_id = $1)`, tx.Institution())
}

// GradeHistory returns an account's changes of grade, past and planned, latest first.
func GradeHistory(ctx context.Context, tx *db.Tx, account ledger.AccountID) ([]settings.GradeChange, error) {
	return db.All[settings.GradeChange](ctx, tx, `select from_day, grade from grades where account_id = $1 order by from_day desc`, account)
}

// Grading is a change of one account's grade.
type Grading struct {
	Account ledger.AccountID
	settings.GradeChange
}

var gradeTable = db.Table[Grading]{Name: "grades", Columns: []db.Column[Grading]{
	db.Int("account_id", func(g *Grading) ledger.AccountID { return g.Account }),
	db.Day("from_day", func(g *Grading) calendar.Day { return g.From }),
	db.Text("grade", func(g *Grading) settings.Grade { return g.Grade }),
}}

// SaveGrades stores changes, each in place of any other from the same day. The caller
// writes the audit trail.
func SaveGrades(ctx context.Context, tx *db.Tx, gradings ...Grading) error {
	var batch pgx.Batch
	gradeTable.With(gradeSeals.Column(tx)).QueueInsert(&batch, gradings, `on conflict (account_id, from_day) do update set grade = excluded.grade, seal = excluded.seal`)
	return tx.Send(ctx, &batch)
}

// DropGradesAfter forgets an account's changes that start after the day.
func DropGradesAfter(ctx context.Context, tx *db.Tx, account ledger.AccountID, day calendar.Day) error {
	_, err := tx.Exec(ctx, `delete from grades where account_id = $1 and from_day > $2`, account, day)
	return err
}
