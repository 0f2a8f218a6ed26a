package prisonerdb

import (
	"context"
	"errors"
	"net/url"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// block is the audit record of an account's latest block.
type block struct {
	ID    int64
	Actor string
	Why   phrase.Message
}

// lockBlocked locks a blocked account, and returns its block.
func lockBlocked(ctx context.Context, tx *db.Tx, id ledger.AccountID) (ledger.Account, block, error) {
	account, err := lockPresent(ctx, tx, id)
	if err != nil {
		return account, block{}, err
	}
	if account.Status != ledger.Blocked {
		return account, block{}, errNoChange
	}
	set, err := db.One[block](ctx, tx, `
		select id, actor, message::json from audit_records
		where institution_id = $1 and subject = $2 and action = 'account.blocked' order by id desc limit 1`, tx.Institution(), ledgerdb.AboutAccount(id))
	if errors.Is(err, db.ErrNotFound) { // it was opened blocked
		err = nil
	}
	return account, set, err
}

type unblocking struct {
	Account ledger.AccountID `json:"account"`
	Block   int64            `json:"block"`
	Reason  string           `json:"reason"`
}

func (u unblocking) carryOut(ctx context.Context, tx *db.Tx) error {
	return setStatus(ctx, tx, u.Account, u.Reason, ledger.Amend{
		Status: ledger.Active, Action: "account.unblocked", Why: phrase.Say("Account unblocked: {0}", u.Reason),
	})
}

// unblockReview is the second signature on lifting someone else's block.
var unblockReview = reviewdb.Kind[unblocking]{
	Name: "unblock", Label: "Lifting of a block", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked unblocking) error {
		_, set, err := lockBlocked(ctx, tx, asked.Account)
		if err != nil {
			return err
		}
		if set.ID != asked.Block {
			return fault.Conflict("stale", "The account has been blocked anew since. Reject this request, and have it made again.")
		}
		return asked.carryOut(ctx, tx)
	},
}

// Unblock lets an account spend again if the actor blocked it. Anyone else's block stays
// until the review that it returns is approved.
func Unblock(ctx context.Context, tx *db.Tx, key string, id ledger.AccountID, reason string) (review.Review, error) {
	if err := checkReason(reason); err != nil {
		return review.Review{}, err
	}
	account, set, err := lockBlocked(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	asked := unblocking{Account: id, Block: set.ID, Reason: reason}
	if set.Actor == tx.Actor.Ref {
		return review.Review{}, asked.carryOut(ctx, tx)
	}
	return unblockReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: ledgerdb.AboutAccount(id), Amount: account.Available(),
		Content: review.Content{
			Title: phrase.Say("Unblock {0}", account.Title()),
			Facts: []phrase.Fact{
				phrase.Is("Blocked by", access.Who(set.Actor)), phrase.Is("Why it is blocked", set.Why), phrase.Is("Reason", reason),
			},
			Link: "/accounts/" + url.PathEscape(account.Number) + "/register",
		},
	}, asked)
}
