package bankfile

import (
	"slices"

	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/statement"
)

// unmerged is a sheet with each merged value only in its first cell, so that no
// amount, title or total is there twice. Lines get the rest back once the columns are known.
type unmerged struct {
	sheet.Sheet
	whole []sheet.Row // each of Rows with its copies; nil if none has any
}

func hasCopy(row sheet.Row) bool {
	for position := range row.Len() {
		if row.Cell(position).Merged {
			return true
		}
	}
	return false
}

func unmerge(s sheet.Sheet) unmerged {
	u := unmerged{Sheet: s}
	if !slices.ContainsFunc(s.Rows, hasCopy) {
		return u
	}
	u.Rows = nil
	for _, row := range s.Rows {
		if own := row.Without(func(position int) bool { return row.Cell(position).Merged }); own.Len() > 0 {
			u.Rows, u.whole = append(u.Rows, own), append(u.whole, row)
		}
	}
	return u
}

// fromAbove reports whether a cell is a copy of the one over it, and not of the one to its left.
func fromAbove(row sheet.Row, position int) bool {
	cell := row.Cell(position)
	return cell.Merged && cell.Text != row.Cell(position-1).Text
}

// withDates returns the sheet with a merged date in each of its rows.
func (u unmerged) withDates() sheet.Sheet {
	s := u.Sheet
	s.Rows = slices.Clone(s.Rows)
	for at, row := range u.whole {
		s.Rows[at] = row.Without(func(position int) bool {
			return row.Cell(position).Merged && (!fromAbove(row, position) || !table.IsDate(row.Cell(position)))
		})
	}
	return s
}

// read reads the sheet under a header. A balance that is merged over several lines stands
// after the latest of them, which is the last or, in a file that runs backwards, the first.
func (u unmerged) read(book *sheet.Book, header table.Header, options table.Options) ([]statement.Statement, error) {
	if u.whole == nil {
		return readSheet(book, u.Sheet, header, options)
	}
	statements, err := readSheet(book, u.filled(header, true), header, options)
	if err != nil || !slices.ContainsFunc(statements, func(s statement.Statement) bool { return trend(s.Lines) < 0 || leastBreaks(s) > 0 }) {
		return statements, err
	}
	return readSheet(book, u.filled(header, false), header, options)
}

// filled gives each row with an amount of its own what is merged down into it, other than amounts.
func (u unmerged) filled(header table.Header, balanceLast bool) sheet.Sheet {
	amounts := slices.Concat(header.Columns[Amount.key()], header.Columns[In.key()], header.Columns[Out.key()])
	isLine := func(at int) bool {
		return at < len(u.Rows) && slices.ContainsFunc(amounts, func(position int) bool { return hasMoney(u.Rows[at].Cell(position)) }) &&
			!isSum(u.Rows[at])
	}
	s := u.Sheet
	s.Rows = slices.Clone(s.Rows)
	for at := header.At + header.Height; at < len(s.Rows); at++ {
		if !isLine(at) {
			continue
		}
		row := u.whole[at]
		s.Rows[at] = row.Without(func(position int) bool {
			copied := row.Cell(position).Merged
			if slices.Contains(header.Columns[Balance.key()], position) {
				if !balanceLast {
					return copied
				}
				if isLine(at+1) && fromAbove(u.whole[at+1], position) {
					return true
				}
			}
			return copied && (!fromAbove(row, position) || slices.Contains(amounts, position))
		})
	}
	return s
}

// isSum goes by the first words of a row.
func isSum(row sheet.Row) bool {
	for _, text := range row.Texts() {
		if !table.IsBlank(text) && !table.IsAmount(text) {
			return table.IsTotal(text) || wordOf(text) == wordSubtotal || labelOf(text) != ""
		}
	}
	return false
}
