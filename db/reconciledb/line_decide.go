package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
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
	changed := map[ledger.BankAccountID][]int64{}
	for _, id := range ids {
		line, err := statementdb.Line(ctx, tx, id)
		if err != nil {
			return err
		}
		twinChanged, err := decideHeld(ctx, tx, line, duplicate, reason)
		if err != nil {
			return err
		}
		if twinChanged {
			changed[line.BankAccount] = append(changed[line.BankAccount], line.Twin)
		}
	}
	if err := closeOmissions(ctx, tx); err != nil {
		return err
	}
	for _, bank := range locked {
		if _, err := processLines(ctx, tx, bank, statementdb.Intake{Changed: changed[bank.ID]}, bank.OpeningDate); err != nil {
			return err
		}
	}
	return nil
}

func decideHeld(ctx context.Context, tx *db.Tx, line statement.Stored, duplicate bool, reason string) (twinChanged bool, err error) {
	if line.Status != statement.Held {
		return false, fault.Conflict("line_explained", "The statement line has been dealt with in the meantime.")
	}
	answer := phrase.Say("It is a movement of its own: {0}", reason)
	if duplicate {
		answer = phrase.Say("It is the same movement as line {0}: {1}", line.Twin, reason)
		twinChanged, err = statementdb.Unite(ctx, tx, line)
	} else {
		err = statementdb.Record(ctx, tx, statement.Explanation{Line: line, As: statement.Unexplained})
	}
	if err != nil {
		return false, err
	}
	tx.Audit(statementdb.AboutLine(line.ID), "statement_line.decided", answer)
	return twinChanged, discrepancydb.Close(ctx, tx, answer, reconcile.PossibleDuplicate(line).Key)
}
