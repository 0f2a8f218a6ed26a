package payout

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/export"
)

// Field is what a column of a batch file holds.
type Field string

// The fields.
const (
	FieldLine        Field = "line"
	FieldReference   Field = "reference"
	FieldToAccount   Field = "to_account"
	FieldToName      Field = "to_name"
	FieldToBank      Field = "to_bank"
	FieldAmount      Field = "amount"
	FieldMemo        Field = "memo" // the reference, and then the payout's memo
	FieldFromAccount Field = "from_account"
	FieldDay         Field = "day"
	FieldFile        Field = "file"
	FieldText        Field = "text" // the same words in every line
)

// Fields lists every field.
var Fields = []Field{
	FieldText, FieldLine, FieldReference, FieldToAccount, FieldToName, FieldToBank, FieldAmount, FieldMemo,
	FieldFromAccount, FieldDay, FieldFile,
}

// Column is one column of a batch file.
type Column struct {
	Field   Field  `json:"field"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text,omitempty"`
}

// Layout is the file that a bank's portal takes, and the words of the one that it gives back.
type Layout struct {
	Format  export.Format `json:"format"`
	GB18030 bool          `json:"gb18030,omitempty"` // a CSV's encoding, in place of UTF-8
	// Columns have no row of headings if none has a heading.
	Columns  []Column `json:"columns"`
	MaxLines int      `json:"max_lines"`

	// These add to the headings and the words that are understood anyway.
	StatusHeading  string   `json:"status_heading,omitempty"`
	PaidStatuses   []string `json:"paid_statuses,omitempty"`
	FailedStatuses []string `json:"failed_statuses,omitempty"`
}

// Limits of a layout.
const (
	MaxFileLines   = 2000
	MaxFileColumns = 40
)

// DefaultLayout is what a file channel has unless it says otherwise.
func DefaultLayout() Layout {
	return Layout{Format: export.XLSX, MaxLines: 500, Columns: []Column{
		{Field: FieldLine, Heading: "序号"}, {Field: FieldToAccount, Heading: "收款账号"}, {Field: FieldToName, Heading: "收款户名"},
		{Field: FieldToBank, Heading: "收款银行"}, {Field: FieldAmount, Heading: "金额"}, {Field: FieldMemo, Heading: "用途"},
		{Field: FieldReference, Heading: "业务参考号"},
	}}
}

// FileLayout returns the layout of a file channel.
func (s Settings) FileLayout() Layout {
	if s.Layout == nil {
		return DefaultLayout()
	}
	return *s.Layout
}

// Headings returns those of the columns that hold the field.
func (l Layout) Headings(field Field) (headings []string) {
	for _, column := range l.Columns {
		if column.Field == field {
			headings = append(headings, column.Heading)
		}
	}
	return headings
}

// Check refuses a layout from which no bank could pay.
func (l Layout) Check() error {
	switch {
	case len(l.Columns) > MaxFileColumns:
		return fault.Invalid("invalid_layout", "A batch file has at most {0} columns.", MaxFileColumns).On("columns")
	case len(l.Headings(FieldToAccount)) == 0 || len(l.Headings(FieldAmount)) == 0:
		return fault.Invalid("invalid_layout", "A batch file needs the columns to_account and amount.").On("columns")
	case slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Text != "" && c.Field != FieldText }):
		return fault.Invalid("invalid_layout", "A column has either a field or a text, not both.").On("columns")
	case l.GB18030 && l.Format != export.CSV:
		return fault.Invalid("invalid_layout", "Only a CSV file has a choice of encoding.").On("encoding")
	}
	return nil
}
