package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Mentions is whom a line speaks of.
type Mentions struct {
	// Numbered are the prisoners whose sub-account or whole number it carries, and BySubAccount the former.
	Numbered     []*ledger.Account
	BySubAccount *ledger.Account
	// Named are the prisoners whose names its text has.
	Named []*ledger.Account
	Wing  string
	payer string
}

// Any reports whether it speaks of any prisoner.
func (m Mentions) Any() bool { return len(m.Numbered)+len(m.Others()) > 0 }

// Others returns the named prisoners whose name is not part of the payer's own, which contradicts nothing.
func (m Mentions) Others() []*ledger.Account {
	if m.payer == "" {
		return m.Named
	}
	return slices.DeleteFunc(slices.Clone(m.Named), func(a *ledger.Account) bool { return strings.Contains(m.payer, statement.Normalise(a.Name)) })
}

func (d *Directory) indexNames() {
	d.byName, d.bySurname = make(map[string][]*ledger.Account, len(d.accounts)), map[rune][]*ledger.Account{}
	for i := range d.accounts {
		account := &d.accounts[i]
		name := statement.Normalise(account.Name)
		if length := utf8.RuneCountInString(name); length > 1 {
			if d.byName[name] = append(d.byName[name], account); !slices.Contains(d.nameLengths, length) {
				d.nameLengths = append(d.nameLengths, length)
			}
		}
		if surname, _ := utf8.DecodeRuneInString(name); unicode.Is(unicode.Han, surname) {
			d.bySurname[surname] = append(d.bySurname[surname], account)
		}
		// A wing called "2" or "B" would be found in any text.
		if strings.ContainsFunc(account.Wing, unicode.IsLetter) && utf8.RuneCountInString(account.Wing) > 2 && !slices.Contains(d.wings, account.Wing) {
			d.wings = append(d.wings, account.Wing)
		}
	}
	slices.SortFunc(d.nameLengths, func(a, b int) int { return b - a })
	slices.SortFunc(d.wings, func(a, b string) int { return len(b) - len(a) })
}

// typed returns the text of a line that a payer may have typed, with a mark between its fields.
func typed(line *statement.Stored) string {
	return statement.Normalise(strings.Replace(line.Memo, line.Summary, "", 1) + ";" + line.Reference)
}

// Mentions reads whom a line speaks of.
func (d *Directory) Mentions(line *statement.Stored) Mentions {
	var m Mentions
	if line.SubAccount != "" {
		m.BySubAccount = d.bySubAccount[SubAccountKey{line.BankAccount, statement.PlainAccount(line.SubAccount)}]
	}
	m.Numbered = addNew(addNew(nil, m.BySubAccount), d.numbered(line)...)
	text := statement.Normalise(line.Memo + ";" + line.Reference)
	for _, wing := range d.wings {
		if strings.Contains(text, wing) || wing[0] < utf8.RuneSelf && strings.Contains(text, statement.Normalise(wing)) {
			m.Wing = wing
			break
		}
	}
	if m.Named = d.namesIn([]rune(text)); len(m.Named) > 0 {
		m.payer = statement.Normalise(line.Name)
	}
	return m
}

// namesIn finds the longest name at each place, so that 张三丰 is not also 张三. A name does not end
// in the first letter of the next word, as 张三生 would in 张三生活费.
func (d *Directory) namesIn(text []rune) (named []*ledger.Account) {
	for at := 0; at < len(text); at++ {
		if isDigit(text[at]) {
			continue
		}
		for _, length := range d.nameLengths {
			if at+length > len(text) {
				continue
			}
			if found := d.byName[string(text[at:at+length])]; found != nil && !startsWord(text[at+length-1:]) {
				named, at = addNew(named, found...), at+length-1
				break
			}
		}
	}
	return named
}

func startsWord(text []rune) bool {
	return slices.ContainsFunc([]string{"生活", "零花", "家属", "伙食"}, func(word string) bool { return strings.HasPrefix(string(text[:min(len(text), 2)]), word) })
}
