package sheet

import (
	"bytes"
	"strings"

	"bursar/domain/fault"
)

const separators = ",\t;|"

// readCSV is more lenient than encoding/csv, in the way that Excel is: banks pad
// outside the quotes, write ="0012" and end lines with a lone CR.
func readCSV(text []byte) (*Book, error) {
	in := csvReader{rest: text, separator: separatorOf(text)}
	b := builder{fileBytes: len(text)}
	b.book.Separator = in.separator
	for row := 1; len(in.rest) > 0 && b.err == nil; row++ {
		width := 0
		for last := false; !last; width++ {
			var field []byte
			field, _, last = in.field()
			b.put(width, Cell{Text: unwrapFormula(string(field))})
		}
		if in.unclosed {
			return nil, fault.Invalid("damaged_file", "Row {0} opens a quotation mark that is never closed.", row)
		}
		if row == 1 && bytes.HasPrefix(b.text, []byte("sep=")) || bytes.HasPrefix(b.text, []byte("```")) {
			b.text, b.ends = b.text[:0], b.ends[:0]
		}
		b.endRow(row, width)
	}
	b.endSheet("")
	return b.finish(CSV)
}

// unwrapFormula undoes ="0012", by which an export keeps Excel from dropping zeros.
func unwrapFormula(field string) string {
	if inner, found := strings.CutPrefix(strings.TrimSpace(field), `="`); found {
		return strings.TrimSuffix(inner, `"`)
	}
	return field
}

// separatorOf picks the separator that cuts the start of the file into the most
// cells with no other separator left in them.
func separatorOf(text []byte) byte {
	if hint, found := bytes.CutPrefix(text, []byte("sep=")); found && len(hint) > 0 && hint[0] != '\r' && hint[0] != '\n' {
		return hint[0]
	}
	best, bestScore := separators[0], 0
	for _, separator := range []byte(separators) {
		in := csvReader{rest: text[:min(len(text), 64<<10)], separator: separator}
		score := 0
		for len(in.rest) > 0 {
			cells, sound := 0, 0
			for last := false; !last; cells++ {
				var field []byte
				var quoted bool
				field, quoted, last = in.field()
				if field = bytes.TrimSpace(field); len(field) > 0 && (quoted || !bytes.ContainsAny(field, separators+`"`)) {
					sound++
				}
			}
			if cells > 1 {
				score += sound
			}
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

type csvReader struct {
	rest      []byte
	separator byte
	buffer    []byte
	unclosed  bool
}

// field returns the next field, which is valid until the next call.
func (r *csvReader) field() (field []byte, quoted, lastOfRow bool) {
	start := 0
	for start < len(r.rest) && r.rest[start] != r.separator && (r.rest[start] == ' ' || r.rest[start] == '\t') {
		start++
	}
	if bytes.HasPrefix(r.rest[start:], []byte(`="`)) {
		start++
	}
	if start == len(r.rest) || r.rest[start] != '"' {
		field, lastOfRow = r.bare()
		return field, false, lastOfRow
	}
	r.rest = r.rest[start+1:]
	r.inQuotes()
	tail, lastOfRow := r.bare()
	// A stray quotation mark would otherwise swallow the rows up to the next one.
	if len(bytes.TrimSpace(tail)) > 0 && bytes.ContainsAny(r.buffer, "\r\n") {
		r.unclosed = true
	}
	r.buffer = append(r.buffer, tail...)
	return r.buffer, true, lastOfRow
}

func (r *csvReader) inQuotes() {
	r.buffer = r.buffer[:0]
	for {
		inside, rest, closed := bytes.Cut(r.rest, []byte{'"'})
		r.rest = rest
		if !closed {
			r.unclosed = true
			return
		}
		r.buffer = append(r.buffer, inside...)
		if len(rest) == 0 || rest[0] != '"' {
			return
		}
		r.buffer, r.rest = append(r.buffer, '"'), rest[1:]
	}
}

func (r *csvReader) bare() (field []byte, lastOfRow bool) {
	for at, b := range r.rest {
		if b == r.separator || b == '\n' || b == '\r' {
			field, r.rest = r.rest[:at], r.rest[at+1:]
			if b == '\r' && len(r.rest) > 0 && r.rest[0] == '\n' {
				r.rest = r.rest[1:]
			}
			return field, b != r.separator
		}
	}
	field, r.rest = r.rest, nil
	return field, true
}
