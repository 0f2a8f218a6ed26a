package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"bursar/domain/phrase"

	"golang.org/x/text/unicode/norm"
)

// Key names a column in code.
type Key string

// Column describes a column that is looked for.
type Column struct {
	Key Key
	// Names are the headers that it may have. Case, spaces, punctuation, width,
	// a unit in brackets and a translation beside the name do not matter. Where a
	// file has several, the earliest name with any values under it is read.
	Names    []string
	Required bool
	Label    phrase.Text
	// Price marks an amount that is not added up, to which a stated unit applies all the same.
	Price bool
	// Sum marks an amount: the file's totals are checked against it, and a stated unit applies.
	Sum bool
	// Identifies marks a column that says whose row it is. A row with none of these is no entry.
	Identifies bool
}

// Schema is the columns of one kind of table.
type Schema []Column

// Fold returns the letters and digits of a name, in lower case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// Names looks up what a header or a label stands for.
type Names struct {
	byName map[string]match
	sums   []Key
}

type match struct {
	key  Key
	rank int // the lower the better; odd if a remark in brackets was ignored
}

// Names indexes the schema.
func (s Schema) Names() Names {
	byName := map[string]match{}
	var sums []Key
	for _, column := range s {
		if column.Sum {
			sums = append(sums, column.Key)
		}
		for rank, name := range column.Names {
			if _, taken := byName[Fold(name)]; !taken {
				byName[Fold(name)] = match{column.Key, 2 * rank}
			}
		}
	}
	delete(byName, "")
	return Names{byName, sums}
}

// Key returns the column that has the name, or "".
func (n Names) Key(name string) Key { return n.find(name).key }

const longestNameBytes = 200

var (
	bracketed = regexp.MustCompile(`[(\[【][^)\]】]*[)\]】]`)
	unit      = regexp.MustCompile(`(?i)(/\s*元|/\s*บาท|\s(in\s)?(cny|rmb|thb|usd|eur|gbp|hkd))$`)
	// An amount in another unit than the yuan must not pass for one in yuan: only a Sum is converted.
	scaled = regexp.MustCompile(`(?i)[(\[【](.*[万千百亿]元?|(单位:)?分|.*(thousands?|millions?|000s?|cents|fen|satang|สตางค์))[)\]】]|/\s*[万千百亿]元$`)
)

func (n Names) find(name string) match {
	if name == "" || len(name) > longestNameBytes {
		return match{}
	}
	if found, ok := n.byName[Fold(name)]; ok {
		return found
	}
	name = norm.NFKC.String(name)
	if bare := scaled.ReplaceAllString(name, ""); bare != name {
		if found := n.find(bare); slices.Contains(n.sums, found.key) {
			return found
		}
		return match{}
	}
	// The brackets go from the right: 交易金额(收入)(元) is 交易金额(收入).
	spans := bracketed.FindAllStringIndex(name, -1)
	remark := 0
	for at := len(spans) - 1; at >= 0; at-- {
		if Currency(Fold(name[spans[at][0]:spans[at][1]])) == "" {
			remark = 1
		}
		name = name[:spans[at][0]] + name[spans[at][1]:]
		if found, ok := n.byName[Fold(name)]; ok {
			return match{found.key, found.rank + remark}
		}
	}
	folded := Fold(unit.ReplaceAllString(strings.TrimSpace(name), ""))
	if found, ok := n.byName[folded]; ok || strings.ContainsFunc(folded, unicode.IsDigit) {
		return found
	}
	// A name in two languages is known by the one that is not English.
	return n.byName[strings.TrimFunc(folded, func(r rune) bool { return r <= unicode.MaxASCII })]
}
