package demo

import (
	"context"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/db/monitordb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/review"
	"bursar/domain/settings"
	"bursar/domain/site"
)

// operations gives the site a check and a webhook, and a past of alerts and checkpoints.
func operations(p *Prison) {
	p.reviewed(8, 14, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return sitedb.RequestRuleChange(ctx, tx, "check", sitedb.RuleChange{Rule: settings.Rule{
			Name: "禁止借款", Businesses: []settings.Business{settings.ForPayout},
			Condition: `not (memo contains "借款")`, Message: "不得以借款名义向外汇款",
		}})
	})
	p.reviewed(3, 14, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		allowed, err := site.ParseAllowList(site.WebhookAllowVariable, p.ReceiverURL)
		if err != nil {
			return review.Review{}, err
		}
		return admindb.RequestAddEndpoint(ctx, tx, "webhook", allowed, p.ReceiverURL+"/bursar", []site.Topic{site.TopicPayouts, site.TopicDiscrepancies, site.TopicAlerts})
	})
	p.reviewed(20, 8, access.Admin, func(ctx context.Context, tx *db.Tx) (review.Review, error) {
		return sitedb.RequestHolder(ctx, tx, "holder", sitedb.NewHolder{Code: "H02", Name: workshop.Name, BankAccount: workshop.Account})
	})
	for days := 9; days >= 1; days -= 2 {
		p.Scene(p.Ago(days, 18, 0), func(ctx context.Context, books *db.DB) error {
			if err := monitordb.Watch(ctx, books, access.System(p.Institution)); err != nil {
				return err
			}
			return evidencedb.TakeCheckpoint(ctx, books, evidencedb.FolderIn(p.DataDir, books.Keys))
		})
	}
}
