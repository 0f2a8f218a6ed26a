// Package reviewdesk lists every kind of review. It stands apart from reviewdb,
// which the areas that it lists import.
package reviewdesk

import (
	"bursar/db/batchdb"
	"bursar/db/billbusinessdb"
	"bursar/db/cashdb"
	"bursar/db/channeldb"
	"bursar/db/courtdb"
	"bursar/db/daydb"
	"bursar/db/depositdb"
	"bursar/db/evidencedb"
	"bursar/db/filedb"
	"bursar/db/importdb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/movingdb"
	"bursar/db/payoutdb"
	"bursar/db/receiptdb"
	"bursar/db/reconciledb"
	"bursar/db/recoverydb"
	"bursar/db/registerdb"
	"bursar/db/reviewdb"
	"bursar/db/ruledb"
	"bursar/db/rulingdb"
	"bursar/db/settingsdb"
	"bursar/db/settlementdb"
	"bursar/db/setupdb"
	"bursar/db/staffdb"
	"bursar/db/webhookdb"
)

// Desk decides reviews of every kind.
var Desk = reviewdb.Desk{
	ledgerdb.ReversalReview.Handler(),
	ledgerdb.ReserveReview.Handler(),
	ledgerdb.WriteOffReview.Handler(),
	ruledb.Review.Handler(),
	monitordb.Review.Handler(),
	webhookdb.Review.Handler(),
	staffdb.Review.Handler(),
	settingsdb.Review.Handler(),
	channeldb.Review.Handler(),
	channeldb.AddReview.Handler(),
	channeldb.ExchangeReview.Handler(),
	setupdb.InstitutionReview.Handler(),
	setupdb.BankAccountReview.Handler(),
	setupdb.DedicatedReview.Handler(),
	setupdb.RouteReview.Handler(),
	setupdb.HolderReview.Handler(),
	evidencedb.RestartReview.Handler(),
	recoverydb.Review.Handler(),
	daydb.CloseReview.Handler(),
	payoutdb.Review.Handler(),
	payoutdb.DuplicateReview.Handler(),
	courtdb.EntryReview.Handler(),
	courtdb.EndReview.Handler(),
	ledgerdb.UnfreezeReview.Handler(),
	registerdb.UnblockReview.Handler(),
	cashdb.CapReview.Handler(),
	settlementdb.Review.Handler(),
	filedb.Review.Handler(),
	movingdb.OpeningReview.Handler(),
	movingdb.SwitchReview.Handler(),
	rulingdb.StopReview.Handler(),
	rulingdb.FailReview.Handler(),
	batchdb.Review.Handler(),
	batchdb.ReversalReview.Handler(),
	billbusinessdb.Review.Handler(),
	billbusinessdb.WithdrawalReview.Handler(),
	billbusinessdb.UnflagReview.Handler(),
	billbusinessdb.CorrectionReview.Handler(),
	billbusinessdb.PaidReview.Handler(),
	billbusinessdb.PaidOtherwiseReview.Handler(),
	receiptdb.CancelReview.Handler(),
	reconciledb.RemedyReview.Handler(),
	importdb.WithdrawalReview.Handler(),
	reconciledb.MatchReview.Handler(),
	receiptdb.Review.Handler(),
	depositdb.ClearingReview.Handler(),
	depositdb.RuleReview.Handler(),
	depositdb.SubAccountReview.Handler(),
}
