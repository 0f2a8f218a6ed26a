package importdb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// DecideHeld records a person's answer on held lines: each is its twin, or else a
// movement of its own, which is then explained like any other.
func DecideHeld(ctx context.Context, tx *db.Tx, ids []int64, duplicate bool, reason string) error {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return err
	}
	banks, err := db.Values[ledger.BankAccountID](ctx, tx, `
		select distinct bank_account_id from statement_lines where institution_id = $1 and id = any($2) order by 1`, tx.Institution(), ids)
	if err != nil {
		return err
	}
	locked := make([]ledger.BankAccount, len(banks))
	for i, id := range banks {
		if locked[i], err = ledgerdb.LockBankAccount(ctx, tx, id); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if err := decideHeld(ctx, tx, id, duplicate, reason); err != nil {
			return err
		}
	}
	for _, bank := range locked {
		if _, err := settle(ctx, tx, bank, statementdb.Intake{}, bank.OpeningDate); err != nil {
			return err
		}
	}
	return nil
}

func decideHeld(ctx context.Context, tx *db.Tx, id int64, duplicate bool, reason string) error {
	line, err := statementdb.Line(ctx, tx, id)
	if err != nil {
		return err
	}
	if line.Status != statement.Held {
		return fault.Conflict("line_explained", "The statement line has been dealt with in the meantime.")
	}
	answer := phrase.Say("It is a movement of its own: {0}", reason)
	if duplicate {
		answer, err = phrase.Say("It is the same movement as line {0}: {1}", line.Twin, reason), statementdb.Unite(ctx, tx, line)
	} else {
		err = statementdb.Record(ctx, tx, statement.Explanation{Line: line, As: statement.Unexplained})
	}
	if err != nil {
		return err
	}
	tx.Audit(statementdb.AboutLine(id), "statement_line.decided", answer)
	return discrepancydb.Close(ctx, tx, answer, heldFinding(line).Key)
}
