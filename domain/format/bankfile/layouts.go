package bankfile

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"

	"bursar/domain/format/table"
)

// Columns that are recognised, but that a clerk is not asked about.
const (
	payerName    Field = "payer_name"
	payerAccount Field = "payer_account"
	payeeName    Field = "payee_name"
	payeeAccount Field = "payee_account"
	ownAccount   Field = "own_account"
	anyAccount   Field = "any_account"
	status       Field = "status"
)

// What a cell's value may mean.
const (
	wordIn        table.Key = "in"
	wordOut       table.Key = "out"
	wordNo        table.Key = "no"
	wordNotBooked table.Key = "not_booked"
	wordSummary   table.Key = "summary"
	wordSubtotal  table.Key = "subtotal"
)

//go:embed layouts.yaml
var layoutsYAML []byte

type vocabulary struct {
	columns, words, labels table.Names
	layouts                []layout
}

// layout is what one bank's files do not show about themselves.
type layout struct {
	Bank      string
	Headers   []string
	DateOrder table.DateOrder `yaml:"date_order"`
	// MinusReverses says that a minus in the column of money out is money in, even
	// if no line is without one.
	MinusReverses bool `yaml:"minus_reverses"`
}

type namesByKey map[table.Key][]string

var known = sync.OnceValue(func() vocabulary {
	var data struct {
		Columns, Sides, Words, Labels namesByKey
		Layouts                       []layout
	}
	if err := yaml.Unmarshal(layoutsYAML, &data); err != nil {
		panic(err) // the file is embedded, and every test reads it
	}
	for side, words := range data.Sides {
		var sided []string
		for _, amount := range data.Columns[Amount.key()] {
			for _, word := range words {
				sided = append(sided, amount+word)
			}
		}
		data.Columns[side] = append(sided, data.Columns[side]...)
	}
	return vocabulary{data.Columns.index(), data.Words.index(), data.Labels.index(), data.Layouts}
})

func (n namesByKey) index() table.Names {
	var schema table.Schema
	for _, key := range slices.Sorted(maps.Keys(n)) {
		schema = append(schema, table.Column{Key: key, Names: n[key]})
	}
	return schema.Names()
}

func layoutOf(header table.Header) layout {
	var folded []string
	for _, cell := range header.Cells {
		name, _, _ := strings.Cut(strings.Replace(cell, "（", "(", 1), "(")
		folded = append(folded, table.Fold(name))
	}
	for _, candidate := range known().layouts {
		if !slices.ContainsFunc(candidate.Headers, func(name string) bool { return !slices.Contains(folded, table.Fold(name)) }) {
			return candidate
		}
	}
	if strings.ContainsFunc(strings.Join(folded, ""), func(r rune) bool { return unicode.Is(unicode.Thai, r) }) {
		return layout{DateOrder: table.DayFirst}
	}
	return layout{}
}

// wordOf returns what a cell's value means, or "". It is asked of every line,
// so it first rules out what is too long or is a number.
func wordOf(text string) table.Key {
	const longest = 40
	if len(text) > longest || len(text) > 1 && strings.ContainsAny(text, "0123456789") {
		return ""
	}
	return known().words.Key(text)
}
