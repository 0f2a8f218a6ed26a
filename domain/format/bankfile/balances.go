package bankfile

import (
	"cmp"
	"slices"

	"bursar/domain/money"
	"bursar/domain/statement"
)

// orderAndCheck puts a statement's lines oldest first and checks its balances.
func orderAndCheck(s *statement.Statement) {
	best, count := bestOrder(*s)
	if count > 0 {
		warnBreak(s, best)
	} else if slices.ContainsFunc(s.Lines, func(line statement.Line) bool { return line.Balance != nil }) {
		s.Opening, s.Closing = ends(*s, best)
	}
	slices.SortStableFunc(best, func(a, b int) int { return byDay(&s.Lines[a], &s.Lines[b]) })
	if !slices.IsSorted(best) {
		lines := make([]statement.Line, len(best))
		for to, from := range best {
			lines[to] = s.Lines[from]
		}
		s.Lines = lines
	}
}

func warnBreak(s *statement.Statement, o order) {
	if count, first := breaks(*s, o); first.line != nil {
		s.WarnUnbalanced("The balances do not add up in {0|place|places}. Row {1} has a balance of {2}, but the lines before it lead to {3}.",
			count, first.line.Row, *first.line.Balance, first.expected)
		return
	}
	_, reached := ends(*s, o)
	s.WarnUnbalanced("The balances do not add up. The closing balance is {0}, but the lines lead to {1}.", *s.Closing, *reached)
}

// ends returns the balances before and after the lines, as far as the first
// running balance or else the opening balance tells.
func ends(s statement.Statement, o order) (opening, closing *money.Amount) {
	var moved money.Amount
	for _, at := range o {
		if moved += s.Lines[at].Amount; s.Lines[at].Balance != nil && opening == nil {
			opening = new(*s.Lines[at].Balance - moved)
		}
	}
	if opening = cmp.Or(opening, s.Opening); opening == nil {
		return nil, nil
	}
	return opening, new(*opening + moved)
}

// warnGaps says where one statement of an account does not start from the
// balance at which the one before it ended.
func warnGaps(statements []statement.Statement) {
	closings := map[[2]string]*money.Amount{}
	for at := range statements {
		s := &statements[at]
		key := [2]string{s.Account, s.Currency}
		if before := closings[key]; before != nil && s.Opening != nil && *before != *s.Opening {
			s.Warn("This statement opens at {0}, but the one before it in the file closed at {1}.", *s.Opening, *before)
		}
		closings[key] = s.Closing
	}
}
