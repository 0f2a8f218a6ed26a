// Package evidence has what shows that the books are whole and the newest.
//
// A [Checkpoint] is the signed record of how far the books had come. Kept in write-once files outside the
// database, checkpoints show a rollback or a cut tail to anyone who has the public key. A [Recovery]
// decides whether books that lost some work may be accepted, and says what is lacking.
package evidence
