package match

import (
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Matcher weighs some lines against a bank account's records, which it takes over.
type Matcher struct {
	Records
	lines []Line

	// Exact spellings are looked up, so that a thousand equal wages are not each weighed against every line.
	payoutsByName   map[string][]*Payout
	payoutsByAmount map[money.Amount][]*Payout
	payoutsByPayee  map[string][]*Payout
	files           []*file
	expected        []expectation
	cashGroups      map[money.Amount][]cashGroup
	// used has the receipts and the cash that a booking of this pass has taken.
	used map[ref.ID]bool
	// opposites has the lines that another could cancel, by their amount.
	opposites map[money.Amount][]*Line
	strays    map[money.Amount][]stray
}

// New returns a matcher for the lines, which are in the bank's order.
func New(records Records, lines []Line) *Matcher {
	m := &Matcher{
		Records: records, lines: lines, used: map[ref.ID]bool{}, opposites: map[money.Amount][]*Line{}, strays: map[money.Amount][]stray{},
		payoutsByName: map[string][]*Payout{}, payoutsByAmount: map[money.Amount][]*Payout{}, payoutsByPayee: map[string][]*Payout{},
	}
	for i := range m.Payouts {
		p := &m.Payouts[i]
		p.payee = newParty(p.Payee.Name, p.Payee.Account)
		m.payoutsByAmount[p.Amount] = append(m.payoutsByAmount[p.Amount], p)
		m.payoutsByPayee[p.payee.account] = append(m.payoutsByPayee[p.payee.account], p)
		for _, name := range p.names() {
			m.index(statement.Normalise(name), p)
		}
	}
	m.files, m.cashGroups = filesOf(m.Payouts), cashGroupsOf(m.Cash, m.used)
	for i := range m.Receipts {
		if !m.Receipts[i].Broken {
			m.expected = append(m.expected, expect(&m.Receipts[i]))
		}
	}
	for i := range lines {
		for _, account := range lines[i].names.Numbered {
			m.Payers.Address(account.ID, &lines[i].Line)
		}
	}
	m.indexOpposites()
	m.indexStrays()
	return m
}

func (m *Matcher) indexOpposites() {
	own, debited := map[int64]bool{}, map[money.Amount]bool{}
	for i := range m.lines {
		debited[-m.lines[i].Amount] = true
	}
	for i := range m.lines {
		if line := &m.lines[i]; line.Amount < 0 || debited[line.Open] {
			if own[line.ID] = true; line.free() {
				m.opposites[line.Open] = append(m.opposites[line.Open], line)
			}
		}
	}
	for i := range m.Others {
		if other := &m.Others[i]; !own[other.ID] {
			m.opposites[other.Amount] = append(m.opposites[other.Amount], &Line{Stored: other, Open: other.Amount})
		}
	}
}

func (m *Matcher) index(name string, p *Payout) {
	if known := m.payoutsByName[name]; len(name) >= minReference && !slices.Contains(known, p) && len(known) <= MaxCandidates {
		m.payoutsByName[name] = append(known, p)
	}
}

// reading is a line with what the records make of its text, worked out once for all its candidates.
type reading struct {
	*Line
	party party
	// text is all of it that could hold a reference, normalised.
	text string
	// named are the payouts that it names.
	named []*Payout
	// debitSerial is that of a payout's debit, if it quotes one.
	debitSerial string
	// rule is a fee or interest rule that has its words.
	rule   *Rule
	marked bool
}

func (m *Matcher) read(line *Line) reading {
	r := reading{Line: line, party: line.party(), marked: line.MarkedReturn()}
	if len(m.expected) > 0 {
		r.text = statement.Normalise(line.Memo + "/" + line.Reference + "/" + line.Serial)
	}
	for i := range m.Rules {
		if rule := &m.Rules[i]; r.rule == nil && rule.Kind != ledger.KindWage && rule.Fits(*line.Stored) {
			r.rule = rule
		}
	}
	if len(m.payoutsByName) == 0 {
		return r
	}
	for _, token := range line.tokens() {
		for _, p := range m.payoutsByName[token] {
			if !slices.Contains(r.named, p) {
				r.named = append(r.named, p)
			}
			if token == statement.Normalise(p.DebitSerial) {
				r.debitSerial = p.DebitSerial
			}
		}
	}
	if line.Amount > 0 {
		r.named = m.withEquals(r)
	}
	return r
}

// records returns the records that the line might be. A new kind of record adds its offer here.
func (m *Matcher) records(r reading) []Candidate {
	if r.Amount < 0 {
		return slices.Concat(m.offerPayouts(r), m.offerFiles(r), m.offerCredits(r))
	}
	debits := m.offerDebits(r)
	return slices.Concat(debits, m.offerReturns(r, debits), m.offerRefunds(r), m.offerReceipts(r), m.offerCash(r))
}

// candidates returns all that the line might be: the records, and the accounts that would take it as it is.
func (m *Matcher) candidates(r reading, records []Candidate) []Candidate {
	all := append(records, m.offerRule(r, records)...)
	all = append(all, m.offerPrisoners(r, all)...)
	undone := r.wasUndone()
	mayBeLostCash := m.ReceiptsLost && r.Amount > 0 && (!r.showsParty() || hasAny(r.Memo, cashWords))
	for i := range all {
		all[i].noteIf(r.bare() && r.Account == "" && all[i].Clues.Has(BankPaid, FileTotal, CashTotal) && !all[i].Clues.Has(FarmFingerprint), OnlyPulled)
		all[i].noteIf(mayBeLostCash && (all[i].Kind == KindCash || all[i].Kind == KindPrisoner), ReceiptsLost)
		all[i].noteIf(undone, Undone)
		all[i].noteIf(r.contested && all[i].contends(), Contested)
	}
	return all
}

// MaxSuggestions is how many candidates are shown for a line.
const MaxSuggestions = 5

// Suggest ranks what each line might be, the likeliest first.
func (m *Matcher) Suggest() map[int64][]Candidate {
	suggested := make(map[int64][]Candidate, len(m.lines))
	for i := range m.lines {
		r := m.read(&m.lines[i])
		all := m.candidates(r, m.records(r))
		sureOf(r, all)
		all = append(all, m.guessPrisoners(r, all)...)
		all = slices.DeleteFunc(all, func(c Candidate) bool { return c.Clues.points() <= 0 && !c.Clues.weigh(Identifies) })
		rank(all)
		suggested[r.ID] = shortList(all)
	}
	return suggested
}

// shortList drops guesses that tie with one that there is no room for. Prisoners' numbers
// run in sequence, so a mistyped one is often one typo from thirty.
func shortList(ranked []Candidate) []Candidate {
	if len(ranked) <= MaxSuggestions {
		return ranked
	}
	cutOff := ranked[MaxSuggestions].Clues.points()
	return slices.DeleteFunc(ranked[:MaxSuggestions], func(c Candidate) bool {
		return c.Clues.points() == cutOff && c.Kind == KindPrisoner && !c.Clues.Has(PrisonerName, WholeNumber)
	})
}

// noteParty compares the line's other party with a record's. A whole or masked account
// number gives the clue byAccount, and a name alone only suggests.
func (c *Candidate) noteParty(shown, ours party, name, account string, byAccount Name) agreement {
	agreed := shown.compare(ours)
	switch {
	case agreed == differs:
		c.note(OtherParty)
	case agreed == agrees && compareAccounts(shown.account, ours.account) == agrees:
		c.quote(byAccount, account)
	case agreed == agrees:
		c.quote(PartyName, name)
	}
	return agreed
}

// notePrisoner counts it against a record that the line names a prisoner whom the record is not about.
func (c *Candidate) notePrisoner(r reading, about func(ledger.AccountID) bool) {
	for _, mentioned := range [][]*ledger.Account{r.names.Numbered, r.names.Others()} {
		if len(mentioned) > 0 && !slices.ContainsFunc(mentioned, func(a *ledger.Account) bool { return about(a.ID) }) {
			c.say(NamesPrisoner, mentioned[0].Title())
		}
		if len(mentioned) > 0 {
			return
		}
	}
}

func key(kind Kind, name string) string { return string(kind) + ":" + name }

// limited returns the wanted ones, and stops one past MaxCandidates so that a rival is never hidden.
func limited[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, one := range all {
		if wanted(one) {
			if kept = append(kept, one); len(kept) > MaxCandidates {
				break
			}
		}
	}
	return kept
}

func union[T comparable](lists ...[]T) (all []T) {
	for _, one := range slices.Concat(lists...) {
		if !slices.Contains(all, one) {
			all = append(all, one)
		}
	}
	return all
}
