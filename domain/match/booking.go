package match

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Booking says that some lines are some records. Their amounts add up to the same.
type Booking struct {
	lines   []*Line
	records []Candidate
	why     Clues
	// byStaff lets a debit leave a prisoner in debt.
	byStaff bool
}

// postingID is the id of a transaction that is posted for a line in one of its rounds. The first
// is the same however the line is booked, so a line cannot be booked in two ways.
func postingID(ids IDs, line *statement.Stored, round, nth int) ref.ID {
	if round+nth == 0 {
		return ids("statement line", line.Key.String())
	}
	return ids("statement line", line.Key.String(), strconv.Itoa(round), strconv.Itoa(nth))
}

// writer turns a booking into its step.
type writer struct {
	*Matcher
	*Booking
	step Step
	// parts are what each transaction accounts for, to be shared out among the lines.
	parts   []statement.Link
	posted  int
	in, out statement.Status
}

func (m *Matcher) step(b *Booking) Step {
	w := writer{Matcher: m, Booking: b, step: Step{lines: b.lines}, in: statement.AsReturn, out: statement.AsReturn}
	if len(b.lines) == 1 && len(b.records) == 1 {
		if w.step.account = b.records[0].account; b.lines[0].Credit != nil && b.records[0].posts == ledger.KindDeposit {
			return w.assign(b.lines[0], &b.records[0])
		}
	}
	why := b.why.Why()
	for _, line := range b.lines {
		explanation := statement.Explanation{Line: *line.Stored, Why: why}
		if line.Credit != nil {
			w.release(line, &explanation)
		}
		w.step.Explanations = append(w.step.Explanations, explanation)
	}
	for i := range b.records {
		w.pay(&b.records[i])
	}
	for i := range b.records {
		w.book(&b.records[i])
	}
	w.explain()
	return w.step
}

// nextID is the id of the booking's next transaction.
func (w *writer) nextID() ref.ID {
	first := w.Booking.lines[0]
	round := first.Round
	if first.Credit != nil {
		round++
	}
	w.posted++
	return postingID(w.IDs, first.Stored, round, w.posted-1)
}

// lineOf returns the booking's first line that goes the way of the amount, or else its first.
func (w *writer) lineOf(amount money.Amount) *Line {
	lines := w.Booking.lines
	return lines[max(0, slices.IndexFunc(lines, func(line *Line) bool { return (line.Amount < 0) == (amount < 0) }))]
}

func (w *writer) post(order ledger.Order, transaction ref.ID, amount money.Amount) {
	w.step.Orders = append(w.step.Orders, order)
	w.link(transaction, amount)
}

func (w *writer) link(transaction ref.ID, amount money.Amount) {
	w.parts = append(w.parts, statement.Link{Transaction: transaction, Amount: amount})
}

func (w *writer) clear(transaction ref.ID, amount money.Amount) {
	w.post(ledger.Clear{Transaction: transaction, Amount: amount, Why: w.lineOf(amount).shown()}, transaction, amount)
}

func (c *Candidate) into() ledger.Into {
	if c.labour {
		return ledger.Into{Labour: c.Amount}
	}
	return ledger.Into{}
}

// assign moves a credit from suspense to a prisoner.
func (w *writer) assign(line *Line, to *Candidate) Step {
	id := line.Credit.ExitID(w.IDs)
	w.step.Leaving = []Leaving{{*line.Credit, id, phrase.Say("Assigned to account {0}: {1}", to.account.Number, w.why[0].Say())}}
	w.step.Orders = []ledger.Order{ledger.Transfer{
		ID: id, Kind: ledger.KindAssignment, From: w.Houses[ledger.Suspense].ID, To: to.Account, Amount: line.Open, Into: to.into(), Details: line.Details(),
	}}
	w.step.Explanations = []statement.Explanation{{Line: *line.Stored, As: statement.Assigned, Why: w.why.Why()}}
	return w.step
}

// release takes a credit out of suspense, so that its line can be booked afresh.
func (w *writer) release(line *Line, explanation *statement.Explanation) {
	credit := line.Credit
	id := credit.ExitID(w.IDs)
	w.step.Leaving, explanation.Again = append(w.step.Leaving, Leaving{Credit: *credit, Outcome: phrase.Say("Its statement line has been explained.")}), true
	if credit.Entered == postingID(w.IDs, line.Stored, line.Round, 0) {
		w.step.Orders = append(w.step.Orders, ledger.Reverse{ID: id, Original: credit.Entered, Mistaken: true, Details: line.Details()})
		explanation.Unlink = []ref.ID{credit.Entered}
		return
	}
	// It came by a reversal or a return, which cannot be reversed.
	w.step.Orders = append(w.step.Orders,
		ledger.Debit{ID: id, Kind: ledger.KindAdjustment, Account: w.Houses[ledger.Suspense].ID, Amount: line.Open, Details: line.Details()})
	explanation.Links = []statement.Link{{Transaction: id, Amount: -line.Open}}
}

// bounces reports whether the booking has both the debit and the whole return of a payout that is still in transit.
func (w *writer) bounces(p *Payout) bool {
	return p.State.InTransit() && p.debit == w.Booking && slices.ContainsFunc(w.Booking.records, func(c Candidate) bool {
		return c.Kind == KindReturn && c.about == p && c.losses == nil && c.Amount == p.Amount
	})
}

// pay books the debits of the candidate's payouts.
func (w *writer) pay(c *Candidate) {
	for _, p := range slices.Concat(c.paid, c.bounced) {
		w.out = statement.AsPayout
		if !w.bounces(p) && !slices.Contains(c.bounced, p) {
			if p.State.InTransit() {
				w.step.Settle = append(w.step.Settle, Ending{p.ID, w.lineOf(-1).shown()})
			}
			w.clear(p.ID, p.Uncleared)
			continue
		}
		if p.State.InTransit() {
			w.step.Fail = append(w.step.Fail, Ending{p.ID, phrase.Say("The bank took it on {0} and returned it on {1}.", w.lineOf(-1).BookedOn, w.lineOf(+1).BookedOn)})
		}
		w.link(p.ID, -p.Amount)
		w.link(p.ID, p.Amount)
	}
}

// book does the rest of what the candidate stands for.
func (w *writer) book(c *Candidate) {
	switch {
	case c.Kind == KindReturn && !w.bounces(c.about):
		w.giveBack(c)
	case c.Kind == KindLine && c.about != nil:
		w.link(c.about.ID, -c.about.Amount)
		w.link(c.about.ID, c.about.Amount)
		w.step.Closes = append(w.step.Closes, repeatKey(c.about))
	case c.Kind == KindReceipt:
		id, day := w.nextID(), w.lineOf(+1).BookedOn
		w.post(c.expected.Credit(id, day), id, c.Amount)
		w.step.Received, w.in = append(w.step.Received, Received{*c.expected, id, day}), statement.AsReceipt
	case c.Kind == KindCash:
		for _, cash := range c.cash {
			w.clear(cash.ID, cash.Uncleared)
		}
		w.in = statement.AsReceipt
	case c.IsAccount() && c.Amount > 0:
		w.credit(c)
	case c.IsAccount():
		w.debit(c)
	}
}

// giveBack books the return of a payout. Whoever has borne a loss for it is repaid first.
func (w *writer) giveBack(c *Candidate) {
	p, line := c.about, w.lineOf(+1)
	owed, left, short := cmp.Or(borne(c.losses), p.Amount), c.Amount, c.Account
	if c.losses == nil {
		id := RepaymentID(w.IDs, p.ID)
		w.post(ledger.Reverse{ID: id, Original: p.ID, Returned: c.Amount, Details: line.Details()}, id, c.Amount)
	}
	for _, loss := range c.losses {
		share := min(left, loss.Amount)
		w.post(loss.Repay(share, line.Details()), loss.Repayment, share)
		left, short = left-share, loss.Account
	}
	if c.Amount < owed {
		if short == w.Houses[ledger.Suspense].ID {
			short = 0 // suspense holds only what a line accounts for, so it cannot be made good
		}
		w.step.Opens = append(w.step.Opens, discrepancy.Finding{
			Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.ShortReturn, Cause: Cause(line.ID)},
			Amount: c.Amount - owed, Account: short, Transaction: p.ID, Line: line.ID, Evidence: line.Facts(),
			Summary: phrase.Say("The bank took {0} for payout {1} and returned only {2}, which has been credited.", owed, p.ID.Short(), c.Amount),
		})
	}
}

// onlyAccounts reports whether the booking has nothing but accounts, so that they give its lines their status.
func (w *writer) onlyAccounts() bool {
	return !slices.ContainsFunc(w.Booking.records, func(c Candidate) bool { return !c.IsAccount() && c.Kind != KindRepeat })
}

func (w *writer) credit(c *Candidate) {
	id := w.nextID()
	w.post(ledger.Credit{ID: id, Kind: c.posts, Account: c.Account, Amount: c.Amount, Into: c.into(), Details: w.lineOf(+1).Details()}, id, c.Amount)
	switch {
	case !w.onlyAccounts():
	case c.posts == ledger.KindInterest:
		w.in = statement.AsInterest
	case c.posts == ledger.KindReceipt, c.posts == ledger.KindBanking:
		w.in = statement.AsReceipt
	case c.posts == ledger.KindDeposit && w.step.account != nil:
		w.in = statement.AsDeposit
	default:
		w.in = statement.Adjusted
	}
}

// debit books what the bank has taken. On a dedicated account it takes the place of earlier
// balance syncs, oldest first, and only what is left of it is deducted.
func (w *writer) debit(c *Candidate) {
	as, left := statement.AsBankDebit, c.Amount
	if c.posts == ledger.KindFee {
		as = statement.AsFee
	}
	for c.account.Kind == ledger.Prisoner && left < 0 && len(w.Syncs) > 0 {
		sync := &w.Syncs[0]
		part := max(left, sync.Uncleared)
		w.clear(sync.ID, part)
		if as, left, sync.Uncleared = statement.AsSync, left-part, sync.Uncleared-part; sync.Uncleared == 0 {
			w.Syncs = w.Syncs[1:]
		}
	}
	if w.onlyAccounts() {
		w.out = as
	}
	if left == 0 {
		return
	}
	id := w.nextID()
	w.post(ledger.Debit{
		ID: id, Kind: c.posts, Account: c.Account, Amount: -left, Owe: w.byStaff, Details: w.lineOf(-1).Details(),
		IntoHolds: w.Bank.Kind == ledger.Dedicated && c.account.Kind == ledger.Prisoner,
	}, id, left)
	if at := slices.IndexFunc(w.Booking.records, func(c Candidate) bool { return c.Kind == KindRepeat }); at >= 0 {
		w.step.Borne = append(w.step.Borne, Borne{Debit: id, Payout: w.Booking.records[at].about.ID})
	}
}

// explain gives each line its status, and its share of the parts. What finds no room in the lines
// that go its way stays with the last of them.
func (w *writer) explain() {
	lines, explanations := w.Booking.lines, w.step.Explanations
	room := make([]money.Amount, len(lines))
	for i, line := range lines {
		if room[i], explanations[i].As = line.Open, w.in; line.Amount < 0 {
			explanations[i].As = w.out
		}
		if len(lines) > 1 {
			explanations[i].Match = w.IDs("match", lines[0].Key.String(), strconv.Itoa(lines[0].Round))
		}
	}
	for _, part := range w.parts {
		last := len(lines) - 1
		for i, line := range lines {
			if (line.Amount < 0) != (part.Amount < 0) {
				continue
			}
			share := min(part.Amount.Abs(), room[i].Abs())
			if part.Amount < 0 {
				share = -share
			}
			last, room[i], part.Amount = i, room[i]-share, part.Amount-share
			addLink(&explanations[i], part.Transaction, share)
		}
		addLink(&explanations[last], part.Transaction, part.Amount)
	}
}

func addLink(e *statement.Explanation, transaction ref.ID, amount money.Amount) {
	if amount == 0 {
		return
	}
	if at := slices.IndexFunc(e.Links, func(link statement.Link) bool { return link.Transaction == transaction }); at >= 0 {
		e.Links[at].Amount += amount
		return
	}
	e.Links = append(e.Links, statement.Link{Transaction: transaction, Amount: amount})
}
