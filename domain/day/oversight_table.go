package day

import (
	"bursar/domain/bill"
	"bursar/domain/ledger"
)

// Acts has every route that writes, and every command. A test fails for one that it lacks.
var Acts = []Act{
	// The counter and the canteen.
	posts(Summed, ledger.KindPurchase, "/purchases/new", "/api/v1/purchases"),
	posts(Summed, ledger.KindRefund, "/transactions/:id/refund", "/api/v1/refunds"),
	posts(Summed, ledger.KindCash, "/cash/new").orReviewed("cash_over_cap"),
	records(Listed, "Cash taken to the bank", []string{"cash.banked"}, "/cash/sheets/:id/bank"),
	records(Listed, "Count of the cash box", []string{"cash.counted"}, "/cash/count"),
	posts(Listed, ledger.KindCashOut, "/accounts/:number/hand-over"),
	posts(Listed, ledger.KindTravel, "/accounts/:number/hand-over"),
	reviewed("reversal", "/transactions/:id/reverse", "/cash/receipts/:id/void"),

	// Payouts.
	posts(Listed, ledger.KindPayout,
		"/payouts/new", "/api/v1/payouts", "/canteen/pay", "/court-orders/:id/pay").orReviewed("payout"),
	records(Listed, "Payout called off", []string{"payout.failed"}, "/payouts/:id/cancel"),
	records(Listed, "Change of payers or payees", []string{"payee.removed", "payer.added", "payer.removed", "sub_account.removed"},
		"/accounts/:number/payees/:id/remove", "/accounts/:number/payers/new", "/accounts/:number/payers/:id/remove",
		"/accounts/:number/sub-accounts/:id/remove"),
	records(Listed, "Work on a payout file", []string{"payout_file.exported", "payout_file.downloaded", "payout_file.copied", "payout_file.result_applied"},
		"/payout-files/new/:number", "/payout-files/:id/download", "/payout-files/results/:id/apply").orReviewed("payout_file_failures"),
	reviewed("payout_duplicate", "/payouts/:id/accept"),
	reviewed("payout_list", "/payout-lists/:id/submit"),
	{Oversight: Harmless, Patterns: []string{
		"/payout-lists/new", "/payout-lists/:id/leave-out", "/payout-lists/:id/put-back", "/payout-lists/:id/accept", "/payout-lists/:id/discard",
	}},
	reviewed("standing_order", "/standing-orders/new"),
	reviewed("payout", "/standing-orders/:id/periods/:day/pay"),
	records(Listed, "Standing order ended, or a period let go", []string{"standing_order.ended", "standing_order.skipped"},
		"/standing-orders/:id/end", "/standing-orders/:id/periods/:day/skip"),
	reviewed("payout_stop", "/payouts/:id/stop"),
	reviewed("payout_fail", "/payouts/:id/rule"),
	reviewed("group_transfer", "/transfers/rosters/:id/send"),
	reviewed("group_repayment", "/transfers/:id/pay"),
	reviewed("handover", "/transfers/load"),
	reviewed("settlement", "/accounts/:number/settle/:kind"),

	// Prisoners' applications.
	reviewed("payout", "/applications/new/:kind"),
	reviewed("over_limit", "/applications/new/:kind"),

	// Holds and the register.
	posts(Listed, ledger.KindFreeze, "/accounts/:number/freeze"),
	posts(Listed, ledger.KindRelease, "/accounts/:number/holds/:id/release").orReviewed("hold_release"),
	records(Listed, "Change of a hold’s term", []string{"hold.extended"}, "/accounts/:number/holds/:id/extend"),
	reviewed("debt_write_off", "/accounts/:number/holds/:id/write-off"),
	reviewed("court_order", "/accounts/:number/court-orders/new"),
	reviewed("court_order_end", "/court-orders/:id/end"),
	records(Listed, "Block set or lifted", []string{"account.blocked", "account.unblocked"},
		"/accounts/:number/block", "/accounts/:number/unblock").orReviewed("unblock"),
	records(Listed, "Change in the register", []string{"account.renamed", "account.readmitted", "account.regraded", "roster.imported"},
		"/accounts/:number/rename", "/accounts/:number/readmit", "/accounts/:number/grade", "/rosters/:id/import", "bursar roster import"),
	records(Summed, "Admissions and moves", []string{"account.admitted", "account.moved"}, "/admissions/new", "/accounts/:number/move"),
	records(Summed, "Expected releases entered", []string{"account.release_expected"}, "/accounts/:number/expected-release"),

	// Batches, and moving in.
	reviewed("batch", "/batches/:id/submit"),
	reviewed("batch_reversal", "/batches/:id/reverse"),
	reviewed("opening", "/openings/:id/submit"),
	reviewed("switch", "/moving/switch"),
	records(Listed, "Opening balances", []string{"opening.loaded"}, "bursar opening import"),

	// Statements and discrepancies.
	records(Listed, "Statement imported", []string{"statement.imported"}, "/statements/import", "/statements/:id/confirm", "bursar statement import"),
	records(Listed, "Decision on a statement line", []string{"statement_line.decided", "statement_line.confirmed", "statement_line.matched", "statement_line.undone"},
		"/statements/held/decide", "/match", "/match/undo", "/statements/earlier/confirm").orReviewed("match"),
	posts(Listed, ledger.KindAssignment, "/suspense/assign", "/suspense/sure").orReviewed("suspense"),
	records(Listed, "Change of what the bank should bring", []string{"batch.funding_expected", "line_rule.removed"},
		"/batches/:id/fund", "/statements/rules/:id/remove"),
	reviewed("suspense", "/suspense/refund"),
	reviewed("line_rule", "/statements/rules/new"),
	reviewed("sub_account", "/accounts/:number/sub-accounts/new"),
	reviewed("payer_list", "/payer-lists/:id/submit"),
	reviewed("line_withdrawal", "/statement-lines/:id/withdraw"),
	reviewed("receipt", "/receipts/new"),
	reviewed("receipt_cancel", "/receipts/:id/cancel"),
	reviewed("remedy", "/discrepancies/remedy/:remedy", "/discrepancies/:id/remedy/:remedy"),
	reviewed("day_close", "/days/close"),
	records(Listed, "Old vouchers taken out", []string{"vouchers.taken_out"}, "/papers/vouchers/taken-out"),
	reviewed("term_close", "/months/:term/close"),
	reviewed("account_restart", "/accounts/:number/restart"),

	// The recovery of lost work.
	records(Listed, "Word given in a recovery", []string{"restore.balance_seen", "payout.recalled", "cash.numbering_confirmed", "cash.entered_again", "cash.lost_voided"},
		"/recovery/balances", "/recovery/sent", "/recovery/last-receipt", "/recovery/receipts/:no", "/recovery/void-receipts"),
	reviewed("restore", "/recovery/accept"),
	reviewed("restore_cancel", "/recovery/cancel"),

	// Bills.
	reviewed("bill_business",
		"/bill-businesses/new/:kind/:holder/details", "/api/v1/bill-businesses", "/bill-requests/:id/sign", "/bill-requests/:id/reject"),
	reviewed("bill_withdrawal", "/bill-businesses/:id/withdraw"),
	reviewed("bill_unflag", "/bills/:id/unflag"),
	reviewed("bill_correction", "/bills/:id/correct", "/bills/:id/remove"),
	records(Listed, "Change of the bills held", []string{"bills.imported", "bill.flagged", "bill." + string(bill.TypeUnpaid)},
		"/bill-imports/:id/import", "bursar bills import", "/bills/:id/flag", "/bills/:id/maturity").orReviewed("bill_paid"),
	records(Listed, "Word from the bill exchange, entered by hand", []string{
		"bill_trade.confirmed", "bill_trade.refused", "bill_trade.signed", "bill_trade.rejected", "bill_trade.withdrawn",
		"bill_trade.payout",
		"bill_request.received", "bill_request.revoked", "bill_message.dismissed",
	}, "/bill-businesses/:id/record", "/bill-businesses/:id/pay", "/bill-requests/new", "/bill-requests/:id/revoke", "/bill-messages/:no/dismiss").
		orReviewed("bill_paid_otherwise"),
	records(Listed, "Change of the working days", []string{"holidays.set", "holidays.cleared"}, "/bill-holidays/new", "/bill-holidays/:day/clear"),

	// Staff, settings and links.
	reviewed("staff", "/staff/new", "/staff/logins/:login/role", "/staff/logins/:login/reset", "bursar user wings"),
	records(Listed, "Change of who may sign in or call", []string{
		"staff.added", "staff.renamed", "staff.disabled", "staff.password_issued", "client.added", "client.rekeyed", "client.revoked",
	}, "/staff/logins/:login/disable", "/staff/logins/:login/name", "bursar user add", "bursar user reset", "bursar user disable", "bursar client add", "bursar client rekey", "bursar client revoke"),
	records(Listed, "Work paused or resumed", []string{"pause.started", "pause.ended", "jobs.changed"}, "/pauses/on", "/pauses/off", "/jobs/*"),
	records(Listed, "Date confirmed after a leap", []string{"clock.confirmed"}, "/clock", "bursar clock confirm"),
	records(Listed, "Change of settings", []string{"settings.changed", "channel.saved", "bank_account.added"}, "bursar init"),
	reviewed("settings", "/settings/*"),
	reviewed("rule", "/rules/edit", "/rules/remove"),
	reviewed("thresholds", "/alerts/thresholds/edit"),
	reviewed("webhook", "/webhooks/new", "/webhooks/:id/remove"),
	reviewed("channel", "/setup/channels/:code/edit"),
	reviewed("exchange", "/setup/exchange/edit"),
	reviewed("new_channel", "/setup/new-channel/farm", "/setup/new-channel/file"),
	reviewed("new_bank_account", "/setup/new-bank-account"),
	reviewed("route", "/setup/bank-accounts/:number/channel"),
	reviewed("new_holder", "/setup/new-holder"),
	reviewed("new_institution", "/setup/new-institution"),
	reviewed("dedicated_opening", "/openings/dedicated"),
	reviewed("restore", "bursar restore"),

	{Oversight: Operated, Patterns: []string{"bursar serve", "bursar backup", "bursar export", "bursar keys rotate", "bursar keys confirm"}},
	{Oversight: Operated, Patterns: []string{"bursar keys adopt", "bursar checkpoints archive"}},

	// Drafts, which do nothing until an act above takes them up.
	{Oversight: Harmless, Patterns: []string{
		"/batches/new", "/batches/:id/check", "/batches/:id/put-back", "/batches/:id/leave-out", "/batches/:id/control", "/batches/:id/discard",
		"/lists/*/:id", "/rosters/new", "/transfers/new", "/bills/import", "/openings/new", "/moving/comparisons/new", "/moving/comparisons/:id/repair",
		"/batches/:id/confirm", "/batches/:id/refund", "/batches/interest", "/payer-lists/new",
		"/statements/:id/reading", "/payout-files/:id/result",
	}},
	// Prompts to do what Bursar would do by itself.
	{Oversight: Harmless, Patterns: []string{
		"/payouts/:id/ask", "/payouts/:id/verify", "/channels/:code/probe", "/bank-accounts/:number/pull", "/reconciliation/run", "bursar reconcile",
		"/recovery/fetch", "/bill-businesses/:id/query", "/bill-messages/:no/retry", "/webhooks/:id/retry",
	}},
	// The second person's own part, notes, and one's own login.
	{Oversight: Harmless, Patterns: []string{
		"/reviews", "/reviews/:id/approve", "/reviews/approve", "/reviews/reject", "/reviews/withdraw", "/applications/:id/withdraw",
		"/suspense/sure/approve",
		"/reviews/:id/attach", "/discrepancies/:id/attach", "/discrepancies/take", "/discrepancies/assign", "/discrepancies/comment", "/payouts/:id/dismiss",
		"/login", "/logout", "/me/password", "/me/authenticator", "/me/authenticator/remove",
	}},
	// Commands that leave the books as they are.
	{Oversight: Harmless, Patterns: []string{
		"bursar demo", "bursar simulate *", "bursar verify", "bursar statement read", "bursar batch read", "bursar journal",
		"bursar keys public", "bursar client keygen", "bursar client list",
	}},
}
