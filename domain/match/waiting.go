package match

import (
	"slices"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// wait returns the step for a line that is not booked: a credit goes to suspense, and a debit is a discrepancy.
func (m *Matcher) wait(line *Line, candidates []Candidate) Step {
	rank(candidates)
	if line.Amount < 0 {
		return Step{Held: []discrepancy.Finding{debitFinding(line, candidates)}}
	}
	reason, named := creditReason(candidates)
	return m.suspend(line, reason, named)
}

// Refused returns what stands in for a step that the books have refused.
func (m *Matcher) Refused(step Step, why phrase.Message) (steps []Step) {
	for _, line := range step.lines {
		kind := discrepancy.AmbiguousMatch
		switch {
		case len(step.Suspended) > 0:
			kind, why = discrepancy.BrokenSeal, phrase.Say("This credit cannot be posted while the house account for it is stopped.")
		case line.Amount > 0:
			// An account that is stopped must not keep the money out of the books.
			var named ledger.AccountID
			if step.account != nil && step.account.Kind == ledger.Prisoner {
				named = step.account.ID
			}
			steps = append(steps, m.suspend(line, why, named))
			continue
		case step.account != nil && step.account.Kind == ledger.Prisoner:
			kind = discrepancy.SyncShortfall
		}
		finding := unbookedFinding(*line.Stored, kind, phrase.Say("The line of {0} on {1} cannot be posted. {2}", line.Amount, line.BookedOn, why))
		steps = append(steps, Step{Held: []discrepancy.Finding{finding}})
	}
	return steps
}

func (m *Matcher) suspend(line *Line, reason phrase.Message, named ledger.AccountID) Step {
	if was := line.Credit; was != nil {
		if was.Round > 0 || was.Named == named && was.Reason.String() == reason.String() {
			return Step{}
		}
		credit := *was
		credit.Reason, credit.Named = reason, named
		return Step{Reworded: []SuspenseCredit{credit}}
	}
	id := postingID(m.IDs, line.Stored, line.Round, 0)
	return Step{
		lines:        []*Line{line},
		Orders:       []ledger.Order{ledger.Credit{ID: id, Kind: ledger.KindDeposit, Account: m.Houses[ledger.Suspense].ID, Amount: line.Amount, Details: line.Details()}},
		Explanations: []statement.Explanation{{Line: *line.Stored, As: statement.InSuspense, Why: line.Why, Links: []statement.Link{{Transaction: id, Amount: line.Amount}}}},
		Suspended:    []SuspenseCredit{{Line: *line.Stored, Amount: line.Amount, Reason: reason, Named: named, Entered: id}},
	}
}

// creditReason says in one sentence why a credit waits, and whom it names.
func creditReason(ranked []Candidate) (phrase.Message, ledger.AccountID) {
	found, _ := contenders(ranked)
	if len(found) > 1 {
		return phrase.Say("It fits more than one: {0}, and {1}.", found[0].What, found[1].What), 0
	}
	at := slices.IndexFunc(ranked, func(c Candidate) bool { return c.Clues.weigh(Identifies) })
	if len(found) == 0 && at >= 0 {
		found = append(found, &ranked[at])
	}
	if len(found) == 0 || len(found[0].Clues.Obstacles()) == 0 {
		return phrase.Say(NoNumber), 0
	}
	c := found[0]
	obstacle := c.Clues.Obstacles()[0]
	if obstacle.Name == CannotBeCredited {
		return obstacle.Detail, c.Account
	}
	return phrase.Say("It points to {0}, but is in doubt. {1}", c.What, obstacle.Say()), 0
}

// unbookedFinding describes a line that the bank has and the books do not.
func unbookedFinding(line statement.Stored, kind discrepancy.Kind, summary phrase.Message) discrepancy.Finding {
	return discrepancy.Finding{
		Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: kind, Cause: Cause(line.ID)},
		Amount: line.Amount, Unbooked: -line.Amount, Line: line.ID, Summary: summary, Evidence: line.Facts(),
	}
}

// repeatKey is the key under which the channel reports a further payment too, so that they are one discrepancy.
func repeatKey(p *Payout) discrepancy.Key {
	kind := discrepancy.PaidTwice
	if p.givenBack() {
		kind = discrepancy.PaidAfterRefund
	}
	return discrepancy.Key{BankAccount: p.BankAccount, Kind: kind, Cause: p.ID.String()}
}

// debitFinding names the discrepancy of a waiting debit after its likeliest candidate.
func debitFinding(line *Line, ranked []Candidate) discrepancy.Finding {
	finding := unbookedFinding(*line.Stored, discrepancy.UnexplainedDebit,
		phrase.Say("The bank took {0} on {1}, and nothing in our books accounts for it.", -line.Amount, line.BookedOn))
	likely := limited(ranked, func(c Candidate) bool { return c.mayBe() })
	for _, c := range likely {
		for _, p := range c.paid {
			if len(finding.Candidates) < MaxCandidates {
				finding.Candidates = append(finding.Candidates, p.ID.String())
			}
		}
	}
	if len(likely) == 0 {
		if len(ranked) > 0 && ranked[0].Kind == KindLine {
			finding.Summary = phrase.Say("The bank took {0} on {1}. It looks like the reversal of an earlier credit.", -line.Amount, line.BookedOn)
		}
		return finding
	}
	first := likely[0]
	// Whatever is likeliest, these must not be paid again while the debit waits.
	late := latePayments(likely)
	for _, c := range late {
		finding.Candidates = append(finding.Candidates, c.Transaction.String())
	}
	if first.Kind == KindRepeat && len(late) > 0 {
		first = late[0]
	}
	switch p := first.about; {
	case first.Kind == KindRepeat && !alike(late):
		finding.Kind = discrepancy.AmbiguousMatch
		finding.Summary = phrase.Say("The bank took {0} on {1}. That fits {2} payouts which have failed, and nothing tells which it paid. Pay none of them again yet.",
			-line.Amount, line.BookedOn, len(late))
	case first.Kind == KindRepeat:
		finding.Key, finding.Account, finding.Transaction = repeatKey(p), p.From, p.ID
		finding.Summary = phrase.Say("The statement shows payout {0} to {1} a second time: {2} on {3}.", p.ID.Short(), p.Payee.Name, p.Amount, line.BookedOn)
		if p.givenBack() {
			finding.Summary = phrase.Say("The bank paid {0} to {1} on {2}, although payout {3} has failed and its money was given back.",
				p.Amount, p.Payee.Name, line.BookedOn, p.ID.Short())
		}
	case first.Clues.Has(OtherAmount, RefundUnseen):
		finding.Kind, finding.Amount = discrepancy.WrongAmount, line.Amount-first.Amount
		finding.Account, finding.Transaction = first.Account, first.Transaction
		finding.Summary = phrase.Say("The bank took {0}, but our records have {1}: {2}.", -line.Amount, -first.Amount, first.What)
	case len(likely) == 1:
		finding.Kind = discrepancy.AmbiguousMatch
		finding.Summary = phrase.Say("The line of {0} on {1} may belong to one of our records, but too little shows that it does.", line.Amount, line.BookedOn)
	default:
		finding.Kind = discrepancy.AmbiguousMatch
		finding.Summary = phrase.Say("The line of {0} on {1} fits {2} of our records, and nothing tells which it is.", line.Amount, line.BookedOn, len(likely))
	}
	return finding
}

// Distinct gives a finding its line's own key where an earlier one has its payout's.
func Distinct(findings []discrepancy.Finding) {
	used := map[discrepancy.Key]bool{}
	for i := range findings {
		if used[findings[i].Key] {
			findings[i].Cause = Cause(findings[i].Line)
		}
		used[findings[i].Key] = true
	}
}
