// Package match decides what each statement line is, by one mechanism.
//
// Each kind of record offers the candidates that a line might be (offer_*.go), and each [Candidate] has
// named clues. clue.go lists them all, with the source of each: the bank, Farm, a payer, our records or staff.
//
//	a clue that  such as
//	Identifies   our reference, Farm's fingerprint, a payee's or registered payer's account, an expected
//	             payer, a whole prisoner number, a reviewed rule, a file's or cash sheet's total
//	Ties         the bank has said that it paid this payout, so booking changes no balance and no state
//	Suggests     an equal amount, a name, a payer seen before, a word that a payer typed; it only ranks
//	Holds        a cap, a return whose debit is unseen, a booking that staff have undone
//	Against      another amount, party, name or payout; a payout that was sent after the line
//
// A line is booked only for one candidate that is identified or tied, has nothing against it or holding
// it back, and has no such rival. Any other line waits: a credit in suspense, a debit as a discrepancy.
// A dedicated account's debit that nothing else may be is its owner's. New evidence against a booked
// line changes nothing, and raises a [Doubt].
//
// # Deposits
//
// A prisoner is identified by a whole number, a bank sub-account, a registered payer's account, or a
// dedicated account. The number may be in the memo, the reference or the payer's name, but not inside a
// longer number. Another prisoner's name or number speaks against it, so a mistyped digit credits nobody
// where the line shows the typo. A deposit waits whole if [DepositLimits] object. The files deposit_*.go
// have the prisoners whom a text speaks of, known payers, booking rules and caps.
//
// # Returns
//
// A credit is a return only if the bank marks it as one or it names the payout, and the payout's own
// debit is on the statement. Anyone can type "refund", so words that may be a payer's only suggest.
// A pull may have no text at all, so a credit that could be a return, whole or short, waits for the file.
// A debit's serial names each of the equal payouts that could have had that debit (equals.go).
//
//	the payout                            its return
//	succeeded                             reverses it
//	is still in transit                   fails it
//	was reversed against a house account  repays that account
//	was paid twice, or after it failed    cancels the extra debit, or repays whoever bore it (see Loss)
//	comes back short                      is credited, and the rest is a discrepancy
//	has no debit, or came back already    waits in suspense
//
// A debit that takes back a credit always waits for two people.
//
// # People's decisions
//
// A [Request] matches any lines of one bank account to any records, and shares out the rest among
// accounts. [Undo] reverses what was posted for lines that were booked together. They then wait, and are
// never booked unaided again. A decision needs review if it moves money, ends a payout or overrides a clue.
//
// Every decision comes out as a [Step]. Its transactions take their ids from the line's key and round,
// so a line cannot be booked twice, or in two ways.
package match
