// Package match decides what each statement line is, by one mechanism.
//
// Each kind of record offers the candidates that a line might be, and each candidate has named clues for
// and against it. A line is booked only for one candidate that is identified, has nothing in its way, and
// has no identified rival. Any other line waits for a person, who can match any lines to any records, and
// undo any match.
//
// A list of words can suggest a candidate or hold one back. Only the bank's own mark of a return
// identifies by words, and only together with a payout's amount or payee.
//
// The files deposit_*.go have what deposits go by: the prisoners whom a text speaks of, known payers,
// rules and caps.
package match
