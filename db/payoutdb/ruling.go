package payoutdb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// Ruling is what a reviewer approves. It is about one attempt, and lapses if the
// payout has another by then.
type Ruling struct {
	Payout  ref.ID `json:"payout"`
	Attempt int    `json:"attempt"`
	Reason  string `json:"reason"`
}

var (
	stopReview = reviewdb.Kind[Ruling]{Name: "payout_stop", Label: "Stop sending a payout", Permission: access.Review, Approve: stopSending}
	failReview = reviewdb.Kind[Ruling]{Name: "payout_fail", Label: "Rule a payout failed", Permission: access.Review, Approve: failByRuling}
)

// AskToStop sends to review that a payout be sent no more. Its money stays in transit.
func AskToStop(ctx context.Context, tx *db.Tx, key string, id ref.ID, reason string) (review.Review, error) {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	if err := p.CheckStop(); err != nil {
		return review.Review{}, err
	}
	return requestRuling(ctx, tx, stopReview, key, p, reason, phrase.Say("Stop sending the payout of {0} to {1}", p.Amount, p.Payee.Name))
}

// AskToFail sends to review that a payout be failed and its money given back.
func AskToFail(ctx context.Context, tx *db.Tx, key string, id ref.ID, reason string) (review.Review, error) {
	p, err := lockProven(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	from, through := p.DaysInDoubt(tx.Zone)
	return requestRuling(ctx, tx, failReview, key, p, reason, phrase.Say("Fail the payout of {0} to {1}, and give the money back", p.Amount, p.Payee.Name),
		phrase.Is("Proof", phrase.Say("Statements cover {0} to {1} without a gap, and show no such debit.", from, through)))
}

func requestRuling(
	ctx context.Context, tx *db.Tx, kind reviewdb.Kind[Ruling], key string, p payout.Payout, reason string, title phrase.Message, more ...phrase.Fact,
) (review.Review, error) {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	facts := slices.Concat(p.Facts(), []phrase.Fact{phrase.Is("Why it is stuck", p.Trouble), phrase.Is("Reason", reason)}, more)
	return kind.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: About(p.ID), Amount: p.Amount,
		Content: review.Content{Title: title, Facts: facts, Link: "/transactions/" + p.ID.String()},
	}, Ruling{Payout: p.ID, Attempt: len(p.Attempts), Reason: reason})
}

var errOvertaken = fault.Conflict("stale", "The payout has been tried again since this was asked.")

func stopSending(ctx context.Context, tx *db.Tx, _ review.Review, ruling Ruling) error {
	p, err := Lock(ctx, tx, ruling.Payout)
	if err != nil {
		return err
	}
	if err := p.CheckStop(); err != nil {
		return err
	}
	attempt := p.Current()
	if attempt.Number != ruling.Attempt {
		return errOvertaken
	}
	attempt.Stopped = true
	if err := SaveAttempt(ctx, tx, &p, attempt); err != nil {
		return err
	}
	if err := MarkUnknown(ctx, tx, &p, phrase.Say("A send went unanswered, and the sending was stopped.")); err != nil {
		return err
	}
	return askAboutAttempt(ctx, tx, p)
}

func failByRuling(ctx context.Context, tx *db.Tx, _ review.Review, ruling Ruling) error {
	p, err := lockProven(ctx, tx, ruling.Payout)
	if err != nil {
		return err
	}
	if len(p.Attempts) != ruling.Attempt {
		return errOvertaken
	}
	return Fail(ctx, tx, &p, phrase.Say("Ruled failed by two people: {0}", ruling.Reason))
}

// lockProven locks a payout that may be ruled failed, with its bank account, so
// that no line comes in between the check and the ruling.
func lockProven(ctx context.Context, tx *db.Tx, id ref.ID) (payout.Payout, error) {
	p, err := Get(ctx, tx, id)
	if err != nil {
		return p, err
	}
	bank, err := ledgerdb.LockBankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return p, err
	}
	// How statements follow on is stored without a seal, so money is not given back on that alone.
	if err := statementdb.Rechain(ctx, tx, bank, bank.OpeningDate); err != nil {
		return p, err
	}
	if p, err = Lock(ctx, tx, id); err != nil {
		return p, err
	}
	return p, CheckFail(ctx, tx, p)
}

// CheckFail refuses a ruling unless the bank can no longer pay, and gapless
// statements show that it has not.
func CheckFail(ctx context.Context, tx *db.Tx, p payout.Payout) error {
	if err := cmp.Or(p.CheckRuling(), tx.CheckNewest(ctx)); err != nil {
		return err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	coverage, err := statementdb.Coverage(ctx, tx, bank)
	if err != nil {
		return err
	}
	clock, err := statementdb.Clock(ctx, tx, bank.ID)
	if err != nil {
		return err
	}
	from, _ := p.DaysInDoubt(clock)
	lines, err := statementdb.LinesWhere(ctx, tx, `l.bank_account_id = $2 and l.amount = $3 and l.booked_on >= $4 and l.status in ('unexplained', 'held')`,
		bank.ID, -p.Amount, from)
	if err != nil {
		return err
	}
	return reconcile.ProveUnpaid(p, bank, coverage, lines, clock)
}
