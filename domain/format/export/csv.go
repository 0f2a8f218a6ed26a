package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
)

var (
	formula = regexp.MustCompile(`^[\s\p{Z}]*[=+\-@＝＋－＠]`)
	// A spreadsheet would drop these numbers' leading zeros or last digits.
	fragileNumber = regexp.MustCompile(`^(0\d+|\d{12,}|\d+[eE]\d+)$`)
)

// WritePlainCSV writes the sheet for a program, such as a bank's portal: with no
// byte order mark, and numbers in text cells exactly as they are. Text that
// looks like a formula still gets an apostrophe, as someone may open the file.
func (s Sheet) WritePlainCSV(w io.Writer) error { return s.writeRecords(w, defuse) }

func (s Sheet) writeCSV(w io.Writer) error {
	// Without the mark, Excel reads Chinese in the machine's own code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return fmt.Errorf("write CSV: %w", err)
	}
	return s.writeRecords(w, func(text string) string {
		if fragileNumber.MatchString(text) {
			return text + "\t"
		}
		return defuse(text)
	})
}

func defuse(text string) string {
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

func (s Sheet) writeRecords(w io.Writer, protect func(string) string) error {
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range s.all() {
		record := make([]string, len(row))
		for i, cell := range row {
			record[i] = cell.text
			if cell.kind == kindText {
				record[i] = protect(cell.text)
			}
		}
		if err := out.Write(record); err != nil {
			return fmt.Errorf("write CSV: %w", err)
		}
	}
	out.Flush()
	return out.Error()
}
