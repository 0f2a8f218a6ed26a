package reconcile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Line is an unexplained statement line, with what else is known about it.
type Line struct {
	statement.Stored
	// KnownAt is when Bursar first saw it. Whatever its day says, it cannot be a
	// payout that was sent after that.
	KnownAt time.Time
	// Prisoner is whose deposit it would be by the number that it carries.
	Prisoner ledger.AccountID
	// Routine means that a rule for fees or interest would book it.
	Routine bool
}

// Cause is the cause of a discrepancy about a line.
func Cause(line int64) string { return "line:" + strconv.FormatInt(line, 10) }

var (
	returnWords = []string{"退汇", "退票", "退回", "冲正", "冲账", "抹账", "RETURN", "REVERSAL", "คืนเงิน", "เงินคืน"}
	cashWords   = []string{"现金", "现存", "存现", "缴款", "CASH", "เงินสด"}
)

func (l *Line) says(words []string) bool {
	memo := statement.Normalise(l.Memo)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(memo, word) })
}

// MarkedReturn reports whether the bank calls the line a return or a reversal.
func (l *Line) MarkedReturn() bool { return l.Reversal || l.says(returnWords) }

func (l *Line) showsParty() bool { return l.Name != "" || l.Account != "" }

// minReference is the length below which a reference could turn up by chance.
const minReference = 4

// carries reports whether the reference stands in the line whole, and not as part
// of a longer number.
func (l *Line) carries(reference string) bool {
	if reference = statement.Normalise(reference); len(reference) < minReference {
		return false
	}
	isDigit := func(text string, at int) bool { return at >= 0 && at < len(text) && text[at] >= '0' && text[at] <= '9' }
	for _, field := range append(strings.Fields(l.Memo), l.Memo, l.Reference, l.Serial) {
		field = statement.Normalise(field)
		at := strings.Index(field, reference)
		if at >= 0 && !isDigit(field, at-1) && !isDigit(field, at+len(reference)) {
			return true
		}
	}
	return false
}

// shortID is the length of ref.ID.Short, by which a line can name a payout.
const shortID = 12

// tokens returns each text by which the line could name a payout, in upper case.
func (l *Line) tokens() []string {
	tokens := []string{statement.Normalise(l.Serial), statement.Normalise(l.Fingerprint), statement.Normalise(l.Reference)}
	for word := range strings.FieldsSeq(l.Memo) {
		tokens = append(tokens, statement.Normalise(word))
	}
	return append(tokens, l.shortIDs()...)
}

// shortIDs returns every run of twelve hex digits in the memo and the reference.
func (l *Line) shortIDs() (ids []string) {
	text := statement.Normalise(l.Memo + "|" + l.Reference)
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789ABCDEF", r) }) {
		for at := 0; at+shortID <= len(run); at++ {
			ids = append(ids, run[at:at+shortID])
		}
	}
	return ids
}

// MayReturnAnyAmount reports whether the line could be the return of a payout of
// another amount, so that payouts of every amount must be offered to Explain.
func (l *Line) MayReturnAnyAmount() bool {
	return l.Amount > 0 && (l.MarkedReturn() || slices.ContainsFunc(l.shortIDs(), func(id string) bool { return strings.ContainsAny(id, "ABCDEF") }))
}

// shown says, for a timeline, that the line is on the statement.
func (l *Line) shown() phrase.Message {
	if l.Serial == "" {
		return phrase.Say("The statement shows {0} on {1}.", l.Amount, l.BookedOn)
	}
	return phrase.Say("The statement shows {0} on {1}, under the serial {2}.", l.Amount, l.BookedOn, l.Serial)
}
