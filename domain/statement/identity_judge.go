package statement

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/money"
)

// traits are a sighting in the form in which sightings are compared.
type traits struct {
	source                      Source
	day                         calendar.Day
	amount                      money.Amount
	hasBalance                  bool
	balance                     money.Amount
	time                        TimeOfDay
	serial, name, account, memo string
	subAccount, reference       string
	// ownEntry means that it has no other party, and reads like the bank's fee or interest.
	ownEntry bool
}

var ownEntryTerms = []string{
	"手续费", "管理费", "服务费", "年费", "月费", "工本费", "短信费", "汇费", "扣收", "利息", "结息",
	"FEE", "CHARGE", "COMMISSION", "INTEREST", Normalise("ค่าธรรมเนียม"), Normalise("ดอกเบี้ย"),
}

func traitsOf(line *Line, source Source) traits {
	t := traits{
		source: source, day: line.BookedOn, amount: line.Amount, time: line.Time, serial: plainSerial(line.Serial, source),
		name: Normalise(line.Name), account: PlainAccount(line.Account), memo: Normalise(line.Memo),
		subAccount: PlainAccount(line.SubAccount), reference: Normalise(line.Reference),
	}
	if line.Balance != nil {
		t.hasBalance, t.balance = true, *line.Balance
	}
	if !t.hasParty() {
		text := t.memo + Normalise(line.Summary)
		t.ownEntry = slices.ContainsFunc(ownEntryTerms, func(term string) bool { return strings.Contains(text, term) })
	}
	return t
}

func (t *traits) hasParty() bool { return t.name != "" || t.account != "" }

// plainSerial drops the leading zeros that a spreadsheet would. A fingerprint is opaque.
func plainSerial(serial string, source Source) string {
	switch {
	case IsFiller(serial):
		return ""
	case source == FromFarm:
		return serial
	}
	return strings.TrimLeft(Normalise(serial), "0")
}

type verdict int

const (
	different verdict = iota
	unsure
	same
)

// evidence is what the batch as a whole says about how to read one pair.
type evidence struct {
	// sharedSerials: the two sources are seen to number lines alike.
	sharedSerials bool
	// steadyBalances: both sides' running balances belong to one unbroken account
	// of the day, so that a line has only one.
	steadyBalances bool
	// oneChain: the balances of the day need both lines, though they are equal.
	oneChain bool
	// partiesShown: if one sighting has no other party, its source shows one on other lines.
	partiesShown bool
}

// judge compares two sightings of one day and amount.
func judge(a, b *traits, given evidence) verdict {
	var (
		oneSource    = a.source == b.source
		sameBalance  = a.hasBalance && b.hasBalance && a.balance == b.balance
		otherBalance = a.hasBalance && b.hasBalance && !sameBalance
	)
	switch {
	case a.serial != "" && a.serial == b.serial:
		return choose(otherBalance && given.steadyBalances, unsure, same)
	case a.serial != "" && b.serial != "" && (oneSource || given.sharedSerials):
		// With one balance, two layouts may be showing two kinds of number.
		return choose(sameBalance && !given.oneChain && !namesDiffer(a.name, b.name), unsure, different)
	case otherBalance && given.steadyBalances:
		return different
	}

	otherName, otherAccount := namesDiffer(a.name, b.name), accountsDiffer(a.account, b.account)
	otherTime := timesDiffer(a.time, b.time, choose(oneSource, 0, clockRoom))
	otherPurpose := accountsDiffer(a.subAccount, b.subAccount) || textsDiffer(a.reference, b.reference) ||
		numbersDiffer(a.memo, b.memo)
	switch {
	case otherName && otherAccount:
		return different
	case sameBalance:
		return choose(otherAccount || otherTime || otherPurpose || otherName && oneSource, unsure, same)
	case oneSource && (otherAccount || otherTime || otherName && otherPurpose), forAnotherNumber(a, b), otherAccount && ofAnotherParty(a, b):
		return different
	case otherBalance, otherAccount, otherTime, otherPurpose, oneSource && textsDiffer(a.memo, b.memo):
		return unsure
	case a.hasParty() != b.hasParty() && (given.partiesShown || a.ownEntry || b.ownEntry):
		// One may be the bank's own entry, such as a fee, and the other a transfer of the same amount.
		return choose(tied(a, b), same, unsure)
	case otherName:
		// A name may come in another script or encoding, so alone it never makes two lines differ.
		return choose(a.account != "" && a.account == b.account, same, unsure)
	}
	return same
}

// tied reports whether two sightings have the very same memo or time.
func tied(a, b *traits) bool {
	return a.memo != "" && a.memo == b.memo || !a.time.IsZero() && !b.time.IsZero() && !timesDiffer(a.time, b.time, 0)
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// clockRoom is how far two sources' clocks may differ.
const clockRoom = 5 * time.Minute

func timesDiffer(a, b TimeOfDay, room time.Duration) bool {
	return !a.IsZero() && !b.IsZero() &&
		(a.SinceMidnight+a.Precision+room <= b.SinceMidnight || b.SinceMidnight+b.Precision+room <= a.SinceMidnight)
}

// namesDiffer allows for a name that is cut short or masked.
func namesDiffer(a, b string) bool {
	if !textsDiffer(strings.TrimRight(a, "."), strings.TrimRight(b, ".")) {
		return false
	}
	return !strings.Contains(a+b, "*") || !maskedAgree(a, b)
}

func textsDiffer(a, b string) bool { return !strings.Contains(a, b) && !strings.Contains(b, a) }

func accountsDiffer(a, b string) bool { return a != "" && b != "" && !AccountsAgree(a, b) }

var longNumber = regexp.MustCompile(`\d{5,}`)

// numbersDiffer reports whether both memos have long numbers, such as a prisoner's,
// and share none. Their words vary too much between sources to compare.
func numbersDiffer(a, b string) bool {
	if !textsDiffer(a, b) {
		return false
	}
	x, y := longNumber.FindAllString(a, -1), longNumber.FindAllString(b, -1)
	in := func(memo string) func(string) bool {
		return func(number string) bool { return strings.Contains(memo, number) }
	}
	return len(x) > 0 && len(y) > 0 && !slices.ContainsFunc(x, in(b)) && !slices.ContainsFunc(y, in(a))
}

// forAnotherNumber reports whether two lines, each with a serial of its own, have one
// memo but for its number: a payer who pays for two prisoners. Memos that are written
// alike leave no room for two sources to be quoting two things, unless each quotes its serial.
func forAnotherNumber(a, b *traits) bool {
	if a.serial == "" || b.serial == "" || !numbersDiffer(a.memo, b.memo) {
		return false
	}
	form := func(t *traits) string {
		return longNumber.ReplaceAllStringFunc(t.memo, func(number string) string {
			if strings.Contains(t.serial, strings.TrimLeft(number, "0")) {
				return number
			}
			return strings.Repeat("#", len(number))
		})
	}
	return form(a) == form(b)
}

// ofAnotherParty reports whether two lines with other accounts, each with a serial of its own, have nothing else
// that ties them. The accounts alone never decide it: two sources may show one party's card and account.
func ofAnotherParty(a, b *traits) bool {
	return a.serial != "" && b.serial != "" && (a.name == "" || b.name == "") &&
		!mayBeRounded(a.account, b.account) && numbersDiffer(a.memo, b.memo)
}

// mayBeRounded reports whether one account is the other as a spreadsheet saves a long number, with zeros for its last digits.
func mayBeRounded(a, b string) bool {
	const kept = 15
	return len(a) > kept && len(a) == len(b) && a[:kept] == b[:kept] && (strings.Trim(a[kept:], "0") == "" || strings.Trim(b[kept:], "0") == "")
}
