package sheet

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
)

// MaxMerges is how many merged ranges a file may have, each counted once for
// every row in it.
const MaxMerges = 2_000_000

var errTooManyMerges = fault.TooLarge("too_many_merges", "The workbook has too many merged cells. Save it as CSV, or export a shorter period.")

// area is a merged range, with its last row and column. Rows count from 1 and
// columns from 0.
type area struct{ top, bottom, left, right int }

// span is the part of a merged range that lies in one row, less its first cell.
// It points to the value, so that a range costs the same however wide it is.
type span struct {
	left, right int32
	value       *Cell
}

func (b *builder) merge(a area) {
	switch {
	case a.bottom < a.top, a.right < a.left, a.top == a.bottom && a.left == a.right:
	case len(b.merges) == MaxMerges:
		b.fail(errTooManyMerges)
	default:
		b.merges = append(b.merges, a)
	}
}

// spread gives the value of each merged range to its other cells, as far as the
// sheet's cells reach. A row with nothing of its own stays left out, or a line
// that is two rows high would be read twice.
func (b *builder) spread() {
	if len(b.merges) == 0 {
		return
	}
	width := 0
	for _, row := range b.rows {
		width = max(width, len(row.ends))
	}
	for _, a := range b.merges {
		at, found := slices.BinarySearchFunc(b.rows, a.top, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
		if !found {
			continue
		}
		value := b.rows[at].own(a.left)
		value.Merged, a.right = true, min(a.right, width-1)
		for ; value.Text != "" && b.err == nil && at < len(b.rows) && b.rows[at].Number <= a.bottom; at++ {
			b.cover(&b.rows[at], a, &value)
		}
	}
}

func (b *builder) cover(row *Row, a area, value *Cell) {
	if b.count.merges++; b.count.merges > MaxMerges || len(row.spans) == MaxColumns {
		b.fail(errTooManyMerges)
	}
	if row.Number == a.top {
		a.left++
	}
	if a.left <= a.right {
		row.spans = append(row.spans, span{int32(a.left), int32(a.right), value})
		b.spend(len(value.Text)) // whoever reads the row may keep it
	}
}
