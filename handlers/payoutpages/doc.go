// Package payoutpages serves payouts, payout files and pauses.
package payoutpages
