package evidencedb

import (
	"bytes"
	"context"
	"net/url"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/jobargs"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

type restartRequest struct {
	Account ledger.AccountID `json:"account"`
	// Signed is the account's mark in the last checkpoint.
	Signed ledger.Mark `json:"signed"`
	// Shown is the digest of the plan that the reviewer sees.
	Shown []byte `json:"shown"`
}

// restartReview lets a stopped account go on.
var restartReview = reviewdb.Kind[restartRequest]{
	Name: "account_restart", Label: "Restart of a stopped account", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, request restartRequest) error {
		plan, err := ledgerdb.PlanRestart(ctx, tx, request.Account, request.Signed)
		if err != nil {
			return err
		}
		if !bytes.Equal(restartDigest(plan), request.Shown) {
			return fault.Conflict("stale", "The account has changed again since this was asked. Withdraw the request and make a new one.")
		}
		if err := ledgerdb.Restart(ctx, tx, plan); err != nil {
			return err
		}
		if err := discrepancydb.Close(ctx, tx, phrase.Say("The account was restarted under review."), discrepancydb.BrokenSeal(plan.After)); err != nil {
			return err
		}
		return tx.Enqueue(ctx, jobargs.TakeCheckpoint{})
	},
}

// RequestRestart sends to review how a stopped account would go on.
func RequestRestart(ctx context.Context, tx *db.Tx, folder Folder, key string, id ledger.AccountID, reason string) (review.Review, error) {
	if err := fault.RequireText("reason", reason, review.MaxReasonLength); err != nil {
		return review.Review{}, err
	}
	state, err := folder.State()
	if err != nil {
		return review.Review{}, err
	}
	plan, err := ledgerdb.PlanRestart(ctx, tx, id, state.Marks[id])
	if err != nil {
		return review.Review{}, err
	}
	change := func(found, trusted money.Amount) phrase.Message {
		if found == trusted {
			return phrase.Literal(trusted.Grouped())
		}
		return phrase.Say("{0}, in place of the {1} found", trusted, found)
	}
	before, after := plan.Before, plan.After
	warnings := []phrase.Message{phrase.Say(
		"The balances are the last that a seal or a checkpoint bears out. Check the name, the status and the holds against the papers: they stay as found.")}
	if len(plan.Restart.Excused) > 0 {
		warnings = append(warnings, phrase.Say(
			"A restart corrects no entry. What the damaged ones lack is made good on today’s day sheet, in a line of its own."))
	}
	return restartReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: ledgerdb.AboutAccount(id), Amount: after.Book,
		Content: review.Content{
			Title: phrase.Say("Restart {0}", after.Title()), Link: "/accounts/" + url.PathEscape(after.Number),
			Facts: []phrase.Fact{
				phrase.Is("Reason", reason), phrase.Is("Status", after.Status),
				phrase.Is("Personal", change(before.Personal, after.Personal)), phrase.Is("Labour", change(before.Labour, after.Labour)),
				phrase.Is("Frozen", change(before.Frozen, after.Frozen)), phrase.Is("In transit", change(before.InTransit, after.InTransit)),
				phrase.Is("Still to collect", change(before.Owed, after.Owed)), phrase.Is("Damaged transactions", len(plan.Restart.Excused)),
			},
			Warnings: warnings,
		},
	}, restartRequest{Account: id, Signed: state.Marks[id], Shown: restartDigest(plan)})
}

func restartDigest(plan ledgerdb.RestartPlan) []byte {
	content := plan.After.Content()
	for _, id := range plan.Restart.Excused {
		content = content.ID(id)
	}
	return content.Hash()
}
