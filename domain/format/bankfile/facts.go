package bankfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
)

// What a label around the table may introduce.
const (
	labelAccount  table.Key = "account"
	labelCurrency table.Key = "currency"
	labelOpening  table.Key = "opening"
	labelClosing  table.Key = "closing"
	labelFrom     table.Key = "from"
	labelTo       table.Key = "to"
	labelPeriod   table.Key = "period"
	labelTotalIn  table.Key = "total_in"
	labelTotalOut table.Key = "total_out"
	labelCount    table.Key = "count"
	labelOther    table.Key = "other"
	labelTotalNet table.Key = "total_net" // under the one column of amounts
)

// fact is a value that stands around the table.
type fact struct {
	label table.Key
	value sheet.Cell
	row   int
}

// factFinder reads rows from top to bottom. A value may follow its label in the
// same cell, in the next, or under it.
type factFinder struct {
	above map[int]table.Key // the labels of the row before, if it had no values
}

// in returns the facts of a row, and whether it has to do with any label.
func (f *factFinder) in(row sheet.Row) (facts []fact, labelled bool) {
	above, labels := f.above, map[int]table.Key{}
	var waiting table.Key
	for position := range row.Len() {
		cell := row.Cell(position)
		if cell.Text == "" {
			continue
		}
		if label := labelOf(cell.Text); label != "" {
			labels[position], waiting = label, label
			continue
		}
		inside := factsInText(cell.Text, row.Number)
		switch {
		case len(inside) > 0:
			facts = append(facts, inside...)
		case waiting != "" && canFollow(waiting, cell.Text):
			facts = append(facts, fact{waiting, cell, row.Number})
		case above[position] != "":
			facts = append(facts, fact{above[position], cell, row.Number})
		}
		if waiting != labelTotalIn && waiting != labelTotalOut { // a count may come before the sum
			waiting = ""
		}
	}
	if f.above = nil; len(facts) == 0 && len(labels) > 1 {
		f.above = labels
	}
	return facts, len(facts)+len(labels) > 0
}

// canFollow keeps the next heading in a row of headings from passing for a value.
func canFollow(label table.Key, text string) bool {
	return label == labelCurrency || label == labelOther || strings.ContainsFunc(text, unicode.IsDigit)
}

var asOf = regexp.MustCompile(`(?i) (as of|as at|on) \d.*$`)

func labelOf(text string) table.Key {
	text = asOf.ReplaceAllString(text, "")
	if before, after, found := strings.Cut(width.Fold.String(text), ":"); found {
		if strings.TrimSpace(after) != "" {
			return ""
		}
		text = before
	}
	return known().labels.Key(text)
}

const maxLabelWords, maxTitleBytes = 4, 1000

// factsInText reads a cell such as "账号：1000000001 币种：人民币", or "Account No. 123-4".
func factsInText(text string, row int) (facts []fact) {
	if len(text) > maxTitleBytes {
		return nil
	}
	text = width.Fold.String(text)
	if !strings.Contains(text, ":") {
		if at := strings.IndexAny(text, "0123456789"); at > 0 {
			if label := known().labels.Key(text[:at]); label == labelAccount || label == labelPeriod {
				return []fact{{label, sheet.Cell{Text: text[at:]}, row}}
			}
		}
		return nil
	}
	parts := strings.Split(text, ":")
	label := known().labels.Key(parts[0])
	value := ""
	for at, part := range parts[1:] {
		var next table.Key
		if at+2 < len(parts) {
			part, next = cutLabel(part)
		}
		if value += part; next == "" && at+2 < len(parts) {
			value += ":"
			continue
		}
		if value = strings.Trim(value, " []【】,;"); label != "" && value != "" {
			facts = append(facts, fact{label, sheet.Cell{Text: value}, row})
		}
		label, value = next, ""
	}
	return facts
}

// cutLabel takes the next label off the end of a value.
func cutLabel(text string) (value string, label table.Key) {
	words := strings.Fields(strings.NewReplacer("]", "] ", ";", "; ").Replace(text))
	for count := min(len(words), maxLabelWords); count > 0; count-- {
		name := strings.Join(words[len(words)-count:], " ")
		if label := known().labels.Key(name); label != "" && !strings.ContainsAny(name, "[]") {
			return strings.Join(words[:len(words)-count], " "), label
		}
	}
	return text, ""
}

var (
	accountNumber = regexp.MustCompile(`[A-Za-z*-]*\d[\dA-Za-z*-]*( [A-Z]{4}\b)?( [\d*]{1,4}\b)*(\.\d+E\+\d+)?`)
	dateInText    = regexp.MustCompile(`(\d{1,4} ?[-/.年] ?(\d{1,2}|[A-Za-z]{3}) ?[-/.月] ?\d{1,4}日?|\d{1,2} \S+ \d{4}|\b\d{8}\b)([ T]\d{1,2}:\d{2}(:\d{2})?( ?[AaPp][Mm])?)?`)
)

// accountIn picks the number out of a value such as "[一卡通:6214****1234 示例银行]".
func accountIn(cell sheet.Cell) (string, error) {
	const shortest = 5
	if !cell.Numeric {
		numbers := accountNumber.FindAllString(width.Fold.String(cell.Text), -1)
		cell.Text = ""
		if at := slices.IndexFunc(numbers, func(number string) bool { return len(number) >= shortest }); at >= 0 {
			cell.Text = strings.Trim(numbers[at], "-")
		}
	}
	return table.ParseID(cell)
}

// currencyIn picks the currency out of a value such as "001 活期 人民币" or a header's unit.
func currencyIn(text string) string {
	for word := range strings.FieldsFuncSeq(width.Fold.String(text), func(r rune) bool { return strings.ContainsRune(" ()[]/-:,.", r) }) {
		// "All" and "try" are words before they are currencies.
		if code := table.Currency(word); code != "" && (word != code && !strings.EqualFold(word, code) || word == code && code != "ALL") {
			return code
		}
	}
	return ""
}

// datesIn picks the dates out of a value such as "2026-12-01 至 2026-12-31 12:30".
func datesIn(cell sheet.Cell) (dates []sheet.Cell) {
	if table.IsDate(cell) {
		return []sheet.Cell{cell}
	}
	for _, text := range dateInText.FindAllString(width.Fold.String(cell.Text), 2) {
		dates = append(dates, sheet.Cell{Text: text})
	}
	return dates
}
