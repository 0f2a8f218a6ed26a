package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// loadPayouts returns the payouts that await their debit, and those ended ones that the lines could concern.
func (w *work) loadPayouts(ctx context.Context, lines []match.Line, scope scope) ([]match.Payout, error) {
	since, amounts := w.tx.Day, make([]money.Amount, len(lines))
	for i := range lines {
		since, amounts[i] = min(since, lines[i].BookedOn), lines[i].Open.Abs()
	}
	since -= match.LookBackDays
	members, err := payoutdb.FileMembers(ctx, w.tx, w.bank.ID, since, scope.payouts)
	if err != nil {
		return nil, err
	}
	inFile, wanted := map[ref.ID]payoutdb.FileMember{}, slices.Clone(scope.payouts)
	for _, member := range members {
		inFile[member.Payout], wanted = member, append(wanted, member.Payout)
	}
	ofAmount := `amount = any($4)`
	if scope.everyPayout {
		ofAmount = `institution_id = $1 and $4::bigint[] is not null`
	} else if scope.byHand || slices.ContainsFunc(lines, func(line match.Line) bool { return line.MayConcernAnyAmount() }) {
		outlines, err := w.outlinePayouts(ctx, since)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, match.Concerned(lines, outlines)...)
	}
	found, err := payoutdb.Where(ctx, w.tx, `t.id = any($5::uuid[] || array(
			select id from transactions where kind = 'payout' and bank_account_id = $2 and uncleared <> 0
			union all select id from transactions where kind = 'payout' and bank_account_id = $2 and day >= $3 and `+ofAmount+`
		)) and t.state <> 'created' order by t.no`, w.bank.ID, since, distinct(amounts), db.IDs(wanted))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	missing, err := db.Values[ref.ID](ctx, w.tx,
		`select transaction_id from discrepancies where bank_account_id = $1 and closed_at is null and kind = $2`, w.bank.ID, discrepancy.NotOnStatement)
	if err != nil {
		return nil, err
	}
	payouts := db.Map(found, func(p payout.Payout) match.Payout {
		return match.Payout{Payout: p, File: inFile[p.ID].File, Reported: inFile[p.ID].Reported, Missing: slices.Contains(missing, p.ID)}
	})
	if err := w.markForgotten(ctx, payouts); err != nil {
		return nil, err
	}
	return payouts, w.addHistory(ctx, payouts)
}

// outlinePayouts is far quicker than reading each whole, with its seals and history.
func (w *work) outlinePayouts(ctx context.Context, since calendar.Day) ([]match.Outline, error) {
	return db.All[match.Outline](ctx, w.tx, `
		select t.id, t.amount, p.to_account,
			array(select unnest(array[reference, fingerprint]) from payout_attempts where payout_id = t.id) ||
			array(select l.serial from line_links k join statement_lines l on l.id = k.line_id where k.transaction_id = t.id and k.amount < 0)
		from transactions t join payouts p using (id) where t.kind = 'payout' and t.bank_account_id = $1 and t.day >= $2`, w.bank.ID, since)
}

// markForgotten lets a debit settle an unsent payout while the books may have forgotten sending it.
func (w *work) markForgotten(ctx context.Context, payouts []match.Payout) error {
	if !w.tx.Behind {
		return nil
	}
	gap, err := admindb.LostPeriod(ctx, w.tx)
	if err != nil {
		return err
	}
	open, err := payoutdb.OpenPayouts(ctx, w.tx, payout.ByFile)
	if err != nil {
		return err
	}
	byFile := map[ref.ID]bool{}
	for _, p := range open {
		byFile[p.ID] = true
	}
	for i := range payouts {
		payouts[i].MarkForgotten(byFile[payouts[i].ID], gap.From, gap.To)
	}
	return nil
}

// addHistory fills in what statements have shown of the payouts, and who has borne what for them.
func (w *work) addHistory(ctx context.Context, payouts []match.Payout) error {
	if len(payouts) == 0 {
		return nil
	}
	ids := db.IDs(db.Map(payouts, func(p match.Payout) ref.ID { return p.ID }))
	debits, err := db.All[struct {
		At                                                  int
		Day                                                 calendar.Day
		Amount                                              money.Amount
		Serial, Name, Account, Memo, Reference, Fingerprint string
	}](ctx, w.tx, `
		select given.at - 1, first.* from unnest($1::uuid[]) with ordinality given (id, at), lateral (
			select l.booked_on, l.amount, l.serial, l.name, l.account, l.memo, l.reference, l.fingerprint
			from line_links k join statement_lines l on l.id = k.line_id
			where k.transaction_id = given.id and k.amount < 0 order by l.id limit 1) first`, ids)
	if err != nil {
		return err
	}
	for _, d := range debits {
		payouts[d.At].NoteDebit(&statement.Stored{Fingerprint: d.Fingerprint, Line: statement.Line{
			BookedOn: d.Day, Amount: d.Amount, Serial: d.Serial, Name: d.Name, Account: d.Account, Memo: d.Memo, Reference: d.Reference,
		}})
	}
	return w.addLosses(ctx, payouts)
}
