package ledger

import (
	"strings"
	"unicode"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
)

// Numbers are the account numbers in use. A spreadsheet drops zeros in front and a
// payer ignores case, so numbers that differ only in those count as one.
type Numbers map[string]string

// NumbersOf takes stored numbers as they are.
func NumbersOf(stored []string) Numbers {
	numbers := make(Numbers, len(stored))
	for _, number := range stored {
		numbers[plainNumber(number)] = number
	}
	return numbers
}

// CodeDuplicateAccount is the code of the refusal of a number that is in use, exactly as written.
const CodeDuplicateAccount = "duplicate_account"

// Add is the one rule for the number of a new account. It adds the number, or refuses it.
func (n Numbers) Add(number string) error {
	plain := plainNumber(number)
	switch other, taken := n[plain]; {
	case !strings.ContainsFunc(number, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return fault.Invalid("invalid_number", "A prisoner number needs a letter or a digit.").On("number")
	case taken && other == number:
		return fault.Conflict(CodeDuplicateAccount, "Account {0} already exists.", number).On("number")
	case taken:
		return fault.Invalid("lost_zeros", "Number {0} differs from account {1} only by zeros in front or by case.", number, other).On("number")
	}
	n[plain] = number
	return nil
}

func plainNumber(number string) string { return strings.TrimLeft(charset.Fold(number), "0") }
