// Package payoutview shows payouts and payout files.
package payoutview
