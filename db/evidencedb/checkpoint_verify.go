package evidencedb

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Report is how the database compares with its checkpoints.
type Report struct {
	Checkpoints int
	// Behind means that the database is older than the last one.
	Behind bool
	Faults []ledgerdb.Fault
	// Notices tell of restores and restarts that were accepted under review.
	Notices []phrase.Message
	// Sound is how far each account's entries were found whole and sealed on the way, so
	// that they need not be read twice. It is worked out from them, not taken from a file.
	Sound map[ledger.AccountID]ledger.Mark
}

func (r *Report) add(mark ledger.Mark, text phrase.Text, args ...any) {
	if len(r.Faults) < db.MaxFaults {
		r.Faults = append(r.Faults, ledgerdb.FaultIn(ledger.Account{ID: mark.Account, Number: mark.Number}, text, args...))
	}
}

func (r *Report) addCut(no int, mark ledger.Mark) {
	r.add(mark, "Checkpoint {0} signed the account’s first {1|entry|entries}, and some are now missing or changed.", no, mark.Entries)
}

func (r *Report) addUnsealed(stretch evidence.AuditStretch) {
	for _, id := range stretch.Unsealed {
		r.add(ledger.Mark{}, "The seal on audit record {0} is broken.", id)
	}
}

func (r *Report) noteAfresh(no int) {
	r.Notices = append(r.Notices, phrase.Say("Checkpoint {0} starts afresh, after a restore from backup was accepted.", no))
}

// VerifyCheckpoints checks the series of files, and that the entries and the audit trail still
// lead to what each of them signed. Given archives, it wants every file from the first.
// It needs no secret, and its memory follows the number of accounts.
func VerifyCheckpoints(ctx context.Context, d *db.DB, folder Folder, archives ...string) (Report, error) {
	var report Report
	// The files are listed before the snapshot is taken, so none is newer than it.
	series, err := folder.series(&report, archives...)
	if err != nil {
		return report, err
	}
	numbers, restarts, err := series.verify(&report)
	if err != nil {
		return report, err
	}
	err = d.Read(ctx, access.System(0), func(tx *db.Tx) error {
		for _, stretch := range series.archived.Trail {
			if err := compareTrail(ctx, tx, &report, series.archived.First-1, stretch); err != nil {
				return err
			}
		}
		v := verifier{tx: tx, report: &report, restarts: restarts, chains: map[ledger.AccountID]*ledger.Chain{}, damaged: map[ledger.AccountID]bool{}}
		var last evidence.Checkpoint
		for _, no := range numbers {
			if last, _, err = series.read(no); err != nil {
				return err
			}
			if err := v.compareAccounts(ctx, last); err != nil {
				return err
			}
			if err := compareTrail(ctx, tx, &report, no, last.Audit); err != nil {
				return err
			}
		}
		return v.finish(ctx, last)
	})
	return report, err
}

// verify returns the files that describe today's database, and how often each account has been
// restarted by the last of them. It drops the archived trail if that is of an earlier database.
func (s *series) verify(report *Report) (current []int, restarts map[ledger.AccountID]int, err error) {
	if s.archived.First > 0 {
		report.Notices = append(report.Notices, phrase.Say("The checkpoints before number {0} were archived.", s.archived.First))
	}
	for _, no := range s.archived.Afresh {
		report.noteAfresh(no)
	}
	var (
		state evidence.CheckpointState
		last  fileLink
	)
	for _, no := range s.numbers {
		read, sound, err := s.follow(report, &last, no)
		if err != nil {
			return nil, nil, err
		}
		if !sound || no < s.archived.First {
			continue
		}
		if read.Fresh && no > 1 {
			report.noteAfresh(no)
			current, s.archived.Trail = nil, nil
		}
		state.Apply(read, nil)
		current = append(current, no)
	}
	report.Checkpoints, restarts = len(s.numbers), map[ledger.AccountID]int{}
	for _, id := range slices.Sorted(maps.Keys(state.Marks)) {
		if mark := state.Marks[id]; mark.Restarts > 0 {
			restarts[id] = mark.Restarts
			report.Notices = append(report.Notices, phrase.Say("Account {0} was stopped, and restarted under review.", mark.Number))
		}
	}
	return current, restarts, nil
}

type verifier struct {
	tx       *db.Tx
	report   *Report
	restarts map[ledger.AccountID]int
	chains   map[ledger.AccountID]*ledger.Chain
	damaged  map[ledger.AccountID]bool
}

func (v *verifier) compareAccounts(ctx context.Context, signed evidence.Checkpoint) error {
	marks := slices.DeleteFunc(signed.Accounts, func(mark ledger.Mark) bool {
		return v.damaged[mark.Account] || mark.Restarts < v.restarts[mark.Account]
	})
	spans := db.Map(marks, func(mark ledger.Mark) ledgerdb.Span {
		if v.chains[mark.Account] == nil {
			v.chains[mark.Account] = ledger.NewChain(ledger.Account{ID: mark.Account}, ledger.Mark{}, ledger.Restart{})
		}
		return ledgerdb.Span{Chain: v.chains[mark.Account], Through: mark.Entries}
	})
	if _, err := ledgerdb.Follow(ctx, v.tx, spans); err != nil {
		return err
	}
	for _, mark := range marks {
		if !bytes.Equal(v.chains[mark.Account].Head, mark.Head) {
			v.damaged[mark.Account] = true
			v.report.addCut(signed.No, mark)
		}
	}
	return nil
}

func compareTrail(ctx context.Context, tx *db.Tx, report *Report, no int, signed evidence.AuditStretch) error {
	whole, err := hasStretch(ctx, tx, signed)
	if err != nil {
		return err
	}
	if !whole {
		report.add(ledger.Mark{}, "Checkpoint {0} signed audit records {1} to {2}, and some are now missing or changed.",
			no, signed.After+1, signed.Through)
	}
	report.addUnsealed(signed)
	return nil
}

func (v *verifier) finish(ctx context.Context, last evidence.Checkpoint) (err error) {
	v.report.Sound = make(map[ledger.AccountID]ledger.Mark, len(v.chains))
	for id, chain := range v.chains {
		v.report.Sound[id] = chain.Good
	}
	if v.report.Behind, err = isBehind(ctx, v.tx, last.Audit); err != nil {
		return err
	}
	if v.report.Behind {
		behind := ledgerdb.FaultIn(ledger.Account{}, "The database is older than checkpoint {0}, of {1}: it was restored from a backup, or its end was cut off.",
			last.No, last.At.Format(time.RFC3339))
		v.report.Faults = append([]ledgerdb.Fault{behind}, v.report.Faults...)
	}
	unsigned, err := chainTrail(ctx, v.tx, last.Audit.Next(), math.MaxInt64)
	if err != nil {
		return err
	}
	v.report.addUnsealed(unsigned)
	return nil
}
