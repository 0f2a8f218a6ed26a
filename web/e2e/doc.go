// Package e2e tests the whole system: real PostgreSQL, the simulators over HTTP, and a browser. What was
// really paid is counted in the simulated bank's own ledger.
//
// testdata/0.1.0.zip is what that release's "bursar backup" wrote after "bursar init testdata/site.yaml".
// Never remake it.
package e2e
