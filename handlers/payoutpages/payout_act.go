package payoutpages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func askAgain(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return onItsWay(r), payoutdb.AskFarmAgain(ctx, tx, r.ID("id"))
}

func verifyAgain(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	return onItsWay(r), payoutdb.VerifyAgain(ctx, tx, r.ID("id"))
}

func onItsWay(r *page.Request) page.Done {
	return page.Success(prisonerview.TransactionPath(r.ID("id")), payoutview.Asking(r.InPlace()))
}

// decision is a form that asks why something is to be done to a payout.
type decision struct {
	title, submit, explanation, done phrase.Text
	check                            func(payout.Payout) error
	run                              func(key string, id ref.ID, reason string) error
}

func (d decision) form(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	p, err := payoutdb.Get(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	if err := d.check(p); err != nil {
		return page.Form{}, err
	}
	payer, err := ledgerdb.Account(ctx, tx, p.From)
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	return page.Form{
		Heading: ui.Heading{Title: d.title, Back: ui.Action{Label: "Back to the transaction", Href: prisonerview.TransactionPath(p.ID)}},
		Above:   payoutview.Brief(p, payer, ui.Say(ui.Info, d.explanation)),
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).MaxLength(ledger.MaxTextLength).Focused()},
		Confirm: true,
		Submit:  d.submit,
		Run: func(key string) (page.Done, error) {
			return page.Success(prisonerview.TransactionPath(p.ID), d.done), d.run(key, p.ID, reason)
		},
	}, nil
}

func cancelPayout(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	return decision{
		title: "Cancel the payout", submit: "Cancel the payout", done: "The payout is cancelled, and its money is back in the account.",
		explanation: "The bank does not have this payout. Cancelling gives its money back at once.",
		check:       func(p payout.Payout) error { return payoutdb.CheckCancel(ctx, tx, p) },
		run:         func(_ string, id ref.ID, reason string) error { return payoutdb.Cancel(ctx, tx, id, reason) },
	}.form(ctx, tx, r)
}

func askToAccept(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	return decision{
		title: "Ask to send it all the same", submit: "Send for review", done: "A supervisor has been asked to decide.",
		explanation: "Say how you know that nobody has paid this payout. Once a supervisor agrees, it goes on to the bank.",
		check: func(p payout.Payout) error {
			if !p.Suspect {
				return payoutdb.ErrNotSuspect
			}
			return nil
		},
		run: func(key string, id ref.ID, reason string) error {
			_, err := payoutdb.AskToAccept(ctx, tx, key, id, reason)
			return err
		},
	}.form(ctx, tx, r)
}

func askToStop(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	return decision{
		title: "Ask to stop sending", submit: "Send for review", done: "A supervisor has been asked to decide.",
		explanation: "A send went unanswered, so the bank may still pay. Stopping gives no money back: the payout can be ruled failed after a day.",
		check:       payout.Payout.CheckStop,
		run: func(key string, id ref.ID, reason string) error {
			_, err := payoutdb.AskToStop(ctx, tx, key, id, reason)
			return err
		},
	}.form(ctx, tx, r)
}

func askToFail(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	return decision{
		title: "Ask to rule it failed", submit: "Send for review", done: "A supervisor has been asked to decide.",
		explanation: "Once approved, the money goes back to the account. If the bank then pays after all, the institution is short.",
		check:       func(p payout.Payout) error { return payoutdb.CheckFail(ctx, tx, p) },
		run: func(key string, id ref.ID, reason string) error {
			_, err := payoutdb.AskToFail(ctx, tx, key, id, reason)
			return err
		},
	}.form(ctx, tx, r)
}
