// Package dbtest gives each test a real PostgreSQL database of its own, and small books in it.
//
// The databases live on the server that BURSAR_TEST_DATABASE_URL names, or else on a private one that runs
// for as long as any test uses it. The database of a failed test is kept, and its address is in the test's
// log.
package dbtest
