// Package prisonerview shows accounts, transactions and holds, the register, cash, court orders, batches
// and settlement.
package prisonerview
