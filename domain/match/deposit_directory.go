package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Directory finds an institution's prisoners by what a line says.
type Directory struct {
	accounts     []ledger.Account
	byID         map[ledger.AccountID]*ledger.Account
	byNumber     map[string][]*ledger.Account // numbers can differ in case alone
	lengths      []int                        // of the numbers, longest first
	bySubAccount map[SubAccountKey]*ledger.Account
	byName       map[string][]*ledger.Account
	bySurname    map[rune][]*ledger.Account
	nameLengths  []int    // in letters, longest first
	wings        []string // longest first
	owners       map[ledger.BankAccountID]*ledger.Account
}

// SubAccountKey is a number that a bank gives one prisoner within a pooled account.
type SubAccountKey struct {
	BankAccount ledger.BankAccountID
	Number      string // as statement.PlainAccount gives it
}

// SubAccountOwner says whose a sub-account is.
type SubAccountOwner struct {
	SubAccountKey
	Account ledger.AccountID
}

// NewDirectory indexes prisoners' accounts, closed ones too.
func NewDirectory(accounts []ledger.Account, subAccounts []SubAccountOwner) *Directory {
	d := &Directory{
		accounts: accounts, byID: make(map[ledger.AccountID]*ledger.Account, len(accounts)), byNumber: make(map[string][]*ledger.Account, len(accounts)),
		bySubAccount: map[SubAccountKey]*ledger.Account{}, owners: map[ledger.BankAccountID]*ledger.Account{},
	}
	for i := range accounts {
		account, number := &accounts[i], statement.Normalise(accounts[i].Number)
		d.byID[account.ID], d.byNumber[number] = account, append(d.byNumber[number], account)
		if owner := d.owners[account.BankAccount]; owner == nil || owner.Status == ledger.Closed {
			d.owners[account.BankAccount] = account
		}
		if length := utf8.RuneCountInString(number); length > 0 && !slices.Contains(d.lengths, length) {
			d.lengths = append(d.lengths, length)
		}
	}
	d.indexNames()
	slices.Sort(d.lengths)
	slices.Reverse(d.lengths)
	for _, sub := range subAccounts {
		d.bySubAccount[sub.SubAccountKey] = d.byID[sub.Account]
	}
	return d
}

// Account returns the directory's account with the id, or nil.
func (d *Directory) Account(id ledger.AccountID) *ledger.Account { return d.byID[id] }

// Owner returns the prisoner of a dedicated bank account, or nil.
func (d *Directory) Owner(bank ledger.BankAccountID) *ledger.Account { return d.owners[bank] }

var (
	groupMark = regexp.MustCompile(`(\d)[-－—_./·]+(\d)`)
	date      = regexp.MustCompile(`\b\d{4}[-./]\d\d?[-./]\d\d?\b`)
)

// numbered returns the prisoners whose whole number the line carries. A long number may be typed in groups.
func (d *Directory) numbered(line *statement.Stored) []*ledger.Account {
	var found []*ledger.Account
	for _, field := range [...]string{line.Memo, line.Reference, line.Name} {
		before := len(found)
		found = d.numbersIn(field, 0, found)
		if len(found) == before && strings.ContainsAny(field, "-－—_./·") {
			grouped := date.ReplaceAllString(statement.NFKC(field), "|")
			found = d.numbersIn(groupMark.ReplaceAllString(grouped, "$1 $2"), shortNumber, found)
		}
	}
	return found
}

func (d *Directory) numbersIn(field string, minLength int, found []*ledger.Account) []*ledger.Account {
	text := spell(field)
	for at := 0; at < len(text.letters); at++ {
		for _, length := range d.lengths {
			if length < minLength || !text.isWhole(at, at+length) {
				continue
			}
			if accounts := d.byNumber[string(text.letters[at:at+length])]; accounts != nil {
				found, at = addNew(found, accounts...), at+length-1
				break
			}
		}
	}
	return found
}

func addNew(found []*ledger.Account, accounts ...*ledger.Account) []*ledger.Account {
	for _, account := range accounts {
		if account != nil && !slices.Contains(found, account) {
			found = append(found, account)
		}
	}
	return found
}

// spelling is a normalised text that remembers where its spaces were.
type spelling struct {
	letters []rune
	spaced  []bool // a space came before this letter
}

func spell(text string) (s spelling) {
	spaced := false
	s.letters, s.spaced = make([]rune, 0, len(text)), make([]bool, 0, len(text))
	for _, letter := range statement.NFKC(text) {
		if unicode.IsSpace(letter) {
			spaced = true
		} else if !unicode.IsControl(letter) && (letter < utf8.RuneSelf || !unicode.Is(unicode.Cf, letter)) {
			s.letters, s.spaced, spaced = append(s.letters, unicode.ToUpper(letter)), append(s.spaced, spaced), false
		}
	}
	return s
}

// shortNumber is the length below which a number could be a year, an amount or a
// group of a card number.
const shortNumber = 7

// isWhole reports whether letters[from:to] stand by themselves, and are no part of
// a longer number.
func (s spelling) isWhole(from, to int) bool {
	if to > len(s.letters) {
		return false
	}
	short := to-from < shortNumber
	// A space ends a long number that was typed in one piece, and no other.
	spaceEnds := !short && !slices.Contains(s.spaced[from+1:to], true)
	runsOn := func(edge, step int) bool {
		next := s.at(edge + step)
		spaced := next != 0 && s.spaced[max(edge, edge+step)]
		switch {
		case isDigit(next):
			return !spaced || !spaceEnds && isDigit(s.at(edge))
		case next >= 'A' && next <= 'Z':
			return !spaced && (short || !isDigit(s.at(edge)))
		case strings.ContainsRune(".,-/:", next):
			return short && !spaced && isDigit(s.at(edge+2*step))
		}
		return short && (step < 0 && strings.ContainsRune("¥฿$", next) || step > 0 && strings.ContainsRune("元块年月日", next))
	}
	return !runsOn(from, -1) && !runsOn(to-1, 1)
}

func (s spelling) at(i int) rune {
	if i < 0 || i >= len(s.letters) {
		return 0
	}
	return s.letters[i]
}

func isDigit(letter rune) bool { return letter >= '0' && letter <= '9' }
