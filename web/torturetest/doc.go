// Package torturetest runs a seeded workload against two real servers on one
// PostgreSQL while it kills them, crashes the database and has the bank misbehave.
// A model that knows only what it asked for and what the simulated bank did then
// judges the books. "make torture" is the long run.
//
// The seed fixes each caller's choices, but not how they interleave.
package torturetest
