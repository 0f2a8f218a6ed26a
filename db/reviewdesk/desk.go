// Package reviewdesk lists every kind of review. It stands apart from reviewdb,
// which the areas that it lists import.
package reviewdesk

import (
	"bursar/db/admindb"
	"bursar/db/billdb"
	"bursar/db/daydb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/db/sitedb"
	"bursar/db/statementdb"
)

// Desk decides reviews of every kind.
var Desk = reviewdb.Desk{
	ledgerdb.ReversalReview.Handler(),
	ledgerdb.ReserveReview.Handler(),
	ledgerdb.WriteOffReview.Handler(),
	sitedb.RuleReview.Handler(),
	monitordb.ThresholdReview.Handler(),
	admindb.EndpointReview.Handler(),
	admindb.StaffReview.Handler(),
	admindb.SettingsReview.Handler(),
	sitedb.ChannelReview.Handler(),
	sitedb.AddChannelReview.Handler(),
	sitedb.ExchangeReview.Handler(),
	sitedb.InstitutionReview.Handler(),
	sitedb.BankAccountReview.Handler(),
	sitedb.DedicatedReview.Handler(),
	sitedb.RouteReview.Handler(),
	sitedb.HolderReview.Handler(),
	evidencedb.RestartReview.Handler(),
	evidencedb.RecoveryReview.Handler(),
	daydb.CloseReview.Handler(),
	payoutdb.Review.Handler(),
	payoutdb.DuplicateReview.Handler(),
	prisonerdb.OrderReview.Handler(),
	prisonerdb.EndOrderReview.Handler(),
	ledgerdb.UnfreezeReview.Handler(),
	prisonerdb.UnblockReview.Handler(),
	prisonerdb.CashCapReview.Handler(),
	prisonerdb.SettlementReview.Handler(),
	payoutdb.ResultReview.Handler(),
	sitedb.OpeningReview.Handler(),
	sitedb.SwitchReview.Handler(),
	payoutdb.StopReview.Handler(),
	payoutdb.FailReview.Handler(),
	prisonerdb.BatchReview.Handler(),
	prisonerdb.BatchReversalReview.Handler(),
	billdb.BusinessReview.Handler(),
	billdb.WithdrawalReview.Handler(),
	billdb.UnflagReview.Handler(),
	billdb.CorrectionReview.Handler(),
	billdb.PaidReview.Handler(),
	billdb.PaidOtherwiseReview.Handler(),
	statementdb.CancelReceiptReview.Handler(),
	reconciledb.RemedyReview.Handler(),
	reconciledb.WithdrawalReview.Handler(),
	reconciledb.MatchReview.Handler(),
	statementdb.ReceiptReview.Handler(),
	reconciledb.ClearingReview.Handler(),
	reconciledb.LineRuleReview.Handler(),
	reconciledb.SubAccountReview.Handler(),
}
