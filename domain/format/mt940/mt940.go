// Package mt940 reads SWIFT MT940 statements, with or without their envelopes.
package mt940

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// MaxFieldBytes is the size of the longest field. The standard allows 390.
const MaxFieldBytes = 64 << 10

var (
	firstTag  = regexp.MustCompile(`(?m)(^|[\r\x01]|@@|\{4:)[ \t]*:(20|25):`)
	secondTag = regexp.MustCompile(`(?m)(^|\r|@@)[ \t]*:(60[FM]?|61|34F):`)
)

// Is reports whether UTF-8 text starts like an MT940 message.
func Is(text []byte) bool {
	start := text[:min(len(text), 16<<10)]
	return firstTag.Match(start) && secondTag.Match(start)
}

type reader struct {
	statements []statement.Statement
	lines      int
	open       bool   // the last statement awaits its closing balance
	previous   string // the last tag that was not 86
}

// Read returns each message as a statement, in the file's order.
func Read(text []byte) ([]statement.Statement, error) {
	if err := statement.CheckCounts(0, bytes.Count(text, []byte("\n:61:"))); err != nil {
		return nil, err
	}
	var r reader
	for f := range fields(text) {
		if err := r.field(f); err != nil {
			return nil, fault.At(phrase.Say("Line {0}", f.row), err)
		}
		if f.tag != "86" && f.tag != "NS" {
			r.previous = f.tag
		}
	}
	r.close()
	return slices.DeleteFunc(r.statements, func(s statement.Statement) bool {
		return len(s.Lines) == 0 && s.Opening == nil && s.Closing == nil
	}), nil
}

func (r *reader) field(f field) error {
	if len(f.text) > MaxFieldBytes {
		return fault.TooLarge("field_too_long", "A field is longer than {0} KB.", MaxFieldBytes>>10)
	}
	if r.startsStatement(f.tag) {
		r.close()
		var next statement.Statement
		if last := len(r.statements) - 1; last >= 0 && f.tag != "20" { // a further page of the same message
			next.Account = r.statements[last].Account
		}
		r.statements, r.open = append(r.statements, next), true
	}
	if len(r.statements) == 0 {
		return nil
	}
	s := &r.statements[len(r.statements)-1]
	first, _, _ := strings.Cut(f.text, "\n")
	switch f.tag {
	case "25", "25P":
		s.Account = strings.ReplaceAll(charset.Clean(first), " ", "")
	case "34F":
		return fault.Invalid("unknown_format", "This is an interim report (MT942), not a statement. Ask the bank for MT940.")
	case "60", "60F", "60M":
		s.LaterPage = f.tag == "60M"
		return readBalance(s, &s.Opening, &s.OpenedOn, first)
	case "62", "62F", "62M":
		r.open, s.MorePages = false, f.tag == "62M"
		return readBalance(s, &s.Closing, &s.ClosedOn, first)
	case "61":
		line, err := readLine(f.text)
		if err != nil {
			return err
		}
		line.Row = f.row
		s.Lines, r.lines = append(s.Lines, line), r.lines+1
	case "86", "NS":
		if last := len(s.Lines) - 1; r.previous == "61" && len(s.Lines[last].Memo) < MaxFieldBytes {
			describe(&s.Lines[last], f.text)
		}
	}
	return statement.CheckCounts(len(r.statements), r.lines)
}

func (r *reader) startsStatement(tag string) bool {
	switch tag {
	case "20":
		return true
	case "25", "25P", "61":
		return !r.open
	case "60", "60F", "60M":
		return !r.open || r.statements[len(r.statements)-1].Opening != nil
	}
	return false
}

func (r *reader) close() {
	if r.open {
		r.statements[len(r.statements)-1].WarnUnbalanced("The statement has no closing balance, so the file may be cut short.")
	}
	r.open = false
}

// field is a tag with its text, whose lines are joined by \n.
type field struct {
	tag, text string
	row       int
}

// tags are known by name, since a memo's line may start like one, as in ":12:30".
var tags = strings.Fields("20 21 25 25P 28 28C 13D 34F 60 60F 60M 61 62 62F 62M 64 65 86 90C 90D NS")

func fields(text []byte) iter.Seq[field] {
	if bytes.Contains(text, []byte("@@:")) { // the line end of old German exports
		text = bytes.ReplaceAll(text, []byte("@@"), []byte("\n"))
	}
	return func(yield func(field) bool) {
		var current field
		var body []byte
		flush := func() bool {
			done := current
			done.text, current, body = string(body), field{}, body[:0]
			return done.tag == "" || yield(done)
		}
		for row := 1; len(text) > 0; row++ {
			var line []byte
			line, text = cutLine(text)
			if _, inside, found := bytes.Cut(line, []byte("{4:")); found {
				if line = inside; !flush() {
					return
				}
			}
			bare := bytes.Trim(line, " \t\x01\x03\x1a")
			tag, rest := cutTag(bytes.TrimLeft(line, " \t\x01\x03"))
			switch {
			case tag != "" || string(bare) == "-" && current.tag != "86" || bytes.HasPrefix(bare, []byte("-}")):
				if !flush() {
					return
				}
				current, body = field{tag: tag, row: row}, append(body, rest...)
			case len(bare) > 0 && current.tag != "" && len(body) <= MaxFieldBytes:
				body = append(append(body, '\n'), line...)
			}
		}
		flush()
	}
}

func cutLine(text []byte) (line, rest []byte) {
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 {
		return text, nil
	}
	if bytes.HasPrefix(text[end:], []byte("\r\n")) {
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

func cutTag(line []byte) (tag string, rest []byte) {
	if after, found := bytes.CutPrefix(line, []byte(":")); found {
		if name, rest, found := bytes.Cut(after, []byte(":")); found {
			if at := slices.Index(tags, string(name)); at >= 0 {
				return tags[at], rest
			}
		}
	}
	return "", nil
}
