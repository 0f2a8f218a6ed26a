package statement

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Source is a way in which a bank reports. Two sources may give one movement
// different serials and spell it differently.
type Source string

// The sources.
const (
	FromTable Source = "table" // CSV or a spreadsheet
	FromCamt  Source = "camt.053"
	FromMT940 Source = "MT940"
	FromFarm  Source = "farm"
)

// SourceOf returns the source of a file of the given format.
func SourceOf(format string) Source {
	if source := Source(format); source == FromCamt || source == FromMT940 {
		return source
	}
	return FromTable
}

// Label names the source for people.
func (s Source) Label() phrase.Text {
	if s == FromFarm {
		return "Farm pull"
	}
	return "Statement file"
}

// Sighting is a line as one source showed it. Farm's fingerprint is its serial.
type Sighting struct {
	Line
	Source Source
}

// With returns the line with what a sighting of it adds: blanks are filled in, a
// masked or cut name or account gives way to a fuller one, and another memo is appended.
func (s Stored) With(seen Sighting) Stored {
	if seen.Source == FromFarm {
		s.Fingerprint = cmp.Or(s.Fingerprint, seen.Serial)
	} else {
		s.Serial = cmp.Or(s.Serial, seen.Serial)
	}
	if seen.BookedOn == s.BookedOn {
		if s.Time.IsZero() {
			s.Time, s.UTCOffset = seen.Time, cmp.Or(seen.UTCOffset, s.UTCOffset)
		}
		// A bank that books a line late restates the balances after it.
		if seen.Balance != nil && (s.Balance == nil || *s.Balance != *seen.Balance) {
			s.Balance = seen.Balance
		}
	}
	s.Name, s.Reference = fullerText(s.Name, seen.Name), fullerText(s.Reference, seen.Reference)
	s.Account, s.SubAccount = fullerAccount(s.Account, seen.Account), fullerAccount(s.SubAccount, seen.SubAccount)
	s.Summary = cmp.Or(s.Summary, seen.Summary)
	s.Memo, s.Reversal = bothMemos(s.Memo, seen.Memo), s.Reversal || seen.Reversal
	return s
}

func fullerText(had, seen string) string {
	if had == "" || seen == "" || had == seen {
		return cmp.Or(had, seen)
	}
	a, b := strings.TrimRight(Normalise(had), "."), strings.TrimRight(Normalise(seen), ".")
	if shown(b) > shown(a) && (strings.Contains(b, a) || strings.Contains(a, "*") && maskedAgree(a, b)) {
		return seen
	}
	return had
}

func fullerAccount(had, seen string) string {
	if had == "" || seen == "" || had == seen {
		return cmp.Or(had, seen)
	}
	if a, b := PlainAccount(had), PlainAccount(seen); shown(b) > shown(a) && AccountsAgree(a, b) {
		return seen
	}
	return had
}

// shown counts the characters that no mask hides.
func shown(text string) int { return utf8.RuneCountInString(text) - strings.Count(text, "*") }

func bothMemos(had, seen string) string {
	if had == "" || seen == "" || had == seen {
		return cmp.Or(had, seen)
	}
	switch a, b := Normalise(had), Normalise(seen); {
	case strings.Contains(a, b):
		return had
	case strings.Contains(b, a):
		return seen
	case utf8.RuneCountInString(had+seen) >= ledger.MaxTextLength:
		return had // cutting could make another number of one
	}
	return had + " " + seen
}

// SameEvidence reports whether two states of a line say the same about what it is.
func (s Stored) SameEvidence(other Stored) bool {
	s.Time, s.UTCOffset, s.Balance, s.Row = other.Time, other.UTCOffset, other.Balance, other.Row
	return s.Line == other.Line && s.Fingerprint == other.Fingerprint
}

var accountSpelling = strings.NewReplacer("-", "", ".", "", "•", "*")

// PlainAccount returns an account number without what groups it, and with * for
// each hidden digit.
func PlainAccount(number string) string {
	if !strings.ContainsFunc(number, func(r rune) bool { return r < '0' || r > '9' }) {
		return number
	}
	plain := accountSpelling.Replace(Normalise(number))
	if strings.Contains(plain, "XX") {
		plain = strings.ReplaceAll(plain, "X", "*")
	}
	return plain
}

// AccountsAgree reports whether two plain account numbers can be one account.
// Either may be masked, lack its leading zeros, or be part of an IBAN.
func AccountsAgree(a, b string) bool {
	if strings.Contains(a, "*") || strings.Contains(b, "*") {
		return maskedAgree(a, b)
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	const lastDigits = 4
	before, ends := strings.CutSuffix(a, b)
	isIBAN := len(a) >= 15 && a[0] >= 'A' && a[1] >= 'A' && len(b) >= 6
	return ends && (strings.Trim(before, "0") == "" || strings.HasSuffix(before, "/") || isIBAN || len(b) == lastDigits)
}

// maskedAgree reports whether two texts, in which * hides characters, can be the same.
func maskedAgree(a, b string) bool {
	x, y := []rune(a), []rune(b)
	if len(x) == len(y) {
		for i := range x {
			if x[i] != y[i] && x[i] != '*' && y[i] != '*' {
				return false
			}
		}
		return true
	}
	// A mask need not be as long as what it hides, so only the ends can be compared.
	end := func(at func(text []rune, i int) rune) bool {
		for i := range min(len(x), len(y)) {
			if p, q := at(x, i), at(y, i); p != q || p == '*' {
				return p == '*' || q == '*'
			}
		}
		return false
	}
	return end(func(text []rune, i int) rune { return text[i] }) && end(func(text []rune, i int) rune { return text[len(text)-1-i] })
}

// Seen is a sighting with where and when it was made.
type Seen struct {
	Sighting
	File     int64 // 0 for a pull
	FileName string
	At       time.Time
}

// Unite returns the line with all that was seen of a held one, which a person says is the same movement.
// If only Farm has shown it, it takes a file's day, since the bank's balances count it there.
func (s Stored) Unite(own []Seen, held Stored, ofHeld []Seen) Stored {
	filed := func(seen Seen) bool { return seen.File != 0 }
	if s.BookedOn != held.BookedOn && slices.ContainsFunc(ofHeld, filed) && !slices.ContainsFunc(own, filed) {
		s.BookedOn, s.Time, s.Position = held.BookedOn, held.Time, held.Position
	}
	for _, seen := range ofHeld {
		s = s.With(seen.Sighting)
	}
	if s.BookedOn == held.BookedOn && held.Balance != nil {
		s.Position = held.Position // where its balance belongs
	}
	return s
}
