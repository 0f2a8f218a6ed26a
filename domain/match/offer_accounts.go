package match

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

func asAccount(kind Kind, name string, account *ledger.Account, r reading, posts ledger.Kind) Candidate {
	return Candidate{Kind: kind, Key: key(kind, name), What: account.Title(), Party: account.Wing, Amount: r.Open, Account: account.ID, account: account, posts: posts}
}

// offerRule offers the account for fees and interest, by a rule or else by the line's wording.
func (m *Matcher) offerRule(r reading, records []Candidate) []Candidate {
	if r.rule == nil && !r.speaksOfFee() {
		return nil
	}
	account, posts := m.Houses[ledger.Fees], ledger.KindFee
	if r.Amount > 0 {
		posts = ledger.KindInterest
		account = cmp.Or(m.owner(), account)
	}
	if r.rule == nil {
		c := asAccount(KindHouse, string(ledger.Fees), account, r, posts)
		c.note(BankWords)
		return []Candidate{c}
	}
	c := asAccount(KindRule, strconv.FormatInt(r.rule.ID, 10), account, r, posts)
	c.quote(ReviewedRule, r.rule.Words)
	if r.Amount > 0 {
		c.noteIf((r.Account != "" || r.Name != "" && r.Summary != "") && !r.rule.In(r.Summary) && !r.rule.In(r.Name), PayerWords)
		c.noteIf(r.marked, BankUndoes)
		c.notePrisoner(r, func(id ledger.AccountID) bool { return id == account.ID })
	} else if len(m.Syncs) > 0 {
		c.say(OtherRecord, phrase.Say(ledger.KindSync.Label()))
	}
	for i := range records {
		if other := &records[i]; other.mayBe() && other.Clues.Has(SameAmount) && other.Clues.weigh(Identifies) {
			c.say(OtherRecord, other.What)
		}
	}
	return []Candidate{c}
}

// owner returns the prisoner of a dedicated bank account, or nil.
func (m *Matcher) owner() *ledger.Account {
	if m.Bank.Kind != ledger.Dedicated {
		return nil
	}
	return m.Prisoners.Owner(m.Bank.ID)
}

// offerPrisoners offers the prisoners whom the line's text or payer points to, and a dedicated account's owner.
func (m *Matcher) offerPrisoners(r reading, others []Candidate) (offered []Candidate) {
	if r.Amount < 0 {
		return m.offerOwner(r, others)
	}
	payer := m.Payers.Of(&r.Stored.Line)
	accounts := slices.Concat(r.names.Numbered, r.names.Named)
	for _, id := range payer.Accounts() {
		accounts = append(accounts, m.Prisoners.Account(id))
	}
	for _, account := range union(append(accounts, m.owner())) {
		if account != nil && (m.holds(account) || slices.Contains(r.names.Numbered, account)) {
			offered = append(offered, m.asDeposit(r, account, payer, others))
		}
	}
	return offered
}

// holds reports whether the prisoner has an open account at this bank account, or owns it.
func (m *Matcher) holds(account *ledger.Account) bool {
	return account.BankAccount == m.Bank.ID && (account.Status != ledger.Closed || account == m.owner())
}

// guessPrisoners adds, for people to look at, those whom the text comes near.
func (m *Matcher) guessPrisoners(r reading, others []Candidate) (guessed []Candidate) {
	if r.Amount < 0 || slices.ContainsFunc(others, func(c Candidate) bool { return c.Clues.Has(WholeNumber) && c.Clues.Has(PrisonerName) }) {
		return nil
	}
	payer := m.Payers.Of(&r.Stored.Line)
	for _, account := range m.Prisoners.Near(r.Stored) {
		if m.holds(account) && !slices.ContainsFunc(others, func(c Candidate) bool { return c.Kind == KindPrisoner && c.account == account }) {
			guessed = append(guessed, m.asDeposit(r, account, payer, others))
		}
	}
	return guessed
}

func (m *Matcher) asDeposit(r reading, account *ledger.Account, payer KnownPayer, others []Candidate) Candidate {
	c := asAccount(KindPrisoner, account.Number, account, r, ledger.KindDeposit)
	c.noteIf(account == m.owner(), OwnAccount)
	m.weighText(&c, r)
	m.weighPayer(&c, r, payer)
	c.NewPayer = m.Payers.IsNewFor(account.ID, &r.Stored.Line)
	m.weighRecords(&c, r, others)
	for i := range m.Rules {
		if rule := &m.Rules[i]; rule.Kind == ledger.KindWage && !c.labour && rule.Fits(*r.Stored) {
			c.labour = true
			c.quote(LabourRule, rule.Words)
		}
	}
	if objection := m.Limits.Objection(r.Stored, account); !objection.IsZero() && r.Status.Waits() {
		c.say(CannotBeCredited, objection)
	}
	return c
}

// weighText notes whom the line's text speaks of. A number and a name that agree leave no doubt.
func (m *Matcher) weighText(c *Candidate, r reading) {
	account, names := c.account, r.names
	numbered, named := slices.Contains(names.Numbered, account), slices.Contains(names.Named, account)
	c.noteIf(names.BySubAccount == account, SubAccount)
	c.noteIf(numbered && names.BySubAccount != account, WholeNumber)
	if at := slices.IndexFunc(names.Numbered, func(other *ledger.Account) bool { return other != account }); at >= 0 {
		c.say(OtherNumber, names.Numbered[at].Title())
	}
	if !numbered {
		if typed, typo := findNearNumber(r.Stored, account); typo {
			c.quote(NearNumber, typed)
		} else if typed != "" {
			c.quote(PartOfNumber, typed)
		}
	}
	switch others := names.Others(); {
	case named:
		c.quote(PrisonerName, account.Name)
	case hasNearName(r.Stored, account):
		c.quote(NearName, account.Name)
	case account == m.owner():
	case len(others) > 0:
		c.quote(OtherName, others[0].Name)
	case numbered:
		if meant := m.Prisoners.Misspelt(r.Stored, account); meant != nil {
			c.quote(OtherName, meant.Name)
		}
	}
	switch {
	case names.Wing == "":
	case names.Wing == account.Wing:
		c.quote(PrisonerWing, names.Wing)
	case !numbered || !named:
		c.quote(OtherWing, names.Wing)
	}
}

// weighPayer notes whom the payer is known for. A payer seen before only suggests, but a number
// alone that is one typo from the usual one is more likely that typo than a new prisoner.
func (m *Matcher) weighPayer(c *Candidate, r reading, payer KnownPayer) {
	switch id := c.Account; {
	case slices.Contains(payer.Registered, id):
		c.quote(RegisteredPayer, cmp.Or(r.Name, r.Account))
		return
	case slices.Contains(payer.PaidBefore, id):
		c.note(PaidBefore)
		return
	case slices.Contains(payer.ByName, id):
		c.quote(NamePaidBefore, r.Name)
	}
	if c.Clues.Has(PrisonerName, SubAccount, OwnAccount) {
		return
	}
	for _, id := range slices.Concat(payer.Registered, payer.PaidBefore) {
		usual := m.Prisoners.Account(id)
		if usual != nil && m.holds(usual) && (slices.Contains(payer.Registered, id) || oneTypo(usual.Number, c.account.Number)) {
			c.say(OtherPayer, usual.Title())
			return
		}
	}
}

// weighRecords notes what makes the credit one of our own records, and so no deposit.
func (m *Matcher) weighRecords(c *Candidate, r reading, others []Candidate) {
	c.noteIf(r.marked, BankUndoes)
	if len(r.named) > 0 {
		c.quote(OtherPayout, r.named[0].ID.Short())
	}
	for i := range others {
		other, clues := &others[i], others[i].Clues
		equal := clues.Has(SameAmount) && !clues.Has(ReturnedAlready)
		short := other.Kind == KindReturn && mayBeShortOf(r.Line, other.about) && !clues.Has(ReturnedAlready)
		switch {
		case other.Kind == KindReturn && (equal || short) && r.bare() && r.daysAfter(other.about, m.Zone) <= repeatDays:
			c.quote(TextUnseen, other.Transaction.Short())
		case other.Kind == KindReturn && equal && clues.Has(PartyName) && (clues.Has(ReturnWords) || !r.names.Any() && r.daysAfter(other.about, m.Zone) <= tieDays):
			c.say(MayBeOurs, other.What)
		case other.Kind == KindRule && other.contends() && other.Account == c.Account,
			other.Kind == KindReceipt && clues.Has(OurReference),
			other.Kind == KindReceipt && other.Account == c.Account && (clues.Has(ExpectedPayer) || equal && !clues.Has(OtherParty)),
			other.Kind == KindCash && other.contends() && c.Clues.Has(OwnAccount):
			c.say(OtherRecord, other.What)
		default:
			continue
		}
		return
	}
}

// offerOwner offers a dedicated account's debit to its owner, in the place of any balance sync.
func (m *Matcher) offerOwner(r reading, others []Candidate) []Candidate {
	owner := m.owner()
	if owner == nil {
		return nil
	}
	c := asAccount(KindPrisoner, owner.Number, owner, r, ledger.KindBankDebit)
	c.note(OwnAccount)
	for i := range others {
		switch other := &others[i]; {
		case other.contends():
			if other.Kind != KindLine {
				c.say(OtherRecord, other.What)
			}
		case other.mayBe():
			c.say(MayBeOurs, other.What)
		}
	}
	return []Candidate{c}
}
