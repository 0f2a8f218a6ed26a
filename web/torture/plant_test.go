package torture_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// plant is a bug that is compiled into the servers for one run, to show that the judge can fail.
type plant struct {
	name   string
	breaks rule
	edits  []edit
	// sql takes away a second line of defence that would stop the bug before the judge saw it.
	sql string
	// disaster names the one that brings the bug out, if it takes one.
	disaster string
}

var plants = []plant{{
	name: "new-key", breaks: paidOnce,
	// Calling the attempt void also gets it past the index that allows one live attempt.
	edits: []edit{{"db/payoutdb/farm_transfer_follow.go", "	case got.Reply == payout.Unanswered:\n", `
	case got.Reply == payout.Unanswered && got.Call.Kind == payout.Send && t.Attempt == len(p.Attempts) && p.State.InTransit():
		a.Standing = payout.Void
		if err := SaveAttempt(ctx, tx, p, a); err != nil {
			return err
		}
		return startAttempt(ctx, tx, p, 0)
	case got.Reply == payout.Unanswered:
`}},
}, {
	name: "release-unknown", breaks: staysPaid,
	edits: []edit{{"db/payoutdb/farm_transfer_judge.go", "MarkUnknown(ctx, tx, p, verdict.Doubt)", "Fail(ctx, tx, p, verdict.Doubt)"}},
}, {
	name: "skipped-lock", breaks: balances,
	edits: []edit{{"db/ledgerdb/post_lock.go", "a.kind = 'prisoner' order by a.id for no key update", "a.kind = 'prisoner' order by a.id"}},
	sql:   `alter table entries drop constraint entries_pkey; create index on entries (account_id, seq)`,
}, {
	name: "no-source-key", breaks: notTwice,
	// No line is looked for among the known ones. Each then gets an unused key, which the unique index accepts.
	edits: []edit{{"domain/statement/identity.go", "pair(known, batch)", "pair(nil, batch)"}},
}, {
	name: "wrong-bucket", breaks: buckets,
	edits: []edit{{"domain/ledger/part.go", "	if labourFirst {\n", "	if !labourFirst {\n"}},
}, {
	name: "list-again", breaks: paidOnce,
	// A payout list that is uploaded again is not held against what was paid.
	edits: []edit{{"domain/payout/bulk_check.go", "found.Repeats, found.Repeat = past.ID, past.AsRepeat()", "_ = past"}},
}, {
	name: "dump-not-held", breaks: paidOnce, disaster: "plain dump",
	edits: []edit{{"db/identity.go", "	return i.Origin == other.Origin &&", "	return true || i.Origin == other.Origin &&"}},
}, {
	name: "cancel-unasked", breaks: staysPaid, disaster: "older backup",
	// After a restore, a payout is cancelled without Farm's word that it never had it.
	edits: []edit{{"db/payoutdb/payout_recall.go", "	if err != nil || absent {\n", "	if err != nil || absent || tx.Behind {\n"}},
}, {
	name: "early-split", breaks: cutOnWord,
	edits: []edit{{"db/billdb/business_review.go", "	return d.send(ctx, tx, trades)\n", `
	if err := d.send(ctx, tx, trades); err != nil {
		return err
	}
	for _, trade := range trades {
		piece, err := carriedPiece(ctx, tx, trade.ID)
		if err == nil {
			_, err = splitPiece(ctx, tx, piece, trade.Range, d.cause(trade))
		}
		if err != nil {
			return err
		}
	}
	return nil
`}},
}, {
	name: "number-over-name", breaks: balances,
	edits: []edit{{"domain/match/offer_accounts.go", "		c.quote(OtherName, others[0].Name)\n", ""}},
}, {
	name: "fee-settles-payout", breaks: ends,
	// The amount alone ties a line to a payout of unknown outcome, whatever the bank calls the line.
	edits: []edit{
		{"domain/match/offer_payouts.go", "if p.State.Ended() && !p.Missing {", "if !p.Missing {"},
		{"domain/match/offer_payouts.go", "r.rule != nil || r.speaksOfFee() && !r.carries(p.Memo), LooksLikeFee", "false, LooksLikeFee"},
	},
}, {
	name: "share-stays-held", breaks: shares,
	edits: []edit{{"domain/ledger/book_unwind.go", "if account.Hold(hold) == nil {", "if account.Hold(hold) == nil || by.Kind == KindReversal {"}},
}, {
	name: "mended-pays-twice", breaks: balances,
	edits: []edit{{"db/prisonerdb/batch_repeat.go", "b.LeaveOutRepeats(lines, earlier)", "b.LeaveOutRepeats(lines, earlier[:0])"}},
}, {
	name: "old-system-forgotten", breaks: paidOnce,
	edits: []edit{{"db/payoutdb/duplicate_find.go", "	if len(s.history) == 0 {\n", "	if len(s.history) >= 0 {\n"}},
}}

func (p plant) weaken(w *world) {
	if p.sql != "" {
		_, err := w.site.DB.Pool.Exec(w.t.Context(), p.sql)
		require.NoError(w.t, err)
	}
}

func TestEachPlantStillApplies(t *testing.T) {
	for _, bug := range plants {
		sources := map[string]string{}
		for _, e := range bug.edits {
			e.apply(t, sources)
		}
	}
}
