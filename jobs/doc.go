// Package jobs is the work that Bursar does in the background, and the only code that calls out.
//
// What is owed is in our own tables, and River decides when it runs. A use case inserts a job in its own
// transaction. The job is only a prompt to look at those tables, so it may run twice; one that keeps time
// snoozes until its moment. Regular work is a schedule. One of these, the repair, frees the jobs of servers
// that are gone and inserts any that are owed and missing, so a lost or cancelled job costs only time.
//
// Work on a server's own data directory is a loop of that server's, since River would run it on just one.
package jobs
