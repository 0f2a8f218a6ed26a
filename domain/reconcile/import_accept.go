package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/charset"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// AcceptedFile is the part of a file that is to be stored.
type AcceptedFile struct {
	Member string // its name, if it is in a ZIP
	Source statement.Source
	// Statements are oldest first, and Lines are all of theirs in that order.
	Statements []statement.Statement
	Lines      []statement.Line
	Report     ImportReport
}

const maxWarnings = 20

// acceptFile refuses a file of another account or currency, or whose balances do not
// add up. It leaves out the statements of the institution's other bank accounts.
func acceptFile(file bankfile.File, bank ledger.BankAccount, all []ledger.BankAccount, currency string) (AcceptedFile, error) {
	accepted := AcceptedFile{Member: file.Name, Source: statement.SourceOf(file.Format), Report: ImportReport{Format: file.Format}}
	if file.Encoding != "" {
		accepted.Report.Encodings = []charset.Encoding{file.Encoding}
	}
	for _, s := range file.Statements {
		if s.Account != "" && !isOf(s, bank) {
			if !isOfAny(s, all) {
				return AcceptedFile{}, otherAccount(s, bank)
			}
			accepted.Report.warnOfAccount(s.Account)
			continue
		}
		if s.Currency != "" && s.Currency != currency {
			return AcceptedFile{}, fault.Invalid("other_currency", "This statement is in {0}, and the books are in {1}. Money is never converted.", s.Currency, currency)
		}
		if err := s.CheckBalanced(); err != nil {
			return AcceptedFile{}, err
		}
		for _, warning := range s.Warnings {
			accepted.Report.warn(warning.Message)
		}
		accepted.Report.Unsigned = accepted.Report.Unsigned || s.Unsigned == statement.AllUnsigned && len(s.Lines) > 0
		accepted.Statements = append(accepted.Statements, s)
	}
	if len(accepted.Statements) == 0 {
		return AcceptedFile{}, otherAccount(file.Statements[0], bank)
	}
	accepted.dropRepeats()
	accepted.join()
	return accepted, nil
}

// Batch returns the lines with the days since the opening date that their statements span.
func (a *AcceptedFile) Batch(today, openingDate calendar.Day) statement.Batch {
	batch := statement.Batch{Source: a.Source, Lines: a.Lines}
	for _, s := range a.Statements {
		if extent, placed := s.Extent(today); placed {
			extent.From = max(extent.From, openingDate)
			batch.Extents = append(batch.Extents, extent)
		}
	}
	return batch
}

// CheckAgainst refuses a file whose first amount, which has no sign, was read as money
// in although it leaves a gap that is just what money out would close.
func (a *AcceptedFile) CheckAgainst(gaps []statement.Gap) error {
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

// MaxDaysAhead allows for a bank that books a holiday's movements on its next working day.
const MaxDaysAhead = 10

// CheckDates refuses a line that is dated after any day that the bank can have booked it for.
func CheckDates(lines []statement.Line, today calendar.Day) error {
	at := slices.IndexFunc(lines, func(line statement.Line) bool { return line.BookedOn > today+MaxDaysAhead })
	if at < 0 {
		return nil
	}
	if line := lines[at]; line.Row != 0 {
		return fault.Invalid("future_date", "Row {0} is dated {1}, which is in the future. Check the file, and whether its day or its month comes first.", line.Row, line.BookedOn)
	}
	return fault.Invalid("future_date", "Farm sent a line dated {0}, which is in the future, so nothing was taken from the pull.", lines[at].BookedOn)
}

// CheckDirection refuses amounts with no sign, mark or balance, unless a person has said that all are money in.
func (r ImportReport) CheckDirection(allMoneyIn bool) error {
	if r.Unsigned && !allMoneyIn {
		return fault.Invalid("unsigned_amounts", "The amounts have no sign, mark or balance, so a payment out would be credited as a deposit.")
	}
	return nil
}

func isOf(s statement.Statement, bank ledger.BankAccount) bool {
	return statement.AccountsAgree(statement.PlainAccount(s.Account), statement.PlainAccount(bank.Number))
}

func isOfAny(s statement.Statement, banks []ledger.BankAccount) bool {
	return slices.ContainsFunc(banks, func(bank ledger.BankAccount) bool { return isOf(s, bank) })
}

func (r *ImportReport) warnOfAccount(number string) {
	r.warn(phrase.Say("The file also has a statement of bank account {0}. Import it there too.", number))
}

func otherAccount(s statement.Statement, bank ledger.BankAccount) error {
	return fault.Invalid("other_bank_account", "This is a statement of account {0}, not of {1}.", s.Account, bank.Number)
}

// dropRepeats leaves out a statement that the file has twice. One that changes
// the balance cannot follow itself, so its lines are not further movements.
func (a *AcceptedFile) dropRepeats() {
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

func (a *AcceptedFile) join() {
	start := func(s statement.Statement) calendar.Day {
		if len(s.Lines) > 0 {
			return s.Lines[0].BookedOn
		}
		return cmp.Or(s.From, s.To, s.ClosedOn)
	}
	slices.SortStableFunc(a.Statements, func(x, y statement.Statement) int { return cmp.Compare(start(x), start(y)) })
	report := &a.Report
	report.From = cmp.Or(a.Statements[0].From, start(a.Statements[0]))
	report.Opening, report.Closing = a.Statements[0].Opening, a.Statements[len(a.Statements)-1].Closing
	for at, s := range a.Statements {
		for i := range s.Lines {
			makeStorable(&s.Lines[i])
			report.To = max(report.To, s.Lines[i].BookedOn)
		}
		if at == 0 {
			a.Lines = slices.Clip(s.Lines)
		} else {
			a.Lines = append(a.Lines, s.Lines...)
		}
		in, out := s.Totals()
		report.In, report.Out, report.To = report.In+in, report.Out+out, max(report.To, cmp.Or(s.To, s.ClosedOn))
	}
	report.Lines = len(a.Lines)
}

// makeStorable makes a line's texts fit a transaction. The kept file has them whole.
func makeStorable(line *statement.Line) {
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
