package match

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

// The bounds of one request.
const (
	MaxLines   = 200
	MaxRecords = 500
	MaxShares  = 20
)

// ErrTooLarge refuses a request that is past those bounds.
var ErrTooLarge = fault.TooLarge("match_too_large", "One match has at most {0} lines, {1} records and {2} accounts.", MaxLines, MaxRecords, MaxShares)

// Request is a person's decision on what some lines are. Lines that are booked are undone first,
// together with any that were booked with them.
type Request struct {
	Lines []Seen `json:"lines"`
	// Records are the keys of the candidates that the lines are.
	Records []string `json:"records,omitempty"`
	// Shares take what the records leave.
	Shares []Share `json:"shares,omitempty"`
	// Undo only undoes, and leaves the lines waiting.
	Undo   bool   `json:"undo,omitempty"`
	Reason string `json:"reason"`
}

// Seen is a line as someone saw it.
type Seen struct {
	ID      int64  `json:"id"`
	Version string `json:"version"`
}

// See returns the line as it now stands.
func See(line statement.Stored) Seen { return Seen{line.ID, ref.ID(line.Content().Hash()).Short()} }

// Share is a part of the lines that is booked to an account: a house account, or else the prisoner with the number.
type Share struct {
	House    ledger.AccountKind `json:"house,omitempty"`
	Prisoner string             `json:"prisoner,omitempty"`
	// Amount has the bank's sign. Zero is whatever is left.
	Amount money.Amount `json:"amount,omitzero"`
	// Labour puts a prisoner's credit in that bucket.
	Labour bool `json:"labour,omitempty"`
}

// Houses lists the house accounts that a share can go to. Suspense is never one, since each
// credit in it is accounted for by its line.
var Houses = []ledger.AccountKind{ledger.Fees, ledger.Shortfall, ledger.Canteen, ledger.Payroll, ledger.BillProceeds, ledger.CashBox, ledger.Travel}

// Bearers are the house accounts that can bear a debit. A group's prisoners bear theirs through the one for transfers.
var Bearers = append(slices.Clone(Houses), ledger.Handover)

// Check refuses a request that is wrong whatever the books say.
func (r Request) Check() error {
	switch {
	case len(r.Lines) == 0:
		return fault.Invalid("required", "Tick at least one line.").On("lines")
	case len(r.Lines) > MaxLines || len(r.Records) > MaxRecords || len(r.Shares) > MaxShares:
		return ErrTooLarge
	case r.Undo && len(r.Records)+len(r.Shares) > 0:
		return fault.Invalid("invalid_match", "An undo names no record and no account.").On("records")
	}
	for _, share := range r.Shares {
		if (share.House == "") == (share.Prisoner == "") {
			return fault.Invalid("two_accounts", "Name either a house account or a prisoner, and not both.").On("house")
		}
		if share.House != "" && !slices.Contains(Bearers, share.House) {
			return fault.Invalid("invalid_house_account", "Choose another house account to bear this.").On("house")
		}
	}
	return fault.RequireText("reason", r.Reason, ledger.MaxTextLength)
}

// CheckTogether refuses lines unless each can be matched or undone with the others.
func CheckTogether(lines []statement.Stored) error {
	for _, line := range lines {
		switch {
		case line.BankAccount != lines[0].BankAccount:
			return fault.Invalid("other_bank_account", "Lines of different bank accounts cannot be matched together.")
		case line.Broken:
			return fault.Conflict(seal.CodeBroken, "The seal of statement line {0} is broken, so nothing can be done with it.", line.ID)
		case !line.Status.Waits() && !line.Status.Booked():
			return fault.Conflict("not_matchable", "Line {0} is “{1}”, so it cannot be matched.", line.ID, line.Status)
		}
	}
	return nil
}

// LineOfKey returns the line that a candidate's key stands for, if it does. Such a record is
// matched by adding its line to the request.
func LineOfKey(key string) (id int64, ok bool) {
	number, ok := strings.CutPrefix(key, string(KindLine)+":")
	id, err := strconv.ParseInt(number, 10, 64)
	return id, ok && err == nil
}

// Transactions returns the ids of those that the request's records stand for.
func (r Request) Transactions() (ids []ref.ID) {
	for _, key := range r.Records {
		_, name, _ := strings.Cut(key, ":")
		if id, err := ref.Parse(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Total is what the lines leave to be explained.
func (m *Matcher) Total() (total money.Amount) {
	for i := range m.lines {
		total += m.lines[i].Open
	}
	return total
}

// Open returns every record that the lines could be matched to, the likeliest first and then the
// nearest in amount. Each has its clues against the line that suits it best.
func (m *Matcher) Open() (open []Candidate) {
	at := map[string]int{}
	var credits int
	for i := range m.lines {
		if m.lines[i].Amount > 0 {
			credits++
		}
	}
	for i := range m.lines {
		for _, c := range m.everyRecord(m.read(&m.lines[i]), credits == 1) {
			id, isLine := LineOfKey(c.Key)
			known, found := at[c.Key]
			switch {
			case isLine && slices.ContainsFunc(m.lines, func(l Line) bool { return l.ID == id }):
			case !found:
				at[c.Key], open = len(open), append(open, c)
			case c.Clues.points() > open[known].Clues.points():
				open[known] = c
			}
		}
	}
	total := m.Total()
	slices.SortStableFunc(open, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(max(b.Clues.points(), 0), max(a.Clues.points(), 0)), cmp.Compare((a.Amount-total).Abs(), (b.Amount-total).Abs()))
	})
	return open
}

// everyRecord is records without its search: all that go the line's way, whatever speaks against them.
func (m *Matcher) everyRecord(r reading, onlyCredit bool) []Candidate {
	all := slices.DeleteFunc(m.records(r), func(c Candidate) bool { return c.Kind != KindRepeat && c.Kind != KindLine && c.Kind != KindCash })
	for i := range m.Payouts {
		switch p := &m.Payouts[i]; {
		case r.Amount < 0 && p.awaitsDebit() && !r.seenBefore(p):
			all = append(all, m.asPayout(r, p))
		case r.Amount > 0 && (p.left() && p.returnable() || p.repaidBy(r.Open) != nil):
			c := m.asReturn(r, p)
			if !onlyCredit {
				c.Amount = cmp.Or(borne(c.losses), p.Amount)
			}
			all = append(all, c)
		}
	}
	if r.Amount < 0 {
		for _, f := range m.files {
			if standing, failed := f.open(); len(standing) > 1 || len(standing) == 1 && len(failed) > 0 {
				c := m.asFile(r, f.number, standing, failed)
				c.with, c.bounced = nil, nil
				all = append(all, c)
			}
		}
		return all
	}
	for _, expected := range m.expected {
		all = append(all, m.asReceipt(r, expected))
	}
	for _, sum := range slices.Sorted(maps.Keys(m.cashGroups)) {
		for _, g := range m.cashGroups[sum] {
			if g.sheet || len(g.receipts) == 1 {
				all = append(all, m.asCash(r, g))
			}
		}
	}
	return all
}

// Decision is a request as the books would carry it out.
type Decision struct {
	Step
	// Records are what the lines are taken for, accounts too, with their clues.
	Records []Candidate
	// Shares are the request's, each with its amount.
	Shares []Share
	// doubts speak against lines that only cancel each other.
	doubts Clues
}

// Overridden returns the clues that the decision goes against.
func (d Decision) Overridden() (warnings []phrase.Message) {
	for _, clue := range d.doubts {
		warnings = append(warnings, clue.Say())
	}
	for _, c := range d.Records {
		for _, clue := range c.Clues.Obstacles() {
			warnings = append(warnings, phrase.Say("{0}: {1}", c.What, clue.Say()))
		}
	}
	return warnings
}

// Match books all the matcher's lines, which must be waiting, as a person says. accounts are those that the shares name.
func (m *Matcher) Match(request Request, accounts []ledger.Account) (Decision, error) {
	if len(m.lines) < max(1, len(request.Lines)) {
		return Decision{}, fault.Conflict(seal.CodeBroken, "A credit’s record in suspense was changed outside Bursar, so nothing can be done with it.")
	}
	booking := &Booking{byStaff: true}
	for i := range m.lines {
		booking.lines = append(booking.lines, &m.lines[i])
	}
	left, err := m.pick(booking, request.Records)
	if err != nil {
		return Decision{}, err
	}
	if err := m.tieToPayout(booking, accounts); err != nil {
		return Decision{}, err
	}
	shares, err := shareOut(request.Shares, left)
	if err != nil {
		return Decision{}, err
	}
	for i, share := range shares {
		c, err := m.asShare(booking, share, &accounts[i])
		if err != nil {
			return Decision{}, err
		}
		booking.records = append(booking.records, c)
	}
	booking.why = Clues{{Decided, phrase.Literal(request.Reason)}}
	for _, c := range booking.records[:min(len(booking.records), MaxSuggestions)] {
		booking.why = append(booking.why, c.Clues...)
	}
	var doubts Clues
	for _, line := range booking.lines {
		if len(booking.records) == 0 && line.Amount < 0 {
			doubts = append(doubts, m.mayBeOurs(m.read(line))...)
		}
	}
	return Decision{Step: m.step(booking), Records: booking.records, Shares: shares, doubts: doubts}, nil
}

// pick adds the records to the booking, and returns what they leave of its lines.
func (m *Matcher) pick(booking *Booking, keys []string) (left money.Amount, err error) {
	left = m.Total()
	if len(keys) == 0 {
		return left, nil
	}
	open := m.Open()
	for _, key := range keys {
		at := slices.IndexFunc(open, func(c Candidate) bool { return c.Key == key })
		if at < 0 {
			return 0, fault.Conflict("stale", "One of these records has been matched, or has ended, in the meantime.").On("records")
		}
		c := open[at]
		if !m.available(&c) {
			return 0, fault.Invalid("invalid_match", "{0} is ticked twice: by itself, and in its batch or sheet.", c.What).On("records")
		}
		m.use(&c, booking)
		booking.records, left = append(booking.records, c), left-c.Amount
	}
	for i := range booking.records {
		c := &booking.records[i]
		c.Clues = slices.DeleteFunc(c.Clues, func(clue Clue) bool {
			return left == 0 && (clue.Name == OtherAmount || clue.Name == RefundUnseen) || clue.Name == DebitUnseen && c.about.debit == booking
		})
	}
	return left, nil
}

// shareOut gives each share its amount, so that together they come to what is left.
func shareOut(asked []Share, left money.Amount) ([]Share, error) {
	shares, rest := slices.Clone(asked), -1
	for i, share := range shares {
		left -= share.Amount
		if share.Amount != 0 {
			continue
		}
		if rest >= 0 {
			return nil, fault.Invalid("invalid_match", "Only one account can take what is left. Give the others an amount.").On("house")
		}
		rest = i
	}
	switch {
	case rest < 0 && left != 0:
		return nil, fault.Invalid("amounts_differ", "The lines and these records differ by {0}. Say which account takes that.", left.Abs()).On("house")
	case rest >= 0 && left == 0:
		return nil, fault.Invalid("nothing_left", "The amounts agree, so nothing is left for an account to take.").On("house")
	case rest >= 0:
		shares[rest].Amount = left
	}
	return shares, nil
}

// asShare returns the candidate by which an account takes its share.
func (m *Matcher) asShare(booking *Booking, share Share, account *ledger.Account) (Candidate, error) {
	if account.BankAccount != m.Bank.ID {
		return Candidate{}, fault.Invalid("other_bank_account", "Account {0} is held at another bank account.", account.Number).On("account")
	}
	if account.Kind == ledger.Handover && !slices.ContainsFunc(booking.records, func(c Candidate) bool {
		return c.Kind == KindRepeat && c.about.From == account.ID && c.about.givenBack() && len(c.about.Losses) == 0 && share.Amount == -c.about.Amount
	}) {
		return Candidate{}, fault.Invalid("invalid_match", "This account takes only the whole of a group’s payment that the bank made after it had been given back.").On("house")
	}
	if share.Labour && (share.Amount < 0 || account.Kind != ledger.Prisoner) {
		return Candidate{}, fault.Invalid("invalid_match", "Only a credit to a prisoner can go to labour.").On("account")
	}
	w := writer{Booking: booking}
	r, whole := m.read(w.lineOf(share.Amount)), w.onlyAccounts()
	repeats := slices.ContainsFunc(booking.records, func(c Candidate) bool { return c.Kind == KindRepeat })
	c := asAccount(KindHouse, string(account.Kind), account, r, ledger.KindAdjustment)
	switch {
	case account.Kind == ledger.Prisoner && share.Amount > 0 && whole:
		c = m.asDeposit(r, cmp.Or(m.Prisoners.Account(account.ID), account), m.Payers.Of(&r.Stored.Line), m.records(r))
	case account.Kind == ledger.CashBox && share.Amount < 0:
		c.posts = ledger.KindFloat
	case account.Kind == ledger.CashBox:
		c.posts = ledger.KindBanking
	case account.Kind == ledger.Fees && share.Amount > 0 && whole:
		c.posts = ledger.KindInterest
	case account.Kind == ledger.Fees && share.Amount < 0 && !repeats:
		c.posts = ledger.KindFee
	case share.Amount < 0 && whole:
		c.posts = ledger.KindBankDebit
	case whole:
		c.posts = ledger.KindReceipt
	}
	if whole && share.Amount < 0 && !repeats {
		c.Clues = append(c.Clues, m.mayBeOurs(r)...)
	}
	for _, other := range booking.records {
		if other.Kind == KindRepeat && account.Kind == ledger.Prisoner && other.Account != account.ID {
			c.quote(NotThePayer, other.Transaction.Short())
		}
	}
	c.Amount, c.labour = share.Amount, share.Labour
	return c, nil
}

// mayBeOurs names the records that a debit could be, as clues against taking it for anything else.
func (m *Matcher) mayBeOurs(r reading) (clues Clues) {
	for _, other := range m.records(r) {
		if other.mayBe() {
			clues = append(clues, Clue{MayBeOurs, other.What})
		}
	}
	return clues
}
