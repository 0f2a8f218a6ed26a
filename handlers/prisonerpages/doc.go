// Package prisonerpages serves accounts, transactions and holds, the register, cash, court orders,
// purchases, batches and settlement.
package prisonerpages
