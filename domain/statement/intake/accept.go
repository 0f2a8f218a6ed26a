// Package intake has the rules for taking a bank's file or a Farm pull into the
// books, and what an import reports.
package intake

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/statement"
	"bursar/domain/statement/read"
)

// Accepted is the part of a file that is to be stored.
type Accepted struct {
	Source statement.Source
	// Statements are oldest first, and Lines are all of theirs in that order.
	Statements []statement.Statement
	Lines      []statement.Line
	Report     Report
}

const maxWarnings = 20

// Accept refuses a file of another account or currency, or whose balances do not
// add up. It leaves out the statements of the institution's other bank accounts.
func Accept(file read.File, bank ledger.BankAccount, all []ledger.BankAccount, currency string) (Accepted, error) {
	accepted := Accepted{Source: statement.SourceOf(file.Format), Report: Report{Format: file.Format}}
	for _, s := range file.Statements {
		if s.Account != "" && !isOf(s, bank) {
			if !slices.ContainsFunc(all, func(other ledger.BankAccount) bool { return isOf(s, other) }) {
				return Accepted{}, otherAccount(s, bank)
			}
			accepted.Report.warn(phrase.Say("The file also has a statement of bank account {0}. Import it there too.", s.Account))
			continue
		}
		if s.Currency != "" && s.Currency != currency {
			return Accepted{}, fault.Invalid("other_currency", "This statement is in {0}, and the books are in {1}. Money is never converted.", s.Currency, currency)
		}
		if err := s.CheckBalanced(); err != nil {
			return Accepted{}, err
		}
		for _, warning := range s.Warnings {
			accepted.Report.warn(warning.Message)
		}
		accepted.Report.Unsigned = accepted.Report.Unsigned || s.Unsigned == statement.AllUnsigned
		accepted.Statements = append(accepted.Statements, s)
	}
	if len(accepted.Statements) == 0 {
		return Accepted{}, otherAccount(file.Statements[0], bank)
	}
	accepted.dropRepeats()
	accepted.join()
	return accepted, nil
}

// CheckAgainst refuses a file whose first amount, which has no sign, was read as money
// in although it leaves a gap that is just what money out would close.
func (a *Accepted) CheckAgainst(gaps []statement.Gap) error {
	for _, s := range a.Statements {
		if s.Unsigned != statement.FirstUnsigned {
			continue
		}
		first := s.Lines[0]
		if slices.ContainsFunc(gaps, func(gap statement.Gap) bool {
			return gap.Before == cmp.Or(s.From, first.BookedOn) && first.Amount > 0 && gap.Missing == -2*first.Amount
		}) {
			return fault.Invalid("unknown_direction",
				"Row {0} has {1} with no sign, and our last balance suggests that it is money out. Export the statement with signs, marks or an opening balance.",
				first.Row, first.Amount)
		}
	}
	return nil
}

// WarnAhead says so if a line is dated after any day that the bank can have booked it for.
func (r *Report) WarnAhead(lines []statement.Line, today calendar.Day) {
	const longestHoliday = 10
	if at := slices.IndexFunc(lines, func(line statement.Line) bool { return line.BookedOn > today+longestHoliday }); at >= 0 {
		r.warn(phrase.Say("The file has a line dated {0}, which is in the future. Check how its dates are read.", lines[at].BookedOn))
	}
}

func isOf(s statement.Statement, bank ledger.BankAccount) bool {
	return statement.AccountsAgree(statement.PlainAccount(s.Account), statement.PlainAccount(bank.Number))
}

func otherAccount(s statement.Statement, bank ledger.BankAccount) error {
	return fault.Invalid("other_bank_account", "This is a statement of account {0}, not of {1}.", s.Account, bank.Number)
}

// dropRepeats leaves out a statement that the file has twice. One that changes
// the balance cannot follow itself, so its lines are not further movements.
func (a *Accepted) dropRepeats() {
	type summary struct {
		opening, closing int64
		first, last      calendar.Day
		lines            int
	}
	seen := map[summary][]statement.Line{}
	a.Statements = slices.DeleteFunc(a.Statements, func(s statement.Statement) bool {
		if s.Opening == nil || s.Closing == nil || len(s.Lines) == 0 || *s.Opening == *s.Closing && s.Lines[0].Serial == "" {
			return false
		}
		key := summary{int64(*s.Opening), int64(*s.Closing), s.Lines[0].BookedOn, s.Lines[len(s.Lines)-1].BookedOn, len(s.Lines)}
		repeated := slices.EqualFunc(seen[key], s.Lines, func(x, y statement.Line) bool {
			x.Row, x.Balance = y.Row, y.Balance
			return x == y
		})
		if seen[key] = s.Lines; repeated {
			a.Report.warn(phrase.Say("The file has the statement of {0} twice. It counts once.", key.last))
		}
		return repeated
	})
}

func (a *Accepted) join() {
	start := func(s statement.Statement) calendar.Day {
		if len(s.Lines) > 0 {
			return s.Lines[0].BookedOn
		}
		return cmp.Or(s.From, s.To)
	}
	slices.SortStableFunc(a.Statements, func(x, y statement.Statement) int { return cmp.Compare(start(x), start(y)) })
	report := &a.Report
	report.From = cmp.Or(a.Statements[0].From, start(a.Statements[0]))
	report.Opening, report.Closing = a.Statements[0].Opening, a.Statements[len(a.Statements)-1].Closing
	for at, s := range a.Statements {
		for i := range s.Lines {
			clean(&s.Lines[i])
			report.To = max(report.To, s.Lines[i].BookedOn)
		}
		if at == 0 {
			a.Lines = slices.Clip(s.Lines)
		} else {
			a.Lines = append(a.Lines, s.Lines...)
		}
		in, out := s.Totals()
		report.In, report.Out, report.To = report.In+in, report.Out+out, max(report.To, s.To)
	}
	report.Lines = len(a.Lines)
}

// clean makes a line's texts fit a transaction. The kept file has them whole.
func clean(line *statement.Line) {
	for _, text := range []*string{&line.Serial, &line.Name, &line.Account, &line.SubAccount, &line.Memo, &line.Summary, &line.Reference} {
		*text = Storable(*text, ledger.MaxTextLength)
	}
}

// Storable returns at most limit characters of a text, less what a database cannot hold.
func Storable(text string, limit int) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", "")
	if utf8.RuneCountInString(text) > limit {
		return string([]rune(text)[:limit])
	}
	return text
}

// Pulled turns a pull, which is newest first, into lines. A fingerprint that is
// repeated counts once.
func Pulled(pull []payout.Line, zone *time.Location) ([]statement.Line, error) {
	var lines []statement.Line
	seen := map[statement.Line]bool{}
	for _, pulled := range slices.Backward(pull) {
		if pulled.BookedAt.IsZero() {
			return nil, fault.Invalid("undated_line", "Farm sent a line with no date, so nothing was taken from the pull.")
		}
		line := statement.Line{BookedOn: calendar.Of(pulled.BookedAt, zone), Amount: pulled.Amount, Serial: pulled.Fingerprint}
		if seen[line] && line.Serial != "" {
			continue
		}
		seen[line] = true
		line.Time, line.Name, line.Account, line.Memo = timeOf(pulled.BookedAt, zone), pulled.Name, pulled.Account, pulled.Memo
		clean(&line)
		lines = append(lines, line)
	}
	slices.SortStableFunc(lines, func(x, y statement.Line) int { return cmp.Compare(x.BookedOn, y.BookedOn) })
	return lines, nil
}

// timeOf takes zeros for what the bank's screen did not show.
func timeOf(at time.Time, zone *time.Location) statement.TimeOfDay {
	if hour, minute, second := at.Clock(); hour+minute+second == 0 {
		return statement.TimeOfDay{}
	}
	hour, minute, second := at.In(zone).Clock()
	found := statement.TimeOfDay{SinceMidnight: time.Duration(hour*3600+minute*60+second) * time.Second, Precision: time.Second}
	if second == 0 {
		found.Precision = time.Minute
	}
	return found
}
