// Package payouttest tests payouts through the whole system. What was really paid
// is counted in the simulated bank's own ledger.
package payouttest
