// Package torture runs a seeded workload of every operation against two real
// servers on one PostgreSQL, while it kills them, crashes the database, spoils
// requests and has the bank misbehave. A model that knows only what it asked for and
// what the simulators did then judges the books. docs/reference/torture.md has the rest.
package torture
