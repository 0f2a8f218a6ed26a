package bill

import (
	"fmt"
	"strconv"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/money"
)

// Line asks for an amount of one piece.
type Line struct {
	Piece  PieceID
	Amount money.Amount
}

// FormatLines writes lines for a URL, as "12:500.00,15:80.50".
func FormatLines(lines []Line) string {
	parts := make([]string, len(lines))
	for i, line := range lines {
		parts[i] = fmt.Sprint(line.Piece, ":", line.Amount)
	}
	return strings.Join(parts, ",")
}

// ParseLines reads what FormatLines writes.
func ParseLines(text string) ([]Line, error) {
	var lines []Line
	for part := range strings.SplitSeq(text, ",") {
		piece, take, _ := strings.Cut(part, ":")
		id, idErr := strconv.ParseInt(piece, 10, 64)
		amount, amountErr := money.Parse(take)
		if idErr != nil || amountErr != nil {
			return nil, errLineCount
		}
		lines = append(lines, Line{Piece: PieceID(id), Amount: amount})
	}
	return lines, checkLines(lines)
}

var errLineCount = fault.Invalid("invalid_lines", "Pick from 1 to {0} bills.", MaxLines).On("lines")

func checkLines(lines []Line) error {
	if len(lines) == 0 || len(lines) > MaxLines {
		return errLineCount
	}
	seen := map[PieceID]bool{}
	for _, line := range lines {
		if seen[line.Piece] {
			return fault.Invalid("invalid_lines", "The same piece is listed twice.").On("lines")
		}
		seen[line.Piece] = true
		if err := line.Amount.CheckPositive(); err != nil {
			return fault.On("lines", err)
		}
	}
	return nil
}
