// Package prisoner has the rules of a prisoner's money from admission to release: the register and its
// rosters, cash taken at the counter, court orders, the canteen, batches of wages and charges, and the
// settlement that closes an account.
package prisoner
