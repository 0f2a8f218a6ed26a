// Package prisonerdb keeps a prisoner's money from admission to release: the register, the counter's cash,
// court orders, canteen purchases, batches of wages and charges, and the settlement that closes an
// account.
package prisonerdb
