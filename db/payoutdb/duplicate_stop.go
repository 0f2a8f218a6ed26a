package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// Screen stops a locked payout that may have been paid already or whose payer is in debt, and lets it
// go on once neither is so. A channel calls it before an attempt first leaves, and sends no Suspect.
func Screen(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	found, err := Suspicions(ctx, tx, *p)
	if err != nil {
		return err
	}
	var why phrase.Message
	suspect := len(found[p.ID]) > 0
	if suspect {
		why = found[p.ID][0].Say()
	}
	switch {
	case suspect && (!p.Suspect || p.Trouble.String() != why.String()):
		tx.Audit(About(p.ID), "payout.suspected", phrase.Say("Stopped. {0}", why))
	case !suspect && p.Suspect:
		tx.Audit(About(p.ID), "payout.cleared", phrase.Say("No longer stopped."))
	default:
		return nil
	}
	p.Suspect, p.Trouble = suspect, why
	if err := offerToDebits(ctx, tx, p); err != nil {
		return err
	}
	return save(ctx, tx, p)
}

// Ref names a payout of any institution.
type Ref struct {
	Institution access.InstitutionID
	ID          ref.ID
}

const screenLimit = 200

// ToScreen names the payouts of any institution that are stopped, or that wait beside a debt, with the amount
// of a debit that no payout has, or with that of a payout paid late or entered soon after a loss. Past a limit they are chosen at random.
func ToScreen(ctx context.Context, tx *db.Tx) ([]Ref, error) {
	return db.All[Ref](ctx, tx, `
		select * from (
			select institution_id, id from payouts where suspect
			union
			select t.institution_id, t.id from (
				select t.institution_id, t.id, t.bank_account_id, t.from_id, t.amount, t.day from transactions t join payouts p using (id)
				where t.state = 'pending' and not p.parallel
				union all
				select institution_id, id, bank_account_id, from_id, amount, day from transactions t
				where `+ledgerdb.WithBankSQL+` and id in (`+undownloaded+`)
			) t where (exists (
				select from statement_lines l where l.bank_account_id = t.bank_account_id and l.amount = -t.amount and `+unexplained+`)
				or exists (select from transactions d join line_links k on k.transaction_id = d.id join statement_lines l on l.id = k.line_id
					where d.account_id = t.from_id and d.kind in ('bank_debit', 'sync') and l.amount = -t.amount and l.booked_on >= t.day - $2::int)
				or exists (select from losses l join transactions d on d.created_at between l.found_at and l.found_at + make_interval(days => $3)
					where l.institution_id = t.institution_id and d.account_id = t.from_id and d.kind = 'payout' and d.amount = t.amount
					and d.id <> t.id and d.day >= t.day - $3::int)
				or (t.from_id, t.amount) in (select from_id, amount from transactions where id = any(array(`+ledgerdb.PaidAfterAllSQL+` union `+saidPaid+`)))
				or exists (select from holds h where h.account_id = t.from_id and h.open and h.reason = 'debt'))
		) found order by random() limit $1`, screenLimit, payout.BorneDays, payout.RecoveredDays)
}

// Acceptance is two people's decision that a payout is another payment than those it is suspected of repeating.
type Acceptance struct {
	Payout     ref.ID             `json:"payout"`
	Suspicions []payout.Suspicion `json:"suspicions"`
	Reason     string             `json:"reason"`
}

const duplicateKind = "payout_duplicate"

// duplicateReview is the second signature on an Acceptance. The sealed review is its only record.
var duplicateReview = reviewdb.Kind[Acceptance]{Name: duplicateKind, Label: "Possible duplicate payout", Permission: access.Review, Approve: accept}

// ErrNotSuspect refuses to accept a duplicate where there is none.
var ErrNotSuspect = fault.Conflict("payout_not_suspect", "This payout is not stopped as a possible duplicate.")

// AskToAccept sends to review that a stopped payout go on, in spite of all that now stops it.
func AskToAccept(ctx context.Context, tx *db.Tx, key string, id ref.ID, reason string) (review.Review, error) {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	found, err := Suspicions(ctx, tx, p)
	if err != nil {
		return review.Review{}, err
	}
	if len(found[id]) == 0 {
		return review.Review{}, ErrNotSuspect
	}
	doubts := slices.DeleteFunc(slices.Clone(found[id]), func(s payout.Suspicion) bool { return s.Debt > 0 })
	if len(doubts) == 0 {
		return review.Review{}, fault.Conflict("payer_in_debt", "{0}", found[id][0].Say())
	}
	from, err := ledgerdb.Account(ctx, tx, p.From)
	if err != nil {
		return review.Review{}, err
	}
	return duplicateReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: About(id), Amount: p.Amount, Shapers: []string{p.Maker},
		Content: review.Content{
			Title:    phrase.Say("Send {0} to {1}, although it may have been paid already", p.Amount, p.Payee.Name),
			Facts:    slices.Concat([]phrase.Fact{phrase.Is("Account", from.Title())}, p.Facts(), []phrase.Fact{phrase.Is("Reason", reason)}),
			Warnings: db.Map(doubts, payout.Suspicion.Say),
			Link:     "/transactions/" + id.String(),
		},
	}, Acceptance{Payout: id, Suspicions: doubts, Reason: reason})
}

func accept(ctx context.Context, tx *db.Tx, _ review.Review, acceptance Acceptance) error {
	p, err := Lock(ctx, tx, acceptance.Payout)
	if err != nil {
		return err
	}
	if err := p.CheckOpen(); err != nil {
		return err
	}
	for _, suspicion := range acceptance.Suspicions {
		tx.Audit(About(p.ID), "payout.duplicate_accepted", phrase.Say("Accepted as another payment ({0}), in spite of this: {1}", acceptance.Reason, suspicion.Say()))
	}
	return Screen(ctx, tx, &p)
}

// acceptedSuspicions returns what intact approvals have accepted of a payout.
func acceptedSuspicions(ctx context.Context, tx *db.Tx, id ref.ID) (all []payout.Suspicion, _ error) {
	reviews, err := reviewdb.Of(ctx, tx, About(id))
	if err != nil {
		return nil, err
	}
	for _, r := range reviews {
		if r.Kind != duplicateKind || r.State != review.Approved || r.Broken {
			continue
		}
		// duplicateReview itself leads here, so it cannot be named.
		acceptance, err := reviewdb.Kind[Acceptance]{Name: duplicateKind}.Approved(ctx, tx, r.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, acceptance.Suspicions...)
	}
	return all, nil
}
