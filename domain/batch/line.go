package batch

import (
	"cmp"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/spending"
	"bursar/domain/table"
)

// Line is one row of a batch's file.
type Line struct {
	Row      int // as a spreadsheet shows it
	Number   string
	Name     string
	Amount   money.Amount
	Category spending.Category
	Memo     string
	// Unreadable means that Problem is with the row's own cells, and so stays.
	// Typed then has the amount and TypedCategory the category, if they are at fault.
	Unreadable           bool
	Typed, TypedCategory string

	// Account is the prisoner's, or zero.
	Account ledger.AccountID
	// Problem is why the line cannot be posted.
	Problem phrase.Message
	LeftOut bool
}

// Good reports whether the line would be posted.
func (l Line) Good() bool { return !l.LeftOut && l.Problem.IsZero() }

// Count tallies the lines.
func Count(lines []Line) (tally Tally) {
	for _, line := range lines {
		sum := &tally.Bad
		if line.LeftOut {
			sum = &tally.LeftOut
		} else if line.Good() {
			sum = &tally.Good
		}
		sum.Count, sum.Total = sum.Count+1, sum.Total+line.Amount
	}
	return tally
}

// DigestOf stands for exactly what the good lines would post, and how they are shown.
func (b Batch) DigestOf(lines []Line) []byte {
	content := seal.Of("batch lines/1").ID(b.ID).Text(string(b.Kind)).Text(b.Title).Text(string(b.Against)).Int(int64(b.ReservePercent))
	for _, line := range lines {
		if line.Good() {
			content = content.Int(int64(line.Row)).Int(int64(line.Account)).Text(line.Number).Text(line.Name).
				Int(int64(line.Amount)).Text(string(line.Category)).Text(line.Memo)
		}
	}
	return content.Hash()
}

// Fingerprint knows a list again in another format, order or wording.
func Fingerprint(lines []Line) []byte {
	content := seal.Of("batch file/1")
	for _, line := range slices.SortedFunc(slices.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Amount, b.Amount))
	}) {
		content = content.Text(line.Number).Int(int64(line.Amount))
	}
	return content.Hash()
}

// Identify finds each line's account among the prisoners, by number, and sets the
// problems that need no look at money. A line that is left out keeps its problem.
//
// Every row of a repeated prisoner is bad, since nobody can tell which is meant.
// Charges may name a prisoner once for each category.
func Identify(lines []Line, prisoners map[string]ledger.Account) {
	type subject struct {
		number   string
		category spending.Category
	}
	rows := make(map[subject][]int, len(lines))
	for _, line := range lines {
		if key := (subject{line.Number, line.Category}); !line.LeftOut {
			rows[key] = append(rows[key], line.Row)
		}
	}
	for i, line := range lines {
		if line.LeftOut || line.Unreadable {
			continue
		}
		account, known := prisoners[line.Number]
		var problem phrase.Message
		switch same := rows[subject{line.Number, line.Category}]; {
		case !known:
			problem = phrase.Say("There is no account {0}.", line.Number)
		case line.Name != "" && line.Name != account.Name && table.Fold(line.Name) != table.Fold(account.Name):
			problem = phrase.Say("Number {0} belongs to {1}, not to {2}.", line.Number, account.Name, line.Name)
		case account.Status == ledger.Closed:
			problem = phrase.Say("{0} has left, and the account is closed.", account.Title())
		case len(same) > 1:
			other := same[0]
			if other == line.Row {
				other = same[1]
			}
			problem = phrase.Say("The same prisoner is also in row {0}.", other)
		}
		// Where the file has no name, the reviewer still sees whose number it is.
		lines[i].Account, lines[i].Name, lines[i].Problem = account.ID, cmp.Or(line.Name, account.Name), problem
	}
}

// PaysPrisoner reports whether the line's money goes to the prisoner.
func (b Batch) PaysPrisoner(line Line) bool { return b.Kind != Charges && line.Amount > 0 }

// Reserve is the part of a line that is held until release. The odd fen stays free.
func (b Batch) Reserve(line Line) money.Amount { return line.Amount.Percent(b.ReservePercent) }

// Transfer returns the order that posts the line against the house account. It
// lacks its ID, and a charge its limit.
func (b Batch) Transfer(line Line, house ledger.AccountID) ledger.Transfer {
	order := ledger.Transfer{
		From: house, To: line.Account, Amount: line.Amount.Abs(),
		Details: ledger.Details{Memo: cmp.Or(line.Memo, b.Title), Category: string(line.Category), Batch: b.ID},
	}
	if !b.PaysPrisoner(line) {
		order.From, order.To = line.Account, house
	}
	switch b.Kind {
	case Wages:
		order.Kind, order.Into = ledger.KindWage, ledger.Into{Labour: line.Amount, Reserve: b.Reserve(line)}
	case Allowances:
		order.Kind = ledger.KindAllowance
	case Charges:
		if order.Kind = ledger.KindPurchase; line.Category.IsService() {
			order.Kind = ledger.KindCharge
		}
	case Adjustments:
		order.Kind, order.Source.Compelled = ledger.KindAdjustment, true
	}
	return order
}
