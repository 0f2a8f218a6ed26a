package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/phrase"
)

// Row is one row of a table. A column that the file lacks reads as blank.
type Row struct {
	*sheet.Row
	// Index is the row's place in the whole list, from 1.
	Index int
	table *Table
	part  *part
}

// Sheet returns the name of the row's sheet, where the book has several.
func (r Row) Sheet() string { return r.part.sheet }

// IsBlank reports whether a cell is empty, or has the dashes that stand for that.
func IsBlank(text string) bool { return strings.Trim(text, "-—–－ ") == "" }

func (r Row) cell(key Key) sheet.Cell { return r.Cell(r.part.position(key)) }

// Blank reports whether the cell holds nothing.
func (r Row) Blank(key Key) bool { return IsBlank(r.cell(key).Text) }

// Text returns the cell as one trimmed line, or "" if it is blank.
func (r Row) Text(key Key) string {
	if text := r.cell(key).Text; !IsBlank(text) {
		return text
	}
	return ""
}

// Every returns the texts of all the columns that key names, the best name first.
func (r Row) Every(key Key) []string {
	texts := make([]string, 0, 8)
	for _, position := range r.part.Columns[key] {
		if text := r.Cell(position).Text; !IsBlank(text) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// Has reports whether the header over this row has such a column.
func (r Row) Has(key Key) bool { return r.part.position(key) >= 0 }

// Joined returns the different texts of all the columns that key names.
func (r Row) Joined(key Key) string { return strings.Join(r.Every(key), " ") }

// ID returns a number that names something, such as an account: in half-width
// characters, without spaces, and "" if the cell is blank. One that a spreadsheet
// has rounded is refused.
func (r Row) ID(key Key) (string, error) {
	id, err := ParseID(r.cell(key))
	return id, r.At(key, err)
}

var (
	rounded      = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	shownAsSum   = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}(\.\d{3}){2,})([.,]00?)?$`)
	zeroDecimals = regexp.MustCompile(`[.,]00?$`)
)

// ParseID is Row.ID for a cell outside the table.
func ParseID(cell sheet.Cell) (string, error) {
	if IsBlank(cell.Text) {
		return "", nil
	}
	id := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(strings.Trim(cell.Text, textMarks)))
	lost := cell.Numeric && len(id) > sheet.Digits && strings.Trim(id[sheet.Digits:], "0") == ""
	if lost || strings.Contains(id, "+") && rounded.MatchString(id) {
		return "", fault.Invalid("rounded_number",
			"A spreadsheet took “{0}” for a quantity and dropped its last digits. Use the original file, or format the column as text and enter the number again.", cell.Text)
	}
	if allDigits(cell.Shown) && strings.HasSuffix(cell.Shown, id) {
		return cell.Shown, nil // with the zeros that its format puts in front
	}
	if strings.ContainsAny(id, ".,") && shownAsSum.MatchString(id) {
		id = strings.NewReplacer(",", "", ".", "").Replace(zeroDecimals.ReplaceAllString(id, ""))
	}
	return id, nil
}

// textMarks are put before a number to keep a spreadsheet from changing it.
const textMarks = "'`’"

// Place names the sheet and the row, for a message about all of it.
func (r Row) Place() phrase.Message { return r.part.place(r.Number) }

// At puts the row and the column before a refusal. It returns nil for nil.
func (r Row) At(key Key, err error) error {
	if err == nil {
		return nil
	}
	return fault.At(phrase.Say("{0}, column “{1}”", r.Place(), r.part.title(key)), err)
}

// CheckWidth refuses a CSV row with values beyond the header: a separator inside
// a value has then moved the cells after it.
func (r Row) CheckWidth() error {
	if r.part.width > 0 && r.Len() > r.part.width {
		return r.shifted()
	}
	return nil
}

func (r Row) shifted() error {
	return fault.Invalid("shifted_row", "There are more cells than the header has. A value with a comma in it needs quotation marks around it.").At(r.Place())
}

var errBlank = fault.Invalid("blank_cell", "The cell is empty.")

// plain returns a number or a date with ASCII digits, signs and spaces.
func plain(text string) string {
	text = strings.Trim(text, textMarks)
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '๐' && r <= '๙':
			return r - '๐' + '0'
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r == '−' || r == '–' || r == '—':
			return '-'
		case r == '’':
			return '\''
		case r == '￥':
			return '¥'
		}
		return r
	}, text)
}
