// Package reconcile decides what each statement line is, and leads from the bank's
// balance to ours. Where the evidence allows two answers it gives neither, and
// describes a discrepancy for a person to decide.
package reconcile

import (
	"iter"
	"slices"
	"time"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/statement"
)

// Ours is what the books have that a line could be. Each list is oldest first.
type Ours struct {
	// Payouts are all that await their debit, and those ended ones that a line could concern.
	Payouts  []Payout
	Cash     []ledger.Transaction // not yet banked
	Receipts []receipt.Receipt    // still expected
	Syncs    []ledger.Transaction // not yet borne out by lines

	// Chained means that the statements have no gap, and no line is held as a possible duplicate.
	Chained bool

	Zone *time.Location
	IDs  IDs
}

// Plan says what to do with each line.
type Plan struct {
	Steps []Step
	// Held are lines that stay unbooked until a person, or a later line, decides.
	Held []discrepancy.Finding
	// Stray are credits that speak of a payout and cannot be its return. They are
	// nobody's deposit, whatever number they carry.
	Stray []Stray
	// Rest are none of ours: fees, interest, deposits and unknown debits.
	Rest []statement.Stored
}

// Stray is a credit for suspense.
type Stray struct {
	Line statement.Stored
	Why  phrase.Message
}

// Explain decides on lines, given in the bank's order: first our payouts, cash and
// expected receipts, and then returns. It leaves balance syncs to ReplaceSyncs.
func Explain(lines []Line, ours Ours) Plan {
	m := newMatcher(lines, ours)
	m.matchNamedPayouts()
	m.matchPayouts(agrees)
	m.matchBatches()
	m.matchPayouts(silent)
	m.suspectDebits()
	m.matchReceipts()
	m.matchCash()
	m.matchReturns()
	return m.plan()
}

type matcher struct {
	Ours
	lines []Line
	// decided has the lines that are explained, or held in doubts.
	decided map[*Line]bool
	doubts  map[*Line]doubt
	// debits are the lines that this plan takes for payouts.
	debits map[*Payout]*Line
	// stepOf has the step that explains each of those lines.
	stepOf map[*Line]int
	steps  []Step
	stray  []Stray

	payouts  []*Payout
	payees   map[*Payout]party
	byAmount map[money.Amount][]*Payout
	byName   map[string][]*Payout
}

// doubt is why a line is held.
type doubt struct {
	kind       discrepancy.Kind
	summary    phrase.Message
	amount     money.Amount // zero for the line's own
	payout     *Payout
	candidates []string
}

func newMatcher(lines []Line, ours Ours) *matcher {
	ours.Payouts = slices.Clone(ours.Payouts)
	m := &matcher{
		Ours: ours, lines: lines, decided: map[*Line]bool{}, doubts: map[*Line]doubt{}, debits: map[*Payout]*Line{}, stepOf: map[*Line]int{},
		payees: map[*Payout]party{}, byAmount: map[money.Amount][]*Payout{}, byName: map[string][]*Payout{},
	}
	for i := range m.Payouts {
		p := &m.Payouts[i]
		m.payouts, m.payees[p] = append(m.payouts, p), newParty(p.Payee.Name, p.Payee.Account)
		m.byAmount[p.Amount] = append(m.byAmount[p.Amount], p)
		for _, name := range p.names() {
			m.index(name, p)
		}
	}
	for i := range lines {
		if lines[i].Broken {
			m.hold(&lines[i], doubt{kind: discrepancy.BrokenSeal, summary: phrase.Say("This statement line was changed outside Bursar, so nothing is posted for it.")})
		}
	}
	return m
}

func (m *matcher) index(name string, p *Payout) {
	if len(name) >= minReference && !slices.Contains(m.byName[name], p) && len(m.byName[name]) <= MaxCandidates {
		m.byName[name] = append(m.byName[name], p)
	}
}

// named returns the payouts that the line names.
func (m *matcher) named(line *Line) (named []*Payout) {
	if len(m.byName) == 0 {
		return nil
	}
	for _, token := range line.tokens() {
		for _, p := range m.byName[token] {
			if !slices.Contains(named, p) {
				named = append(named, p)
			}
		}
	}
	return named
}

const (
	debits  = -1
	credits = 1
)

// undecided yields the debits or the credits that nothing has claimed yet.
func (m *matcher) undecided(sign money.Amount) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		for i := range m.lines {
			if line := &m.lines[i]; line.Amount*sign > 0 && !m.decided[line] && !yield(line) {
				return
			}
		}
	}
}

func (m *matcher) hold(line *Line, why doubt) { m.decided[line], m.doubts[line] = true, why }

func (m *matcher) ask(line *Line, candidates []string) {
	summary := phrase.Say("The line of {0} on {1} fits {2} of our records, and nothing tells which it is.", line.Amount, line.BookedOn, len(candidates))
	if len(candidates) == 1 {
		summary = phrase.Say("The line of {0} on {1} may belong to one of our records, but too little shows that it does.", line.Amount, line.BookedOn)
	}
	m.hold(line, doubt{kind: discrepancy.AmbiguousMatch, summary: summary, candidates: candidates})
}

func (m *matcher) do(step Step, lines ...*Line) {
	m.steps = append(m.steps, step)
	for _, line := range lines {
		m.decided[line] = true
		delete(m.doubts, line)
	}
}

func (m *matcher) plan() Plan {
	plan := Plan{Steps: m.steps, Stray: m.stray}
	used := map[discrepancy.Key]bool{}
	for i := range m.lines {
		line := &m.lines[i]
		if why, held := m.doubts[line]; held {
			finding := why.finding(line)
			// The channel reports these under the payout, and they are one discrepancy.
			if key := payoutKey(why.payout, why.kind); key.Cause != "" && !used[key] {
				finding.Key, used[key] = key, true
			}
			plan.Held = append(plan.Held, finding)
		} else if !m.decided[line] {
			plan.Rest = append(plan.Rest, line.Stored)
		}
	}
	return plan
}

func payoutKey(p *Payout, kind discrepancy.Kind) discrepancy.Key {
	if kind != discrepancy.PaidAfterRefund && kind != discrepancy.PaidTwice {
		return discrepancy.Key{}
	}
	return discrepancy.Key{BankAccount: p.BankAccount, Kind: kind, Cause: p.ID.String()}
}

func (d doubt) finding(line *Line) discrepancy.Finding {
	finding := Unbooked(line.Stored, d.kind, d.summary)
	if d.amount != 0 {
		finding.Amount = d.amount
	}
	if d.payout != nil {
		finding.Account, finding.Transaction = d.payout.From, d.payout.ID
	}
	finding.Candidates = d.candidates
	return finding
}

// Unbooked describes a line that the bank has and the books do not.
func Unbooked(line statement.Stored, kind discrepancy.Kind, summary phrase.Message) discrepancy.Finding {
	return discrepancy.Finding{
		Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: kind, Cause: Cause(line.ID)},
		Amount: line.Amount, Unbooked: -line.Amount, Line: line.ID, Summary: summary, Evidence: line.Facts(),
	}
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, one := range all {
		if wanted(one) {
			if kept = append(kept, one); len(kept) > MaxCandidates {
				break
			}
		}
	}
	return kept
}

// prefer is keep, unless that would keep none.
func prefer[T any](all []T, wanted func(T) bool) []T {
	if kept := keep(all, wanted); len(kept) > 0 && len(all) <= MaxCandidates {
		return kept
	}
	return all
}

func every[T any](all []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(all, func(one T) bool { return !holds(one) })
}

func payoutIDs(payouts []*Payout) (ids []string) {
	for _, p := range payouts {
		ids = append(ids, p.ID.String())
	}
	return ids
}
