package evidencedb

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// A stage is one kind of check. Each call of read checks a slice on one snapshot, and moves the cursor.
type stage struct {
	name string
	// shared means that it is made once, and not for each institution.
	shared bool
	read   func(*sweep, context.Context, *db.Tx) (slice, error)
}

// slice is what one call found.
type slice struct {
	ledgerdb.Report
	payouts []payoutdb.Change
	// rows is about what it cost.
	rows int64
	// more means that the stage has further slices.
	more bool
}

func stages() []stage {
	all := []stage{
		{"checkpoints", true, (*sweep).files},
		{"trail", true, (*sweep).trail},
		{"archived", true, (*sweep).archived},
		{"entries", true, (*sweep).entries},
		{"accounts", false, (*sweep).accounts},
		{"transactions", false, (*sweep).transactions},
		{"lines", false, (*sweep).lines},
	}
	for _, kind := range recordChecks() {
		all = append(all, stage{kind.name, false, func(_ *sweep, ctx context.Context, tx *db.Tx) (slice, error) {
			found, err := kind.check(ctx, tx)
			if err != nil {
				return slice{}, err
			}
			return slice{Report: ledgerdb.Report{Faults: ofNoAccount(found)}}, nil
		}})
	}
	return all
}

func ofNoAccount(found []phrase.Message) []ledgerdb.Fault {
	return db.Map(found, func(message phrase.Message) ledgerdb.Fault { return ledgerdb.Fault{Message: message} })
}

// files follows the series of files, and finds the last fresh start.
func (s *sweep) files(context.Context, *db.Tx) (found slice, _ error) {
	var report Report
	series, err := s.folder.series(&report)
	if err != nil || s.behind {
		return found, err
	}
	last := &s.at.Round.Cursor.File
	if last.No > 0 {
		report.Faults = nil // the first slice told of the folder's own
	}
	for _, no := range series.after(last.No) {
		if found.rows >= s.rows {
			found.more = true
			break
		}
		read, sound, err := series.follow(&report, last, no)
		if err != nil {
			return found, err
		}
		if sound && read.Fresh {
			s.at.Round.Fresh = no
		}
		found.rows += rowsPerFile + int64(len(read.Accounts))
	}
	found.Faults = report.Faults
	return found, nil
}

// trail holds the audit trail against the files that were followed.
func (s *sweep) trail(ctx context.Context, tx *db.Tx) (found slice, _ error) {
	var report Report
	series, err := s.folder.series(new(Report))
	if err != nil || s.behind {
		return found, err
	}
	last := &s.at.Round.Cursor.File
	for _, no := range series.after(max(last.No, s.at.Round.Fresh-1, series.archived.First-1)) {
		if found.rows >= s.rows {
			found.more = true
			break
		}
		read, sound, err := series.follow(new(Report), last, no)
		if err == nil && sound {
			err = compareTrail(ctx, tx, &report, no, read.Audit)
		}
		if err != nil {
			return found, err
		}
		found.rows += rowsPerFile + read.Audit.Through - read.Audit.After
	}
	found.Faults = report.Faults
	return found, nil
}

// archived holds the audit trail against one stretch of what the archived files signed.
func (s *sweep) archived(ctx context.Context, tx *db.Tx) (found slice, _ error) {
	series, err := s.folder.series(new(Report))
	if err != nil {
		return slice{}, err
	}
	trail, next := series.archived.Trail, s.at.Round.Cursor.No
	if s.behind || s.at.Round.Fresh >= series.archived.First || next >= int64(len(trail)) {
		return slice{}, nil
	}
	var report Report
	if err := compareTrail(ctx, tx, &report, series.archived.First-1, trail[next]); err != nil {
		return slice{}, err
	}
	s.at.Round.Cursor.No++
	found.Faults, found.rows, found.more = report.Faults, trail[next].Through-trail[next].After, true
	return found, nil
}

// entries follows each account's chain from its first entry to its last signed mark, whose hash
// covers all earlier ones. A long chain takes several slices.
func (s *sweep) entries(ctx context.Context, tx *db.Tx) (found slice, _ error) {
	var (
		at    = &s.at.Round.Cursor
		spans []ledgerdb.Span
	)
	for _, id := range slices.Sorted(maps.Keys(s.signed.Marks)) {
		if id <= at.Account {
			continue
		}
		if found.rows >= s.rows {
			found.more = true
			break
		}
		chain, from := ledger.NewChain(ledger.Account{ID: id}, ledger.Mark{}, ledger.Restart{}), int64(0)
		if at.Chain != nil && at.Chain.Good.Account == id {
			chain, from = at.Chain, at.No
		}
		through := min(s.signed.Marks[id].Entries, from+s.rows-found.rows)
		spans, found.rows = append(spans, ledgerdb.Span{Chain: chain, Through: through}), found.rows+max(through-from, 1)
	}
	if _, err := ledgerdb.Follow(ctx, tx, spans); err != nil {
		return found, err
	}
	var report Report
	for _, span := range spans {
		mark := s.signed.Marks[span.Chain.Good.Account]
		if span.Through < mark.Entries {
			at.Chain, at.No, found.more = span.Chain, span.Through, true
			break
		}
		at.Account, at.Chain = mark.Account, nil
		if !bytes.Equal(span.Chain.Head, mark.Head) {
			report.addCut(s.signed.Last.No, mark)
		}
		if !span.Chain.Fault.IsZero() { // the ledger knows whether a restart excuses it
			s.at.Round.Reread = append(s.at.Round.Reread, mark.Account)
		}
	}
	found.Faults = report.Faults
	return found, nil
}

// accounts checks what the entries stage left: the accounts themselves, and their unsigned entries.
func (s *sweep) accounts(ctx context.Context, tx *db.Tx) (slice, error) {
	known := maps.Clone(s.signed.Marks)
	for _, id := range s.at.Round.Reread {
		delete(known, id)
	}
	report, err := ledgerdb.VerifyPast(ctx, tx, known, func(ledger.Mark) {})
	if err != nil {
		return slice{}, err
	}
	err = ledgerdb.VerifyNoAccountIsGone(ctx, tx, &report)
	return slice{Report: report}, err
}

// transactions checks some days' transactions.
func (s *sweep) transactions(ctx context.Context, tx *db.Tx) (slice, error) {
	within, err := ledgerdb.NextRange(ctx, tx, s.at.Round.Cursor.Day, max(s.rows/rowsPerTransaction, 1))
	if err != nil {
		return slice{}, err
	}
	found, err := checkDays(ctx, tx, within)
	s.at.Round.Cursor.Day, found.more = within.Through+1, within.Through != 0
	return found, err
}

func checkDays(ctx context.Context, tx *db.Tx, within ledgerdb.Range) (found slice, err error) {
	if found.Report, err = ledgerdb.VerifyRange(ctx, tx, within); err != nil {
		return found, err
	}
	found.rows = found.Transactions * rowsPerTransaction
	found.payouts, err = payoutdb.VerifyRange(ctx, tx, within)
	return found, err
}

// lines checks statement lines by the page, and then their files.
func (s *sweep) lines(ctx context.Context, tx *db.Tx) (found slice, err error) {
	after := s.at.Round.Cursor.No
	if found.Faults, s.at.Round.Cursor.No, err = statementdb.VerifyLines(ctx, tx, after, s.rows); err != nil {
		return found, err
	}
	found.rows, found.more = min(s.at.Round.Cursor.No-after, s.rows), s.at.Round.Cursor.No > after
	if !found.more {
		found.Faults, err = statementdb.VerifyFiles(ctx, tx)
	}
	return found, err
}
