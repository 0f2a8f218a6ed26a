// Package evidencedb shows that the books are whole, and have not been changed behind Bursar's back. It
// writes and checks checkpoints, reads the audit trail, exports all that a site has stored, and has the
// reviewed ways back from a stopped account and from lost work.
package evidencedb
