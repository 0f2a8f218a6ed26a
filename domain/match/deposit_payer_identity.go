package match

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// IdentityEnd is how many characters of an identity number are kept.
const IdentityEnd = 4

const identityMask = "****"

// MaskIdentity keeps the end of an identity number, which tells two relatives apart and gives away no birth date.
func MaskIdentity(number string) string {
	characters := []rune(strings.ToUpper(strings.Join(strings.Fields(width.Fold.String(number)), "")))
	if len(characters) == 0 {
		return ""
	}
	return identityMask + strings.TrimLeft(string(characters[max(0, len(characters)-IdentityEnd):]), "*")
}

var (
	// longNumber is as long as a resident's identity number, old or new, however it is spaced.
	longNumber = regexp.MustCompile(`(?:[0-9０-９][ -]?){14,}[0-9０-９XxＸｘ]`)
	// residentNumber has a region, a date of birth, a serial and a check character.
	residentNumber = regexp.MustCompile(`[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dXx]`)
	// oldResidentNumber has a province, a date of birth with no century, and no check character, so an account's can look the same.
	oldResidentNumber = regexp.MustCompile(`(?:^|\D)(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5])\d{6}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}(?:\D|$)`)
	// vouchedAccount is how a person says that such a number is an account's.
	vouchedAccount = regexp.MustCompile(`^(?i:账号|帐号|account):?(\d{15})$`)
	digitRun       = regexp.MustCompile(`\d+[Xx]?`)
)

// HideNumbers masks whatever may be an identity number in words that should have none.
func HideNumbers(words string) string { return longNumber.ReplaceAllStringFunc(words, MaskIdentity) }

func hideInMessage(message phrase.Message) phrase.Message {
	hidden := phrase.Message{Text: message.Text, Literal: HideNumbers(message.Literal)}
	for _, arg := range message.Args {
		hidden.Args = append(hidden.Args, hideInMessage(arg))
	}
	return hidden
}

// holdsResidentNumber finds one beside words or another number too, as in “6200 0001/110101190001010014”.
func holdsResidentNumber(text string) bool {
	return slices.ContainsFunc(digitRun.FindAllString(width.Fold.String(text), -1), isResidentNumber)
}

func shapedAsResidentNumber(plain string) bool {
	return plain != "" && residentNumber.FindString(plain) == plain
}

// certainAccount returns an account's plain number, unless it may be an old identity number and nobody has vouched for it.
func certainAccount(plain, typed string) (number string, certain bool) {
	if vouched := vouchedAccount.FindStringSubmatch(plain); vouched != nil {
		return vouched[1], true
	}
	if oldResidentNumber.MatchString(plain) || oldResidentNumber.MatchString(width.Fold.String(typed)) {
		return "", false
	}
	return plain, true
}

// Typed returns a payer whom a person has typed in, and refuses an identity number that would be stored whole.
func (p Payer) Typed() (Payer, error) {
	stray := fault.Invalid("stray_identity", "This looks like an identity number. Enter only its end, in its own field.")
	plain := statement.PlainAccount(p.Number)
	switch {
	case longNumber.MatchString(p.Name):
		return Payer{}, stray.On("name")
	case holdsResidentNumber(p.Number) || holdsResidentNumber(plain) || shapedAsResidentNumber(plain):
		return Payer{}, stray.On("number")
	case longNumber.MatchString(p.Relation):
		return Payer{}, stray.On("relation")
	}
	var certain bool
	if p.Number, certain = certainAccount(plain, p.Number); !certain {
		return Payer{}, fault.Invalid("stray_identity", "This may be a 15-digit identity number. If it is an account, write “account” before it.").On("number")
	}
	return p, nil
}

// isResidentNumber tells a resident's identity number from an account's, by its shape and its check character (GB 11643).
func isResidentNumber(number string) bool {
	const length, modulus = 18, 11
	if len(number) != length || !residentNumber.MatchString(number) {
		return false
	}
	sum := 0
	for _, character := range number {
		sum = (2*sum + min(int(character-'0'), 10)) % modulus // X counts as ten
	}
	return sum == 1
}
