package demo

import (
	"context"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/monitordb"
	"bursar/db/ruledb"
	"bursar/db/setupdb"
	"bursar/db/webhookdb"
	"bursar/domain/access"
	"bursar/domain/outbound"
	"bursar/domain/review"
	"bursar/domain/rule"
	"bursar/domain/webhook"
)

// operations gives the site a check and a webhook, and a past of alerts and checkpoints.
func operations(p *Prison) {
	p.reviewed(8, 14, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return ruledb.Request(ctx, tx, "check", ruledb.Change{Rule: rule.Rule{
			Name: "禁止借款", Businesses: []rule.Business{rule.Payout},
			Condition: `not (memo contains "借款")`, Message: "不得以借款名义向外汇款",
		}})
	})
	p.reviewed(3, 14, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		allowed, err := outbound.ParseAllowList(outbound.WebhookVariable, p.ReceiverURL)
		if err != nil {
			return review.Review{}, err
		}
		return webhookdb.RequestAdd(ctx, tx, "webhook", allowed, p.ReceiverURL+"/bursar", []webhook.Topic{webhook.Payouts, webhook.Discrepancies, webhook.Alerts})
	})
	p.reviewed(20, 8, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return setupdb.RequestHolder(ctx, tx, "holder", setupdb.Holder{Code: "H02", Name: workshop.Name, BankAccount: workshop.Account})
	})
	for days := 9; days >= 1; days -= 2 {
		p.Scene(p.Ago(days, 18, 0), func(ctx context.Context, books *db.DB) error {
			if err := monitordb.Watch(ctx, books, access.System(p.Institution)); err != nil {
				return err
			}
			return evidencedb.Take(ctx, books, evidencedb.FolderIn(p.DataDir, books.Keys))
		})
	}
}
