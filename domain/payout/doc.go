// Package payout holds the rules that get a payout paid once or provably not at all: what each answer of
// the bank link means, when a new key may be used, how an unknown outcome may end, what a file for a
// bank's portal contains, and what the bank's result file may be taken to say.
package payout
