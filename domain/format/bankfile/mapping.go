package bankfile

import (
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/phrase"
)

// Field is what a column of a statement means.
type Field string

func (f Field) key() table.Key { return table.Key(f) }

// The fields. A table needs Day, and either Amount or one of In and Out.
const (
	Day        Field = "day"
	Time       Field = "time"
	Amount     Field = "amount"
	Direction  Field = "direction"
	In         Field = "in"
	Out        Field = "out"
	Balance    Field = "balance"
	Serial     Field = "serial"
	Name       Field = "name"
	Account    Field = "account"
	SubAccount Field = "sub_account"
	Memo       Field = "memo"
	Reference  Field = "reference"
	Reversal   Field = "reversal"
	Currency   Field = "currency"
)

// Fields lists what a clerk may choose for a column, in the order of the form.
func Fields() []Field {
	return []Field{Day, Time, Amount, Direction, In, Out, Balance, Serial, Name, Account, SubAccount, Memo, Reference, Reversal, Currency}
}

var fieldLabels = map[Field]phrase.Text{
	Day:        "Booking date",
	Time:       "Time of day",
	Amount:     "Amount, in or out",
	Direction:  "Debit or credit mark",
	In:         "Money in",
	Out:        "Money out",
	Balance:    "Running balance",
	Serial:     "Bank serial",
	Name:       "Other party’s name",
	Account:    "Other party’s account",
	SubAccount: "Bank sub-account",
	Memo:       "Memo",
	Reference:  "Payer’s reference",
	Reversal:   "Reversal mark",
	Currency:   "Currency",
}

// Label names the field for people.
func (f Field) Label() phrase.Text {
	if label, ok := fieldLabels[f]; ok {
		return label
	}
	return "Not used"
}

// Mapping is a clerk's account of a table's columns. It is stored as JSON and
// offered with every later file: one that lacks its header is read as if there
// were no mapping.
type Mapping struct {
	// Header is the cells of the header row, by which it is found again. It is
	// empty for a table with no header.
	Header []string `json:"header"`
	// Columns gives each column's meaning from the left, "" for one that is not
	// used. Only Memo may occur twice.
	Columns []Field `json:"columns"`
}

// UnknownColumnsError is the refusal of a table whose columns cannot be told.
// It holds what a mapping form shows, and wraps a fault with the code
// "unknown_columns".
type UnknownColumnsError struct {
	// Candidates are the rows that may be the header, the likeliest first.
	Candidates []Candidate
	refusal    *fault.Error
}

// Candidate is a possible header with the rows under it.
type Candidate struct {
	Row     int        // 0 for a table with no header
	Mapping Mapping    // its cells, and the columns that were recognised
	Samples [][]string // up to five rows, each as long as Mapping.Columns
}

func (e *UnknownColumnsError) Error() string { return e.refusal.Error() }

func (e *UnknownColumnsError) Unwrap() error { return e.refusal }

// CodeUnknownColumns is the code of an UnknownColumnsError.
const CodeUnknownColumns = "unknown_columns"
