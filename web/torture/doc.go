// Package torture runs a seeded workload of the money operations against two real
// servers on one PostgreSQL while everything around them fails, and then judges the books.
//
//	make torture                 100,000 operations and 200 kills; make test has a short run
//	make torture TORTURE='-seed=7 -operations=20000 -kills=40 -logs=/tmp'
//	make torture-plants          a short run for each planted bug; PLANT=name picks one
//
// The seed fixes each caller's choices and the order of the faults, but not how they
// interleave, so a rare failure may take several runs to repeat. With -logs a run keeps the servers'
// log, and a dump of its database if it fails.
//
// # The workload
//
// Eight callers share 40 accounts and four bills, and each has some of its own. Tills use
// the signed API and staff post the pages' forms, so a renamed route or field must also be
// renamed in work_*_test.go. A request is sent again under its key until it is accepted or
// refused. Give a new operation that moves money a card in the deck in caller_test.go, and
// tell the model what it does.
//
// Bulk work has pools of its own (bulk_site_test.go), and is tried twice over: a payout list is
// uploaded again, a standing order entered again, a handover list loaded again, and refunds and
// interest drafted again. Standing orders alone then go through three months (months_test.go).
//
// Payers are as careless as those of package accuracy, and other debits equal payouts that are
// stuck. Farm's pulls show no memo and no name, so a deposit waits for the file. A movement that
// Bursar may leave to people has a truth (truth_test.go), from which staff book it.
//
// The workload leaves out:
//   - confirming a list's row as due again, and a group with court orders or a short return
//   - the forms for purchases, refunds and payouts; deciding several reviews, or withdrawing one
//   - orders that wait for funds, the release reserve, caps and monthly limits
//   - readmission, rosters, writing off a debt, and expecting a batch's funding
//   - verifying a payout by hand, file payouts that are returned, contradicted or ruled
//     failed, pauses, and changing a channel
//   - statements other than CSV, booking rules, sub-accounts, registered payers, and every
//     remedy but booking a debit, giving up a failed transfer's receipt or closing with an explanation
//   - a parallel run's comparisons, and restarting an account
//   - bills in portal mode or between two holders, risk flags, "paid another way", and any
//     answer to a request but signing an endorsement or a presentation
//
// # The faults
//
// Servers are killed, and the database is crashed or shut down. One message in 25 is lost,
// delayed or repeated, and callers repeat requests at once and days later. Farm has outages,
// locked devices and scripted faults, though none pays another amount or payee. The exchange
// repeats and shuffles its messages. With every third kill the clock jumps a day, so that
// every timer runs out at once. That clock comes from go build -overlay, and is the one way
// in which these servers' code differs from a release. They run with GOGC=400, to save time.
//
// # The disasters
//
// Once in 5,000 operations, and at least once, the callers wait while a disaster strikes; -disasters=N
// says otherwise, and the seed picks the first. In one, the servers start with their clock a year ahead.
// In the others the database is lost, and replaced by a lagging standby, an older backup or a plain dump.
// Those lack a morning's work, some of it still in flight. A clerk who knows nothing first tries to pay
// again and to cancel what was paid. Then the staff of both institutions follow the guide, with only
// paper, the tills' repeats and the bank. The model keeps what really happened.
//
// That morning has no bill business, settlement or purchase entered from paper, and the other
// callers resume only once the recovery is accepted.
//
// # The judge
//
// The model is sums of integers from what was acknowledged. The judge calls none of Bursar's
// code: it holds the tables and the commands' output against the model and the simulators' own
// ledgers. Nothing may be paid twice, given back after it left, or lost once acknowledged.
// Each bank line is taken once, each account has what is truly its own, each payout ends as the bank
// has it, a closed day never changes, and a bill is split only where the exchange confirmed.
//
// Before that, staff have some days to end all that waits, by the pages and the bank's statements
// (calm_staff_test.go). A payout in transit, a waiting line, a pending review or an open
// discrepancy that is left breaks a rule. They close no discrepancy that the workload gave no cause for.
//
// On a shared account the model cannot say how a balance divides, or whether an order should
// have been refused, so a run also fails if a kind of operation was never accepted.
//
// A plant is a bug that the same overlay puts into the source. Its run passes only if the
// judge finds the rule that it breaks. The plants match source text, so a change to that text
// must be made in plant_test.go too.
package torture
