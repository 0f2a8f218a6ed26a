// Package recoverypages leads staff through the recovery of books that lost some work.
package recoverypages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/institutiondb"
	"bursar/db/lossdb"
	"bursar/db/recoverydb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/recoveryview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// Register adds the pages.
func Register(router *page.Router) {
	router.Get(recoveryview.Path, access.ReadBooks, show)
	router.Post(recoveryview.FetchPath, access.ImportStatements, fetch)
	router.Form(recoveryview.BalancesPath, access.Reconcile, whileBehind(confirmBalances))
	router.Form(recoveryview.SentPath, access.PayOut, whileBehind(markSent))
	router.Form(recoveryview.LastReceiptPath, access.TakeCash, whileBehind(confirmLastReceipt))
	router.Form(recoveryview.ReceiptsPath+"/:no", access.TakeCash, whileBehind(enterReceipt))
	router.Form(recoveryview.VoidPath, access.TakeCash, whileBehind(voidReceipts))
	router.Form(recoveryview.AcceptPath, access.Reconcile, whileBehind(accept))
	router.Banners(access.UseOwnLogin, banner)
}

// whileBehind refuses a form when there is nothing to recover.
func whileBehind(build page.FormBuilder) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
		if !tx.Behind {
			return page.Form{}, lossdb.ErrNotBehind
		}
		return build(ctx, tx, r)
	}
}

var back = ui.Action{Label: "Recovery", Href: recoveryview.Path}

func show(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	events, err := page.Timeline(ctx, tx, institutiondb.AboutRestore)
	if err != nil || !tx.Behind {
		return recoveryview.Whole(events), err
	}
	c, err := recoverydb.Case(ctx, tx)
	if err != nil {
		return nil, err
	}
	pending, err := reviewdb.Where(ctx, tx, `state = 'pending' and subject = $2`, institutiondb.AboutRestore)
	return recoveryview.Checklist(c, pending, events), err
}

func banner(_ context.Context, tx *db.Tx) ([]ui.Notice, error) {
	if !tx.Behind {
		return nil, nil
	}
	return []ui.Notice{{
		Tone: ui.Bad, Title: phrase.Say("The books may lack the latest work"),
		Detail: phrase.Say("Nothing is sent, and no payout is cancelled, until the recovery has been accepted."),
		Link:   ui.Action{Label: "What to do", Href: recoveryview.Path, Needs: access.ReadBooks},
	}}, nil
}

func accept(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	c, err := recoverydb.Case(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	var (
		reason  string
		checked bool
	)
	form := page.Form{
		Heading: ui.Heading{Title: "Accept the restored database", Back: back},
		Fields:  ui.Fields{ui.TextArea("reason", "What happened, and what was checked", &reason)},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := recoverydb.RequestAcceptance(ctx, tx, key, reason, checked)
			return page.Success(reviewview.Path(asked), "Sent for review: {0}", asked.Title), err
		},
	}
	if len(c.MayHaveLeft) > 0 {
		form.Above = recoveryview.Payouts(false).Of(c.MayHaveLeft)
		form.Fields = append(form.Fields, ui.CheckField("portal", "The bank’s portal has none of these payouts", &checked))
	}
	return form.From(tx, c.Claims()), nil
}
