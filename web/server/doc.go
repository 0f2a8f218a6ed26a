// Package server puts the pages, the API and the jobs together, and serves them as the environment asks,
// with probes and metrics. It opens no database and prints nothing: the commands do.
//
// A server's [Health] is held in memory, so that probes and metrics have it when the database is away. No
// label of a metric holds a person or an account.
package server
