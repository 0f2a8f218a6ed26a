// Package payout holds the rules that get a payout paid once or provably not at all. Its money is set aside
// when it is entered, and goes back only on proof that the bank did not pay.
//
// A payout has one or more attempts, each under a key of its own ([AttemptKey]). All but the last are proven
// to have moved no money. It reaches the bank through Farm's task API, or in a file for the bank's portal.
//
// # Farm's answer to a send
//
// [Answer.Interpret] reads it. Whatever Farm does not document counts as no answer.
//
//	answer                          reply            what Bursar does
//	202, or 200 replayed            Accepted         follows the task, and never sends that key again
//	none, 5xx, 429, a redirect,     Unanswered       sends the same key again. Every fourth try is a
//	an unreadable body, any other                    look-up, whose 404 proves nothing
//	422                             Rejected         fails the payout, unless an earlier send went
//	                                                 unanswered: then it looks the key up
//	423, 404                        Barred           pauses the device. The payout waits with its key
//	401, 403                        Barred           pauses the channel
//	400, 401, 403 or 422 that       CallbackRefused  sends the same key without callback_url, and leaves
//	blames the callback                              that out for a day
//	any other 403 or 422 to a send  CallbackDoubted  sends the same key without callback_url. If Farm
//	with callback_url                                takes that, leaves it out for a day
//	409                             KeyConflict      timeout and a discrepancy, and never a new key
//
// A body is unreadable if it is over 1 MiB or gives a field twice, too. The timer starts with the first send
// that may have arrived, so a payout whose every send was refused does not time out.
//
// # A finished transfer
//
// [Gate] reads it, and the first row that matches wins.
//
//	the task says                   outcome     what Bursar does
//	money_moved is true             Moved       success. Also a discrepancy if the task failed, is flagged, or
//	                                            echoes another amount, currency, payee or account, and a
//	                                            verification if it is deferred
//	needs_reconciliation, or an     Unknown     timeout and a discrepancy
//	interrupted_* error
//	verification.deferred           Unverified  only a verification
//	failed with                     Unmoved     a new attempt, up to max_attempts, and then failed.
//	review_fields_missing,                      The last two errors pause the device first
//	review_mismatch,
//	enqueue_failed,
//	pin_not_configured or
//	device_locked
//	anything else, an unknown       Unknown     timeout and a discrepancy
//	state too
//
// Unmoved needs the whole task to agree. A slip, a matched line, a second error of another kind or a field
// of the wrong type makes it Unknown.
//
// A [Verification] hands back the snapshot as Farm gave it. Only ledger_verified from a whole list [Confirms]
// the transfer, and nothing that it finds fails one. After [MaxVerifications] a discrepancy opens.
//
// If Farm later contradicts what the books have acted on ([Payout.Contradiction]), an ended payout stays as
// it is and a discrepancy opens.
//
// # An unknown outcome
//
// After its timeout, each call about a payout is a compensation, with a doubling wait ([Payout.NextCall]).
// After max_compensations it is a dead letter, whose money stays in transit. A task that Farm last
// reported as queued or running uses up none: it is followed to its end, and after a day has a discrepancy.
//
//	Farm has                             the payout can be ended as unpaid
//	nothing, and every send was refused  by one person, who cancels it ([Payout.CheckCancel])
//	a queued or running task             by nobody
//	an ended task that proves nothing    by two people, on gapless statements ([Payout.CheckRuling])
//	nothing, but a send went unanswered  by two people who stop the sending ([Payout.CheckStop]), and again
//	                                     two after a day of 404s, on gapless statements
//
// # A result file
//
// [File.Judge] decides what each row of the bank's result file does.
//
//	the row                                       effect
//	plainly paid                                  ResultSettles: success
//	plainly failed                                ResultReleases: a review, since the file is not signed
//	any other status, or no one payout fits       ResultChangesNothing
//	another amount or account, or a second row    ResultDoubts: timeout and a discrepancy
//	the opposite of how the payout has ended      ResultContradicts: a discrepancy
package payout
