package match

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Plan yields a step for each line that can be booked, and for each that must wait, in the
// order in which they are to be carried out.
func (m *Matcher) Plan() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		// Debits come first, since a return needs its payout's debit.
		for _, booking := range slices.Concat(m.bookRecords(-1), m.bookRecords(+1)) {
			if !yield(m.step(booking)) {
				return
			}
		}
		// Credits come first, since they may be what a dedicated account's debits were paid from.
		for _, sign := range []money.Amount{+1, -1} {
			for i := range m.lines {
				if line := &m.lines[i]; line.Amount*sign > 0 && !line.taken && !yield(m.bookAccount(line)) {
					return
				}
			}
		}
	}
}

// bookAccount decides on a line that is none of our records.
func (m *Matcher) bookAccount(line *Line) Step {
	if line.Broken {
		return Step{Held: []discrepancy.Finding{unbookedFinding(*line.Stored, discrepancy.BrokenSeal,
			phrase.Say("This statement line was changed outside Bursar, so nothing is posted for it."))}}
	}
	r := m.read(line)
	candidates := m.candidates(r, m.records(r))
	chosen := decide(candidates)
	if chosen == nil || !chosen.IsAccount() {
		return m.wait(line, candidates)
	}
	if chosen.posts == ledger.KindDeposit {
		m.Limits.Count(line.Stored, chosen.account)
		m.Payers.See(chosen.Account, &line.Stored.Line)
	}
	return m.step(&Booking{lines: []*Line{line}, records: []Candidate{*chosen}, why: chosen.Clues})
}

// claim is the lines that have the same contenders.
type claim struct {
	lines []*Line
	// contenders are those of each line, in the same order.
	contenders [][]*Candidate
}

// strength orders claims: a line that names its record goes before one that shows its party, and
// that before one that has only its amount.
func (c claim) strength() int {
	switch clues := c.contenders[0][0].Clues; {
	case clues.Has(OurReference, FarmFingerprint):
		return 2
	case clues.Has(PayeeAccount, ExpectedPayer), clues.Has(MarkedReturn) && clues.Has(PartyName):
		return 1
	}
	return 0
}

// pairs returns how many of the lines get a record, in their order. Equal records are paired
// only where it cannot matter which is whose, and equal lines only where more than the amount fits.
func (c claim) pairs() int {
	records := c.contenders[0]
	alike := !slices.ContainsFunc(records, func(r *Candidate) bool { return r.Kind != records[0].Kind || r.class != records[0].class })
	switch {
	case !alike, len(records) > MaxCandidates:
		return 0
	case len(c.lines) == len(records), len(c.lines) > len(records) && c.strength() > 0:
		return len(records)
	case len(c.lines) < len(records) && records[0].Kind == KindCash: // it moves no money, so the oldest will do
		return len(c.lines)
	}
	return 0
}

// bookRecords gives the debits, or the credits, their records. A record can be taken once, so it
// goes in rounds: what one line takes changes what is left for the others.
func (m *Matcher) bookRecords(sign money.Amount) (bookings []*Booking) {
	if len(m.Payouts)+len(m.expected)+len(m.Cash)+len(m.opposites) == 0 {
		return nil
	}
	var active []*Line
	for i := range m.lines {
		if line := &m.lines[i]; line.Amount*sign > 0 && line.free() {
			active = append(active, line)
		}
	}
	for {
		var claims []*claim
		claims, active = m.claims(active)
		progress, wanted := false, map[string]bool{}
		for _, c := range claims {
			// A weaker claim waits for the outcome of any stronger one on the same record.
			first := c.contenders[0]
			if slices.ContainsFunc(first, func(r *Candidate) bool { return wanted[r.Key] }) {
				continue
			}
			for i := range c.pairs() {
				if chosen := c.contenders[i][i]; c.lines[i].free() && m.available(chosen) {
					bookings, progress = m.addBooking(bookings, c.lines[i], chosen), true
				}
			}
			for _, record := range first {
				wanted[record.Key] = true
			}
		}
		if !progress {
			for _, c := range claims {
				for _, line := range c.lines {
					line.contested = true
				}
			}
			return bookings
		}
		m.cashGroups = cashGroupsOf(m.Cash, m.used)
	}
}

// claims weighs the lines. It returns what those that nothing holds back lay claim to, the
// surest first, and the lines that a later round could still give a record.
func (m *Matcher) claims(lines []*Line) (claims []*claim, active []*Line) {
	byKeys := map[string]*claim{}
	for _, line := range lines {
		if line.taken {
			continue
		}
		r := m.read(line)
		records := m.records(r)
		if !slices.ContainsFunc(records, func(c Candidate) bool { return c.Clues.weigh(Identifies) || c.Clues.weigh(Ties) }) {
			if len(m.Cash) > 0 && line.Amount > 0 && hasAny(line.Memo, cashWords) {
				active = append(active, line)
			}
			continue
		}
		active = append(active, line)
		found, free := contenders(m.candidates(r, records))
		if len(found) == 0 || !free || slices.ContainsFunc(found, (*Candidate).IsAccount) {
			continue
		}
		one := claim{[]*Line{line}, [][]*Candidate{found}}
		keys := strconv.Itoa(one.strength())
		for _, c := range found {
			keys += " " + c.Key
		}
		if same := byKeys[keys]; same != nil {
			same.lines, same.contenders = append(same.lines, line), append(same.contenders, found)
		} else {
			byKeys[keys], claims = &one, append(claims, &one)
		}
	}
	slices.SortStableFunc(claims, func(a, b *claim) int {
		return cmp.Or(b.strength()-a.strength(), len(a.contenders[0])-len(b.contenders[0]))
	})
	return claims, active
}

// available reports whether nothing that the candidate stands for has been taken, under whatever key.
func (m *Matcher) available(c *Candidate) bool {
	repaid := func(loss Loss) bool { return !slices.Contains(c.about.Losses, loss) }
	return !slices.ContainsFunc(slices.Concat(c.paid, c.bounced), func(p *Payout) bool { return p.debit != nil }) &&
		!slices.ContainsFunc(c.cash, func(t *ledger.Transaction) bool { return m.used[t.ID] }) &&
		!slices.ContainsFunc(c.with, func(l *Line) bool { return l.taken }) && !m.used[c.Receipt] &&
		(c.Kind != KindReturn || c.losses != nil && !slices.ContainsFunc(c.losses, repaid) || c.losses == nil && !c.about.returned)
}

// addBooking books the line as the candidate, and returns the bookings with that.
func (m *Matcher) addBooking(bookings []*Booking, line *Line, c *Candidate) []*Booking {
	var booking *Booking
	if p := c.about; c.Kind == KindReturn && c.losses == nil && p.debit != nil && p.State.InTransit() && c.Amount == p.Amount {
		booking = p.debit // it came back while still in transit, so it fails and never succeeds
	} else {
		booking = &Booking{}
		bookings = append(bookings, booking)
	}
	for _, one := range append([]*Line{line}, c.with...) {
		one.taken, booking.lines = true, append(booking.lines, one)
	}
	booking.records, booking.why = append(booking.records, *c), append(booking.why, c.Clues...)
	m.use(c, booking)
	for _, p := range slices.Concat(c.paid, c.bounced) {
		p.NoteDebit(line.Stored)
		if len(c.paid) == 1 && c.bounced == nil {
			m.index(statement.Normalise(line.Serial), p)
		}
	}
	return bookings
}

func (m *Matcher) use(c *Candidate, booking *Booking) {
	for _, p := range slices.Concat(c.paid, c.bounced) {
		p.debit = booking
	}
	for _, p := range c.bounced {
		p.returned = true
	}
	for _, t := range c.cash {
		m.used[t.ID] = true
	}
	switch {
	case c.expected != nil:
		m.used[c.Receipt] = true
	case c.losses != nil:
		c.about.Losses = slices.DeleteFunc(slices.Clone(c.about.Losses), func(loss Loss) bool { return slices.Contains(c.losses, loss) })
		c.about.Lacking += borne(c.losses) - c.Amount
	case c.Kind == KindReturn:
		c.about.returned = true
	}
}
