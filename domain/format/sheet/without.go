package sheet

import "strings"

// Without returns the row with some of its cells emptied.
func (r Row) Without(drop func(column int) bool) Row {
	var (
		text  strings.Builder
		ends  []uint32
		start uint32
		count int
	)
	for column, end := range r.ends {
		offset := end &^ numericBit
		var flags uint32
		if offset > start && !drop(column) {
			text.WriteString(r.text[start:offset])
			flags, count = end-offset, column+1
		}
		ends, start = append(ends, uint32(text.Len())|flags), offset //nolint:gosec // no longer than it was
	}
	var spans []span
	for _, s := range r.spans {
		for range int(s.right-s.left) + 1 {
			if s.right = s.left; !drop(int(s.left)) {
				spans = append(spans, s)
			}
			s.left++
		}
	}
	r.text, r.ends, r.spans = text.String(), ends[:count], spans
	return r
}
