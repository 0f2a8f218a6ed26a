package reconcile

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Case is a discrepancy with all that its remedies work on.
type Case struct {
	discrepancy.Discrepancy
	Bank ledger.BankAccount
	// Held is the line that it leaves unbooked, and Ours what that could be.
	Held Line
	Ours Ours
	// Deposits are those that a held debit could take back.
	Deposits []Credited
	// Suspense is the house account that holds the line, where it is booked there.
	Suspense ledger.AccountID
	// Unseen is the payout that statements lack.
	Unseen Payout
	// Books, Prisoner and LeftOver are needed for what is left of the difference.
	Books    Books
	Prisoner ledger.AccountID
	LeftOver money.Amount
}

// Candidate is one of our records that a held line could be.
type Candidate struct {
	Key    string
	What   phrase.Message
	Day    calendar.Day
	Amount money.Amount // with the bank's sign
	Party  string
	// Fits means that the rules could not choose between it and others.
	Fits                 bool
	Transaction, Receipt ref.ID

	paid     []*Payout
	returned *Payout
	recalled *Credited
	expected *receipt.Receipt
}

// Candidates returns what the held line could be: those that fit, and then the nearest in amount.
func (c Case) Candidates() []Candidate {
	all := c.creditCandidates()
	if c.Held.Amount < 0 {
		all = append(c.debitCandidates(), c.recallCandidates()...)
	}
	distance := func(one Candidate) money.Amount {
		if one.Fits {
			return -1
		}
		return (one.Amount - c.Held.Amount).Abs()
	}
	for i := range all {
		all[i].Fits = slices.Contains(c.Finding.Candidates, all[i].Key)
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(distance(a), distance(b)) })
	return all[:min(len(all), MaxCandidates)]
}

func payoutCandidate(p *Payout) Candidate {
	return Candidate{
		Key: p.ID.String(), What: phrase.Say("{0} {1}, {2}", p.Kind, p.ID.Short(), p.State), Day: p.Day, Amount: p.Amount,
		Party: p.Payee.Name + " " + p.Payee.Account, Transaction: p.ID,
	}
}

func (c Case) debitCandidates() (all []Candidate) {
	m := newMatcher(nil, c.Ours)
	for _, p := range m.payouts {
		if p.awaitsDebit() && c.Held.couldFollow(p.Current(), m.Zone) {
			one := payoutCandidate(p)
			one.Amount, one.paid = p.Uncleared, []*Payout{p}
			all = append(all, one)
		}
	}
	for _, b := range m.batches() {
		if c.Held.couldFollow(b.awaiting[0].Current(), m.Zone) {
			what := phrase.Say("Batch {0}, of {1|payout|payouts}", b.number, len(b.awaiting))
			all = append(all, Candidate{Key: b.number, What: what, Day: b.awaiting[0].Day, Amount: -b.owed, paid: b.awaiting})
		}
	}
	return all
}

func (c Case) creditCandidates() (all []Candidate) {
	for _, p := range c.Ours.Payouts {
		if p.canTakeBack(c.Held.Amount) && p.DebitedOn <= c.Held.BookedOn {
			one := payoutCandidate(&p)
			one.What, one.returned = phrase.Say("Return of payout {0}", p.ID.Short()), &p
			all = append(all, one)
		}
	}
	for _, r := range c.Ours.Receipts {
		if !r.Broken {
			item := Expected(r)
			all = append(all, Candidate{Key: r.ID.String(), What: item.What, Day: r.MadeOn, Amount: r.Amount, Party: r.Payer, Receipt: r.ID, expected: &r})
		}
	}
	for _, t := range c.Ours.Cash {
		what := phrase.Say("{0} {1}", t.Kind, cmp.Or(t.Reference, t.ID.Short()))
		all = append(all, Candidate{Key: t.ID.String(), What: what, Day: t.ValueDay, Amount: t.Uncleared, Party: t.Party, Transaction: t.ID})
	}
	return all
}

// Decide returns the step that carries out a checked choice. account is the one
// that the choice names, if any. Deposit has no step, since the rules of deposits take over.
func (c Case) Decide(choice Choice, account ledger.Account) (step Step, err error) {
	if account.ID == 0 && choice.Remedy != Match && len(choice.Remedy.Houses()) > 0 {
		return step, fault.Invalid("required", "Say which account takes this.").On("house")
	}
	if account.ID != 0 && account.BankAccount != c.Bank.ID {
		return step, fault.Invalid("other_bank_account", "Account {0} is held at another bank account.", account.Number).On("account")
	}
	// A discrepancy that comes back is another case, so its id alone will not do.
	id := c.Ours.IDs("remedy", c.Bank.Number, string(c.Kind), c.Cause, strconv.FormatInt(c.OpenedAt.UnixMicro(), 10), strconv.Itoa(c.Version))
	details := ledger.Details{Memo: choice.Reason}

	switch choice.Remedy {
	case Match:
		err = c.match(&step, id, choice, account)
	case Charge:
		c.charge(&step, account)
	case MakeGood:
		step.Orders = append(step.Orders, ledger.Transfer{ID: id, Kind: ledger.KindAdjustment, From: account.ID, To: c.Account, Amount: -c.Amount, Details: details})
	case NeverPaid:
		step.Orders = c.neverPaid(details)
	case TakeSync, WriteOff:
		if c.LeftOver != c.Unbooked || choice.Remedy == TakeSync && !c.Books.Fresh() {
			return step, fault.Conflict("stale", "The books or the bank’s balance have moved since this was found. Reconcile again first.")
		}
		order := adjust(id, account, -c.LeftOver, details)
		if choice.Remedy == TakeSync {
			sync := Sync(c.Bank, c.Books.Figure, c.Prisoner, c.LeftOver, c.Ours.IDs)
			sync.Owe = c.Kind == discrepancy.SyncShortfall
			order = sync
		}
		step.Orders = append(step.Orders, order)
	case Deposit, Accept:
	}
	return step, err
}

// neverPaid gives the money back to the account that paid or, if the payout has been
// reversed already, to the house account that bore that.
func (c Case) neverPaid(details ledger.Details) []ledger.Order {
	clearing := ledger.Clear{Transaction: c.Transaction, Amount: c.Amount, Why: phrase.Say("The bank has confirmed that it never paid this.")}
	for _, loss := range c.Unseen.Losses {
		if loss.OwnDebit {
			return []ledger.Order{clearing, ledger.Credit{ID: loss.Repayment, Kind: ledger.KindReturn, Account: loss.Account, Amount: loss.Amount, Details: details}}
		}
	}
	return []ledger.Order{clearing, ledger.Reverse{ID: RepaymentID(c.Ours.IDs, c.Transaction), Original: c.Transaction, Returned: -c.Amount, Details: details}}
}

// adjust returns the order that books an amount, with the bank's sign, to an account.
func adjust(id ref.ID, account ledger.Account, amount money.Amount, details ledger.Details) ledger.Order {
	if amount > 0 {
		return ledger.Credit{ID: id, Kind: ledger.KindAdjustment, Account: account.ID, Amount: amount, Details: details}
	}
	return ledger.Debit{ID: id, Kind: ledger.KindAdjustment, Account: account.ID, Amount: -amount, Owe: true, Details: details}
}

func (c Case) charge(step *Step, account ledger.Account) {
	order := ledger.Debit{Account: account.ID, Owe: true, IntoHolds: c.Bank.Kind == ledger.Dedicated}
	if account.Kind == ledger.Fees && c.Transaction.IsZero() {
		order.Kind = ledger.KindFee
	}
	var syncs []ledger.Transaction
	if account.Kind == ledger.Prisoner {
		syncs = slices.Clone(c.Ours.Syncs)
	}
	step.takeDebit(&c.Held, syncs, order, c.Ours.IDs)
	_, debited := step.Orders[len(step.Orders)-1].(ledger.Debit)
	if debited && (c.Kind == discrepancy.PaidTwice || c.Kind == discrepancy.PaidAfterRefund) {
		step.Borne = append(step.Borne, Borne{Debit: lineID(c.Ours.IDs, &c.Held), Payout: c.Transaction})
	}
}

func (c Case) match(step *Step, id ref.ID, choice Choice, account ledger.Account) error {
	picked := keep(c.Candidates(), func(one Candidate) bool { return slices.Contains(choice.Picks, one.Key) })
	switch {
	case len(choice.Picks) == 0:
		return fault.Invalid("required", "Tick at least one record.").On("picks")
	case len(picked) != len(choice.Picks):
		return fault.Conflict("stale", "One of these records has been matched, or has ended, in the meantime.").On("picks")
	case c.Held.Status == statement.InSuspense && len(picked) > 1:
		return fault.Invalid("invalid_match", "A credit in suspense can be only one expected receipt.").On("picks")
	case c.Held.Status == statement.InSuspense:
		expected := *picked[0].expected
		credit := expected.Credit(id, c.Held.BookedOn)
		step.Orders = append(step.Orders, ledger.Transfer{
			ID: id, Kind: credit.Kind, From: c.Suspense, To: credit.Account, Amount: credit.Amount, Into: credit.Into, Details: credit.Details,
		})
		step.Received = append(step.Received, Received{Receipt: expected, Credit: id, BookedOn: c.Held.BookedOn, FromSuspense: c.Held.ID})
		return nil
	case picked[0].recalled != nil && len(picked) == 1:
		return step.takeBack(&c.Held, *picked[0].recalled, c.Ours.IDs)
	case picked[0].returned != nil && len(picked) == 1:
		step.giveBack(&c.Held, picked[0].returned, c.Ours.IDs)
		return nil
	}

	line, rest, seen := &c.Held, c.Held.Amount, map[ref.ID]bool{}
	if line.Amount < 0 {
		step.explain(line, statement.AsPayout)
	} else {
		step.explain(line, statement.AsReceipt)
	}
	for _, one := range picked {
		rest -= one.Amount
		if one.returned != nil || one.recalled != nil || slices.ContainsFunc(one.paid, func(p *Payout) bool { return seen[p.ID] }) {
			return fault.Invalid("invalid_match", "These cannot go together: a return stands alone, and a batch has its payouts in it.").On("picks")
		}
		for _, p := range one.paid {
			step.pay(line, p)
			seen[p.ID] = true
		}
		if one.expected != nil {
			step.receive(line, *one.expected, c.Ours.IDs)
		} else if len(one.paid) == 0 {
			step.clear(line, one.Transaction, one.Amount)
		}
	}
	if rest == 0 {
		return nil
	}
	if account.ID == 0 {
		return fault.Invalid("amounts_differ", "The line and these records differ by {0}. Say which account takes that.", rest.Abs()).On("house")
	}
	id = lineID(c.Ours.IDs, line)
	step.Orders = append(step.Orders, adjust(id, account, rest, line.Details()))
	step.link(id, rest)
	return nil
}
