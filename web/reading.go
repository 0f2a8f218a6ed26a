package web

import (
	"fmt"

	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/charset"
	"bursar/domain/format/table"
)

// readingFlags are embedded by a command that reads a statement file.
type readingFlags struct {
	DateOrder   table.DateOrder   `enum:",dmy,mdy,ymd" default:"" placeholder:"dmy|mdy|ymd" help:"How to read a date such as 01/02/2026, where the file does not show it."`
	DecimalMark table.DecimalMark `enum:",point,comma" default:"" placeholder:"point|comma" help:"How to read an amount such as 1.200, where the file does not show it."`
	Encoding    charset.Encoding  `placeholder:"NAME" help:"The encoding of a text file, such as GBK or Big5, where names come out garbled."`
}

func (f readingFlags) options() bankfile.Options {
	return bankfile.Options{Options: table.Options{DateOrder: f.DateOrder, DecimalMark: f.DecimalMark, Encoding: f.Encoding}}
}

var flagThatSettles = map[string]string{
	"ambiguous_date":   " Use --date-order dmy or mdy.",
	"ambiguous_amount": " Use --decimal-mark point or comma.",
	"unknown_encoding": " Use --encoding NAME.",
	"hidden_rows":      " Use --hidden-rows include or leave-out.",
	"rounded_amount":   " Use --figures shown or stored.",
	"unsigned_amounts": " If every line is money in, use --all-money-in.",
}

// unreadable names a refused file, and the flag that would settle an ambiguity in it.
func unreadable(file string, err error) error {
	return fmt.Errorf("%s: %w%s", file, err, flagThatSettles[fault.Code(err)])
}
