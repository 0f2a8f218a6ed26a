// Package sheet reads the cells of a CSV file or a workbook, and tells which it
// is from the content. It gives them no meaning; package table does.
package sheet

import (
	"bytes"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
)

// The limits of one file, all sheets together.
const (
	MaxBytes     = 256 << 20
	MaxRows      = 510_000 // that are not blank: 500,000 and their titles and totals
	MaxColumns   = 256
	MaxSheets    = 256
	MaxCellBytes = 64 << 10
	MaxTextBytes = 400 << 20 // of all cells, once unpacked
)

// Format is a kind of file.
type Format string

// The formats that are read.
const (
	CSV           Format = "CSV"
	XLSX          Format = "XLSX"
	XLS           Format = "XLS"
	HTML          Format = "HTML"
	SpreadsheetML Format = "SpreadsheetML"
)

// Book is the visible sheets of a file that have any cells.
type Book struct {
	Format       Format
	Separator    byte // of a CSV file
	From1904     bool // day numbers count from 1904, as on old Macs
	Sheets       []Sheet
	Encoding     charset.Encoding // in which a text file was read
	HiddenSheets []string         // the names of those that have cells
}

// Sheet is the rows of a sheet that are not blank.
type Sheet struct {
	Name          string // "" where the format has only one
	Rows          []Row
	HiddenColumns []int // counted from 0, in order
}

// Cell is one value, cleaned by charset.Clean.
type Cell struct {
	Text string
	// Numeric says that a workbook stored a number, or a date as one. Text is
	// then plain digits with a decimal point, whatever the locale.
	Numeric bool
	// Shown is what a number's format makes of it, where that is other digits than
	// Text: "123.46" for 123.456 as 0.00, "0004567" for 4567 as 0000000. It is plain
	// digits with a sign and a point. Dates and percentages have none, nor has a
	// number that only gains zeros after its point.
	Shown string
	// Merged says that the value is a copy from the first cell of a merged range.
	Merged bool
}

// Row is packed into one string, so that a sheet takes little more memory than
// its text.
type Row struct {
	Number int // as a spreadsheet program shows it, from 1
	Width  int // how many cells a CSV row has, empty ones at its end included
	Hidden bool
	text   string
	ends   []uint32 // where each cell ends in text, with numericBit
	spans  []span
}

const (
	numericBit  = 1 << 31
	beforeShown = "\x00" // parts a number's Text from its Shown
)

// Len returns the number of cells up to the last that is not empty.
func (r Row) Len() int {
	length := len(r.ends)
	for _, s := range r.spans {
		length = max(length, int(s.right)+1)
	}
	return length
}

// Cell returns the cell in a column, counted from 0. Outside the row it is empty.
func (r Row) Cell(column int) Cell {
	for _, s := range r.spans {
		if int(s.left) <= column && column <= int(s.right) {
			return *s.value
		}
	}
	return r.own(column)
}

func (r Row) own(column int) Cell {
	if column < 0 || column >= len(r.ends) {
		return Cell{}
	}
	var start uint32
	if column > 0 {
		start = r.ends[column-1] &^ numericBit
	}
	end := r.ends[column]
	cell := Cell{Text: r.text[start : end&^numericBit], Numeric: end&numericBit != 0}
	if cell.Numeric {
		cell.Text, cell.Shown, _ = strings.Cut(cell.Text, beforeShown)
	}
	return cell
}

// Texts returns the text of every cell.
func (r Row) Texts() []string {
	texts := make([]string, r.Len())
	for column := range texts {
		texts[column] = r.Cell(column).Text
	}
	return texts
}

var (
	zipMagic      = []byte("PK\x03\x04")
	compoundMagic = []byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")
)

// Open reads a file in any of the formats. The encoding is that of a text file,
// and is detected if it is "".
func Open(data []byte, encoding charset.Encoding) (*Book, error) {
	switch {
	case len(data) > MaxBytes:
		return nil, fault.TooLarge("file_too_large", "The file is larger than {0} MB.", MaxBytes>>20)
	case bytes.HasPrefix(data, zipMagic):
		return readXLSX(data)
	case bytes.HasPrefix(data, compoundMagic):
		return readXLS(data)
	case bytes.HasPrefix(data, []byte("%PDF")):
		return nil, fault.Invalid("unknown_format", "This is a PDF, which Bursar does not read. Export the list as Excel or CSV.")
	case IsBinary(data):
		return nil, errUnknownFormat
	}
	text, encoding, err := charset.Decode(data, encoding)
	if err != nil {
		return nil, err
	}
	book, err := readText(text)
	if err != nil {
		return nil, err
	}
	book.Encoding = encoding
	return book, nil
}

func readText(text []byte) (*Book, error) {
	start := bytes.ToLower(bytes.TrimSpace(text[:min(len(text), 4096)]))
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fault.Invalid("empty_file", "The file is empty.")
	case !bytes.HasPrefix(start, []byte("<")):
		return readCSV(text)
	case bytes.Contains(start, []byte("workbook")) && !bytes.Contains(start, []byte("<html")) && bytes.Contains(start, []byte(":office:spreadsheet")):
		return readSpreadsheetML(text)
	case htmlTag.Match(text):
		return readHTML(text)
	case bytes.HasPrefix(start, []byte("<?xml")):
		return nil, errUnknownFormat
	}
	return readCSV(text)
}

// IsBinary reports whether data is something other than text.
func IsBinary(data []byte) bool {
	if bytes.HasPrefix(data, zipMagic) || bytes.HasPrefix(data, compoundMagic) {
		return true
	}
	start := data[:min(len(data), 1024)]
	if text, _, err := charset.Decode(start, ""); err == nil {
		start = text
	}
	controls := 0
	for _, b := range start {
		// NUL pads fixed-width exports, and escape starts a terminal's colours.
		if b != 0 && b != 0x1B && b < ' ' && (b < '\t' || b > '\r') {
			controls++
		}
	}
	return controls > 4+len(start)/100
}

var (
	errUnknownFormat = fault.Invalid("unknown_format", "This file is in no format that Bursar reads. Export it as Excel (.xlsx) or CSV.")
	errDamaged       = fault.Invalid("damaged_file", "The workbook is damaged or cut short. Export it again.")
	errEncrypted     = fault.Invalid("encrypted_file", "The workbook is protected by a password. Save a copy without one.")
)
