package web

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/format/bankfile"
	"bursar/domain/money"
	"bursar/domain/statement"
)

type statementReadCommand struct {
	File string `arg:"" help:"CSV, TSV, XLSX, XLS, camt.053 or MT940, or a ZIP of them."`
	readingFlags
}

func (c statementReadCommand) Run(a *app) error {
	data, err := readFile(c.File, bankfile.MaxBytes)
	if err != nil {
		return err
	}
	file, err := bankfile.Statements(data, c.options())
	if err != nil {
		return unreadable(c.File, err)
	}
	if !a.json {
		return a.report(nil, strings.Join(db.Map(file.Parts(), describeStatements), ""))
	}
	result := struct {
		Format     string          `json:"format"`
		Statements []statementJSON `json:"statements"`
	}{Format: file.Format}
	for _, part := range file.Parts() {
		for _, s := range part.Statements {
			one := newStatementJSON(s)
			one.Member, one.Encoding = part.Name, orNull(string(part.Encoding))
			result.Statements = append(result.Statements, one)
		}
	}
	return a.report(result, "")
}

type statementJSON struct {
	Member   string        `json:"member,omitempty"`
	Encoding textOrNull    `json:"encoding"`
	Account  textOrNull    `json:"account"`
	Currency textOrNull    `json:"currency"`
	Opening  *money.Amount `json:"opening"`
	Closing  *money.Amount `json:"closing"`
	From     textOrNull    `json:"from"`
	To       textOrNull    `json:"to"`
	Lines    []lineJSON    `json:"lines"`
	Warnings []string      `json:"warnings"`
}

type lineJSON struct {
	BookedOn   calendar.Day  `json:"booked_on"`
	Time       textOrNull    `json:"time"`
	Amount     money.Amount  `json:"amount"`
	Balance    *money.Amount `json:"balance"`
	Serial     textOrNull    `json:"serial"`
	Name       textOrNull    `json:"name"`
	Account    textOrNull    `json:"account"`
	SubAccount textOrNull    `json:"sub_account"`
	Memo       textOrNull    `json:"memo"`
	Reference  textOrNull    `json:"reference"`
	Reversal   bool          `json:"reversal"`
}

// textOrNull is null where the file does not say.
type textOrNull *string

func orNull(text string) textOrNull {
	if text == "" {
		return nil
	}
	return &text
}

func newStatementJSON(s statement.Statement) statementJSON {
	result := statementJSON{
		Account: orNull(s.Account), Currency: orNull(s.Currency), Opening: s.Opening, Closing: s.Closing,
		From: orNull(s.From.String()), To: orNull(s.To.String()), Lines: make([]lineJSON, len(s.Lines)), Warnings: []string{},
	}
	for at, line := range s.Lines {
		result.Lines[at] = lineJSON{
			BookedOn: line.BookedOn, Time: orNull(line.Time.String()), Amount: line.Amount, Balance: line.Balance,
			Serial: orNull(line.Serial), Name: orNull(line.Name), Account: orNull(line.Account), SubAccount: orNull(line.SubAccount),
			Memo: orNull(line.Memo), Reference: orNull(line.Reference), Reversal: line.Reversal,
		}
	}
	for _, warning := range s.Warnings {
		result.Warnings = append(result.Warnings, warning.Message.String())
	}
	return result
}

func describeStatements(file bankfile.File) string {
	balance := func(amount *money.Amount) string {
		if amount == nil {
			return "not stated"
		}
		return amount.Grouped()
	}
	var text strings.Builder
	if file.Name != "" {
		fmt.Fprintf(&text, "%s:\n", file.Name)
	}
	for _, s := range file.Statements {
		fmt.Fprintf(&text, "%s statement, account %s, currency %s\n", file.Format, cmp.Or(s.Account, "not stated"), cmp.Or(s.Currency, "not stated"))
		if file.Encoding != "" {
			fmt.Fprintf(&text, "Text read as %s\n", file.Encoding)
		}
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
		for _, line := range s.Lines {
			fmt.Fprintf(columns, "%s\t%s\t  %s\n", line.BookedOn, line.Amount.Grouped(), statement.JoinMemo(line.Serial, line.Name, line.Memo))
		}
		_ = columns.Flush() // a strings.Builder cannot fail
		in, out := s.Totals()
		fmt.Fprintf(&text, "Lines %d, opening %s, in %s, out %s, closing %s\n", len(s.Lines), balance(s.Opening), in.Grouped(), out.Grouped(), balance(s.Closing))
		for _, warning := range s.Warnings {
			fmt.Fprintf(&text, "Warning: %s\n", warning.Message)
		}
		text.WriteString("\n")
	}
	return text.String()
}
