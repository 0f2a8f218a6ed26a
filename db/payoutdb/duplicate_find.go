package payoutdb

import (
	"context"
	"maps"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/site"
	"bursar/domain/statement"
)

// Suspicions returns, for each payout that Bursar has yet to send, the reasons to think that it has
// been paid already or is not covered, but for those that two people have accepted.
func Suspicions(ctx context.Context, tx *db.Tx, payouts ...payout.Payout) (map[ref.ID][]payout.Suspicion, error) {
	unsent, err := notYetAtBank(ctx, tx, payouts)
	if err != nil || len(unsent) == 0 {
		return nil, err
	}
	debits, err := statementdb.LinesWhere(ctx, tx, `l.bank_account_id = any($2) and l.amount = any($3) and `+unexplained+` order by l.id`,
		db.Map(unsent, func(p payout.Payout) ledger.BankAccountID { return p.BankAccount }),
		db.Map(unsent, func(p payout.Payout) money.Amount { return -p.Amount }))
	if err != nil {
		return nil, err
	}
	payers := db.Map(unsent, func(p payout.Payout) ledger.AccountID { return p.From })
	debts, err := ledgerdb.Debts(ctx, tx, payers)
	if err != nil {
		return nil, err
	}
	history, err := planHistory(ctx, tx)
	if err != nil {
		return nil, err
	}
	hadLoss, err := db.Value[bool](ctx, tx, `select exists (select from losses where institution_id = $1)`, tx.Institution())
	if err != nil {
		return nil, err
	}
	doubted, err := doubtedPayers(ctx, tx, payers)
	if err != nil {
		return nil, err
	}
	late, err := latePayments(ctx, tx, payers)
	if err != nil {
		return nil, err
	}
	s := suspicionSearch{tx: tx, doubted: doubted, late: late, debits: debits, debts: debts, history: history, hadLoss: hadLoss, covered: map[handover]bool{}}
	found := map[ref.ID][]payout.Suspicion{}
	for _, p := range unsent {
		if found[p.ID], err = s.suspicions(ctx, p); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// doubtedPayers returns those that have a payout of unknown outcome, or have borne a debit. It spares
// a long list the search for these row by row.
func doubtedPayers(ctx context.Context, tx *db.Tx, payers []ledger.AccountID) (map[ledger.AccountID]bool, error) {
	ids, err := db.Values[ledger.AccountID](ctx, tx, `
		select distinct account_id from transactions where account_id = any($1) and (state = 'timeout' or kind in ('bank_debit', 'sync'))`, payers)
	if err != nil {
		return nil, err
	}
	doubted := make(map[ledger.AccountID]bool, len(ids))
	for _, id := range ids {
		doubted[id] = true
	}
	return doubted, nil
}

// undownloaded names the payouts in files that nobody has downloaded.
const undownloaded = `select l.payout_id from payout_files f join payout_file_lines l on l.file_id = f.id where f.downloads = 0`

// notYetAtBank returns the open payouts that the bank cannot have yet.
func notYetAtBank(ctx context.Context, tx *db.Tx, payouts []payout.Payout) (here []payout.Payout, _ error) {
	sent := map[ref.ID]payout.Payout{}
	for _, p := range payouts {
		if p.Unsent() {
			here = append(here, p)
		} else if p.State.InTransit() {
			sent[p.ID] = p
		}
	}
	if len(sent) == 0 {
		return here, nil
	}
	ids, err := db.Values[ref.ID](ctx, tx, undownloaded+` and l.payout_id = any($1)`, db.IDs(slices.Collect(maps.Keys(sent))))
	if err != nil {
		return nil, err
	}
	return append(here, db.Map(ids, func(id ref.ID) payout.Payout { return sent[id] })...), nil
}

// unexplained is the condition on a line l. One that is held may yet prove to be a movement of its own.
const unexplained = `(l.status = 'unexplained' or l.status = 'held')`

// suspicionSearch is what the payouts of one call to Suspicions share.
type suspicionSearch struct {
	tx      *db.Tx
	debits  []statement.Stored
	debts   map[ledger.AccountID]money.Amount
	doubted map[ledger.AccountID]bool
	late    []payout.LatePayment
	history site.PlanHistory
	hadLoss bool
	covered map[handover]bool
}

// handover is the last day on which the old system may have paid from a bank account for someone.
type handover struct {
	bank ledger.BankAccountID
	day  calendar.Day
}

func (s suspicionSearch) suspicions(ctx context.Context, p payout.Payout) ([]payout.Suspicion, error) {
	oldUntil, err := s.oldUntil(ctx, p.From)
	if err != nil {
		return nil, err
	}
	found, err := s.ofUnknownOutcome(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, late := range s.late {
		if late.MayBeReplacedBy(p) {
			found = append(found, payout.Suspicion{Late: late.ID, Day: late.Day})
		}
	}
	borne, err := s.borne(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Concat(s.debits, borne) {
		if match.MayHavePaid(line, p, oldUntil) {
			found = append(found, payout.Suspicion{Line: line.ID, Day: line.BookedOn})
		}
	}
	if oldUntil != 0 {
		more, err := s.ofOldSystem(ctx, p, oldUntil)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	if s.hadLoss {
		lost, err := ofLostWork(ctx, s.tx, p)
		if err != nil {
			return nil, err
		}
		found = payout.WithLostWork(found, lost)
	}
	// Last, since a payout that has been paid must not be cancelled for the debt.
	if debt := s.debts[p.From]; debt > 0 && !p.FromHold() && p.Unsent() {
		found = append(found, payout.Suspicion{Debt: debt})
	}
	if len(found) == 0 {
		return nil, nil
	}
	cleared, err := acceptedSuspicions(ctx, s.tx, p.ID)
	if err != nil {
		return nil, err
	}
	return payout.Unaccepted(found, cleared), nil
}

// borne returns the debits of the payout's amount that were taken from its payer and belong to no payout.
// A dedicated account's owner bears every such debit at once, so none of them stays unexplained.
func (s suspicionSearch) borne(ctx context.Context, p payout.Payout) ([]statement.Stored, error) {
	if !s.doubted[p.From] {
		return nil, nil
	}
	return statementdb.LinesWhere(ctx, s.tx, `l.id = any(array(
		select k.line_id from transactions t join line_links k on k.transaction_id = t.id
		where t.account_id = $2 and t.kind in ('bank_debit', 'sync') and t.state = 'success'))
		and l.amount = $3 and l.booked_on >= $4 order by l.id`, p.From, -p.Amount, p.Day-payout.BorneDays)
}

// ofUnknownOutcome finds the payouts that this one may have been entered to replace. One that
// then succeeds is all the more reason, so only its failure lifts the stop.
func (s suspicionSearch) ofUnknownOutcome(ctx context.Context, p payout.Payout) ([]payout.Suspicion, error) {
	if !s.doubted[p.From] && !p.Suspect {
		return nil, nil
	}
	twins, err := Where(ctx, s.tx, `t.id in (select id from payouts where institution_id = $1 and to_account = $2)
		and t.from_id = $3 and t.amount = $4 and t.id <> $5 and t.created_at <= $6
		and (t.state = 'timeout' and t.updated_at <= $6 or $7 and t.state in ('timeout', 'success') and t.updated_at >= $6) order by t.no`,
		p.Payee.Account, p.From, p.Amount, p.ID, p.CreatedAt, p.Suspect)
	return db.Map(twins, func(twin payout.Payout) payout.Suspicion { return payout.Suspicion{Unknown: twin.ID, Day: twin.Day} }), err
}

func (s suspicionSearch) oldUntil(ctx context.Context, id ledger.AccountID) (calendar.Day, error) {
	if len(s.history) == 0 {
		return 0, nil
	}
	payer, err := ledgerdb.Account(ctx, s.tx, id)
	if err != nil {
		return 0, err
	}
	moves, err := db.Values[time.Time](ctx, s.tx,
		`select at from audit_records where subject = $1 and action in ('account.moved', 'account.readmitted')`, ledgerdb.AboutAccount(id))
	if err != nil {
		return 0, err
	}
	until := s.history.OldUntil(payer.Wing, moves)
	if until.IsZero() {
		return 0, nil
	}
	return calendar.Of(until, s.tx.Zone), nil
}

// ofOldSystem finds what the old system may have paid, or may yet pay, without a line to show it.
func (s suspicionSearch) ofOldSystem(ctx context.Context, p payout.Payout, until calendar.Day) ([]payout.Suspicion, error) {
	twins, err := Where(ctx, s.tx, `t.id in (select id from payouts where institution_id = $1 and to_account = $2 and parallel)
		and t.from_id = $3 and t.amount = $4 and `+ledgerdb.UnfinishedSQL+` order by t.no`, p.Payee.Account, p.From, p.Amount)
	if err != nil {
		return nil, err
	}
	found := db.Map(twins, func(twin payout.Payout) payout.Suspicion { return payout.Suspicion{Twin: twin.ID, Day: twin.Day} })
	covered, err := s.covers(ctx, handover{p.BankAccount, until})
	if err != nil {
		return nil, err
	}
	if !covered {
		found = append(found, payout.Suspicion{Day: until})
	}
	return found, nil
}

// covers reports whether statements show every line of the old system's last days.
func (s suspicionSearch) covers(ctx context.Context, h handover) (bool, error) {
	if covered, known := s.covered[h]; known {
		return covered, nil
	}
	bank, err := ledgerdb.BankAccount(ctx, s.tx, h.bank)
	if err != nil {
		return false, err
	}
	coverage, err := statementdb.Coverage(ctx, s.tx, bank)
	if err != nil {
		return false, err
	}
	from := max(h.day-calendar.Day(payout.ParallelLead/(24*time.Hour)), bank.OpeningDate+1)
	s.covered[h] = h.day < bank.OpeningDate || coverage.Covers(from, max(from, h.day))
	return s.covered[h], nil
}
