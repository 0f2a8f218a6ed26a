// Package bankfile turns a bank's file into statements. It tells the format from
// the content, and touches no database, network or clock.
package bankfile

import (
	"errors"

	"bursar/domain/fault"
	"bursar/domain/format/camt"
	"bursar/domain/format/charset"
	"bursar/domain/format/mt940"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/statement"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = sheet.MaxBytes

// Options answer what a file leaves open. They are stored as JSON.
type Options struct {
	table.Options
	Mapping *Mapping `json:"mapping,omitempty"`
	// AllMoneyIn is a person's confirmation that amounts with no sign, mark or balance are all
	// money in. An import needs it, and it holds for one file only.
	AllMoneyIn bool `json:"all_money_in,omitempty"`

	askColumns bool // even where balances prove them
}

// File is what a bank's file holds.
type File struct {
	Format     string           // "CSV", "XLSX", "camt.053", …
	Encoding   charset.Encoding // of a text file
	Statements []statement.Statement
	// Members are the files of a ZIP, oldest first. It has no Statements of its own.
	Members []File
	Name    string // of a member
}

// Parts returns the members of a ZIP, or else the file itself.
func (f File) Parts() []File {
	if f.Members != nil {
		return f.Members
	}
	return []File{f}
}

// Statements reads a file whole, or refuses it with a fault that names the
// place. Three refusals can be answered through Options: the codes
// "ambiguous_date" and "ambiguous_amount", and an *UnknownColumnsError.
// Balances that do not add up are a warning; see Statement.CheckBalanced.
func Statements(data []byte, options Options) (File, error) {
	if options.Mapping != nil {
		if err := options.Mapping.Check(); err != nil {
			return File{}, err
		}
	}
	members, err := openArchive(data)
	if err != nil {
		return File{}, err
	}
	if members != nil {
		return readArchive(members, options)
	}
	return readOne(data, options)
}

// Candidates returns the rows that may be the header of a table whose headings are
// not known, whether or not its balances prove its columns.
func Candidates(data []byte, options table.Options) []Candidate {
	_, err := Statements(data, Options{Options: options, askColumns: true})
	if unknown, ok := errors.AsType[*UnknownColumnsError](err); ok {
		return unknown.Candidates
	}
	return nil
}

func readOne(data []byte, options Options) (File, error) {
	file, err := parse(data, options)
	if err != nil {
		return File{}, err
	}
	lines := 0
	for at := range file.Statements {
		lines += len(file.Statements[at].Lines)
		if err := statement.CheckCounts(at+1, lines); err != nil {
			return File{}, err
		}
		orderAndCheck(&file.Statements[at])
	}
	if len(file.Statements) == 0 {
		return File{}, errNotAStatement
	}
	warnGaps(file.Statements)
	return file, nil
}

func parse(data []byte, options Options) (file File, err error) {
	if len(data) <= MaxBytes && !sheet.IsBinary(data) {
		var text []byte
		if text, options.Encoding, err = charset.Decode(data, options.Encoding); err != nil {
			return file, err
		}
		switch file.Encoding = options.Encoding; {
		case camt.Is(text):
			file.Format = "camt.053"
			file.Statements, err = camt.Read(text)
			return file, err
		case mt940.Is(text):
			file.Format = "MT940"
			file.Statements, err = mt940.Read(text)
			return file, err
		}
	}
	book, err := sheet.Open(data, options.Encoding)
	if err != nil {
		return file, err
	}
	file.Format = string(book.Format)
	file.Statements, err = readBook(book, options)
	return file, err
}

var errNotAStatement = fault.Invalid("not_a_statement", "This does not look like a bank statement: no table in it has a date and an amount.")
