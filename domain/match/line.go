package match

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Line is a statement line, with what else is known about it.
type Line struct {
	*statement.Stored
	// Open is the money to be explained: the line's amount, unless suspense holds less of it.
	Open money.Amount
	// KnownAt is when Bursar first saw a debit. Whatever its day says, it cannot be a payout
	// that was sent after that.
	KnownAt time.Time
	// Credit is set while the line is in suspense.
	Credit *SuspenseCredit

	// names is whom a credit's text speaks of.
	names Mentions
	// taken means that a booking of this pass has it.
	taken bool
	// contested means that it lost nothing and won nothing against an equal line.
	contested bool
}

// NewLine reads a line's text against the prisoners.
func NewLine(stored *statement.Stored, prisoners *Directory) Line {
	line := Line{Stored: stored, Open: stored.Amount}
	if stored.Amount > 0 {
		line.names = prisoners.Mentions(stored)
	}
	return line
}

// NeedsPayers reports whether it could matter whom the payer has paid before.
func (l *Line) NeedsPayers() bool {
	return l.Amount > 0 && l.showsParty() && !slices.ContainsFunc(l.names.Numbered, func(a *ledger.Account) bool {
		return slices.Contains(l.names.Named, a)
	})
}

// Cause is the cause of a discrepancy about a line.
func Cause(line int64) string { return "line:" + strconv.FormatInt(line, 10) }

var (
	// Only banks use the terms, and anyone may use the words.
	undoTerms     = []string{"冲正", "冲账", "抹账", "REVERSAL"}
	returnTerms   = append([]string{"退汇", "退票"}, undoTerms...)
	returnWords   = []string{"退回", "退款", "RETURN", "RETURNED", "REFUND", "คืนเงิน", "เงินคืน"}
	failureWords  = []string{"失败", "销户", "不符"}
	cashWords     = []string{"现金", "现存", "存现", "缴款", "CASH", "เงินสด"}
	batchWords    = []string{"代发", "批量", "代付", "BATCH", "BULK"}
	feeWords      = []string{"费", "税", "扣收", "FEE", "CHARGE", "COMMISSION", "ค่า"}
	interestWords = []string{"息", "INTEREST", "ดอกเบี้ย"}
)

func hasAny(text string, words []string) bool {
	text = statement.Normalise(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func (l *Line) showsParty() bool { return l.Name != "" || l.Account != "" }

// bare reports whether only Farm has shown the line, and so without any text.
func (l *Line) bare() bool { return l.Fingerprint != "" && l.Serial+l.Name+l.Memo == "" }

// banksText is as much of the memo as may be the bank's.
func (l *Line) banksText() string {
	if l.Summary != "" {
		return l.Summary
	}
	return l.Memo
}

// undoes reports whether the bank calls the line the correction of an entry of its own.
func (l *Line) undoes() bool { return l.Reversal || hasAny(l.banksText(), undoTerms) }

// MarkedReturn reports whether the bank calls the line a return or a reversal. An everyday word
// counts only in the bank's own column, or on a line that has neither a payer nor a prisoner.
func (l *Line) MarkedReturn() bool {
	if l.Reversal || hasAny(l.banksText(), returnTerms) {
		return true
	}
	if l.Summary == "" {
		return !l.showsParty() && !l.names.Any() && (hasAny(l.Memo, returnWords) || hasAny(l.Memo, failureWords))
	}
	label := statement.Normalise(l.Summary)
	return hasAny(label, failureWords) || slices.ContainsFunc(returnWords, func(word string) bool { return strings.HasSuffix(label, word) })
}

func (l *Line) speaksOfReturn() bool {
	return hasAny(l.Memo, returnTerms) || hasAny(l.Memo, returnWords)
}

// speaksOfFee reports whether the line reads like the bank's own fee or interest.
func (l *Line) speaksOfFee() bool {
	if l.Account != "" || l.names.Any() {
		return false
	}
	text := strings.ReplaceAll(l.banksText(), "生活费", "")
	return hasAny(text, interestWords) || (l.Amount < 0 || l.speaksOfReturn()) && hasAny(text, feeWords)
}

// minReference is the length below which a reference could turn up by chance.
const minReference = 4

// carries reports whether the reference stands in the line whole, and not as part of a longer number.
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

// tokens returns each text by which the line could name a payout, in upper case.
func (l *Line) tokens() []string {
	tokens := []string{statement.Normalise(l.Serial), statement.Normalise(l.Fingerprint), statement.Normalise(l.Reference)}
	for word := range strings.FieldsSeq(l.Memo) {
		tokens = append(tokens, statement.Normalise(word))
	}
	return append(tokens, l.shortIDs()...)
}

// shortIDs returns every run of hex digits in the memo and the reference that could be a ref.ID.Short.
func (l *Line) shortIDs() (ids []string) {
	const length = 12
	text := statement.Normalise(l.Memo + ";" + l.Reference)
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789ABCDEF", r) }) {
		for at := 0; at+length <= len(run); at++ {
			ids = append(ids, run[at:at+length])
		}
	}
	return ids
}

// MayTakeBack reports whether the line shows enough to be tied to an earlier credit.
func (l *Line) MayTakeBack() bool { return l.Amount < 0 && (l.MarkedReturn() || l.showsParty()) }

// shown says, for a timeline, that the line is on the statement.
func (l *Line) shown() phrase.Message {
	if l.Serial == "" {
		return phrase.Say("The statement shows {0} on {1}.", l.Amount, l.BookedOn)
	}
	return phrase.Say("The statement shows {0} on {1}, under the serial {2}.", l.Amount, l.BookedOn, l.Serial)
}

// wasUndone reports whether people have undone what the line was once booked as.
func (l *Line) wasUndone() bool {
	return l.Credit != nil && l.Credit.Round > 0 || l.Status.Waits() && l.Why != "" && ParseWhy(l.Why).Has(Undone)
}
