package accuracy

import (
	"fmt"
	"strings"
	"time"
)

// Line is a movement at the bank, with what it really is.
type Line struct {
	At              time.Time
	Amount, Balance Fen
	Serial          string
	Fingerprint     string
	// Name and Account are the other party's.
	Name, Account string
	SubAccount    string
	// Summary is the bank's own word, and Text what the sender typed.
	Summary, Text string
	Reference     string

	// Kind is its row in the report.
	Kind string
	Truth
	Evidence

	// filed is when a file first showed it, and pulledFirst means that Farm did before.
	filed       time.Time
	pulledFirst bool
	note        Note
	payer       *Relative
	quotesFile  bool
}

// Truth is what a line is. With nothing set, it is none of our records and no prisoner's.
type Truth struct {
	For *Prisoner
	// Payout is paid by a debit, and returned by a credit.
	Payout  *Payout
	File    *File
	Receipt *Receipt
	Sheet   *Sheet
	// Charge is a fee or interest.
	Charge bool
}

// Evidence is what could be known of a line by the end of the story.
type Evidence struct {
	// Identified means that it has an identifying clue and nothing against it.
	Identified bool
	// Bookable means that more than a suggestion speaks for the truth, whatever speaks against it.
	Bookable bool
	// Clued means that it bears a true clue. A mistyped number is none.
	Clued bool
	// Tied means that its true clues fit another candidate just as well.
	Tied bool
	// Traceless is whom a slip names, if nothing points elsewhere.
	Traceless *Prisoner
	// TooEarly is whom the line named when it came, if what points elsewhere came later.
	TooEarly *Prisoner
}

func (l *Line) text() string {
	if l.quotesFile {
		return l.File.Number
	}
	return l.Text
}

// Anonymous reports whether the line shows neither a party nor a reference.
func (l *Line) Anonymous() bool { return l.Name+l.Account+l.Reference+l.text() == "" }

// PulledBlank reports whether Bursar first saw nothing of the line but its amount and time.
func (l *Line) PulledBlank() bool { return l.pulledFirst && l.Account == "" }

func (l *Line) String() string {
	fields := []string{l.Summary, l.text(), l.Name, l.Account, l.SubAccount, l.Reference}
	return fmt.Sprintf("%s %s [%s]%s", l.At.Format("01-02 15:04"), l.Amount, strings.Join(fields, "|"), orNothing(l.pulledFirst, " pulled first"))
}
