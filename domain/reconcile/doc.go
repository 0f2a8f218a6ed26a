// Package reconcile has the rules for taking a bank's file or a Farm pull into the books. It then leads
// from the bank's balance to ours, and gives each part of the difference to a discrepancy. Package match
// says what each statement line is.
package reconcile
