package prisoner

import (
	"slices"

	"bursar/domain/money"
)

// PaperTotals is the other ways in which a signed paper may count and add up the same file:
// by rows or by people, and by gross or by net pay. Its JSON is stored.
type PaperTotals struct {
	Counts []int          `json:"counts,omitempty"`
	Totals []money.Amount `json:"totals,omitempty"`
}

func paperOf(lines []BatchLine, rows []int, grossTotal money.Amount) PaperTotals {
	var total, reserved money.Amount
	orderers := map[string]bool{}
	for _, line := range lines {
		total, reserved = total+line.Amount, reserved+line.Reserve
		if len(line.Items) > 0 {
			orderers[line.Number] = true
		}
	}
	return PaperTotals{Counts: otherFigures(append(rows, len(orderers)), len(lines)), Totals: otherFigures([]money.Amount{total - reserved, grossTotal}, total)}
}

func otherFigures[T int | money.Amount](figures []T, own T) []T {
	return slices.Compact(slices.DeleteFunc(figures, func(figure T) bool { return figure == 0 || figure == own }))
}

// fits reports whether the control figures are those of the file, counted in any of its ways.
func (p PaperTotals) fits(control, file LineSum) bool {
	return (control.Count == file.Count || slices.Contains(p.Counts, control.Count)) &&
		(control.Total == file.Total || slices.Contains(p.Totals, control.Total))
}
