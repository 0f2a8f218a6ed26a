package match

import (
	"strings"

	"bursar/domain/payout"
	"bursar/domain/statement"
)

// agreement is how the party on a line compares with the one that we have.
type agreement int

const (
	differs agreement = iota - 1
	silent            // one side does not say
	agrees
)

// party is a payer or payee, in the form in which parties are compared.
type party struct{ name, account string }

func newParty(name, account string) party {
	return party{name: statement.Normalise(name), account: payout.PlainNumber(account)}
}

func (l *Line) party() party { return newParty(l.Name, l.Account) }

// compare lets the account number decide where both sides have one, since a bank
// spells a name in its own way. A masked number is too weak to outweigh a name.
func (shown party) compare(ours party) agreement {
	byName, byAccount := compareNames(shown.name, ours.name), compareAccounts(shown.account, ours.account)
	switch {
	case byAccount == silent:
		return byName
	case byAccount == agrees && shown.account != ours.account && byName == differs && sameScript(shown.name, ours.name):
		return differs
	default:
		return byAccount
	}
}

const (
	masks = "*X•"
	// minDigits is how much of an account number a bank must show for it to count.
	minDigits = 3
)

// compareAccounts allows for a number that is masked, or cut down to its end.
func compareAccounts(shown, ours string) agreement {
	first, last := strings.IndexAny(shown, masks), strings.LastIndexAny(shown, masks)
	parts := strings.FieldsFunc(shown, func(r rune) bool { return strings.ContainsRune(masks, r) })
	switch {
	case ours == "" || len(strings.Join(parts, "")) < minDigits:
		return silent
	case first < 0:
		return agreesIf(strings.HasSuffix(ours, shown) || strings.HasSuffix(shown, ours))
	}
	tail := strings.TrimLeft(shown[last:], masks)
	if !strings.HasPrefix(ours, shown[:first]) || !strings.HasSuffix(ours, tail) {
		return differs
	}
	for _, part := range parts {
		if !strings.Contains(ours, part) {
			return differs
		}
	}
	return agrees
}

// compareNames allows for a name that is masked, cut short, or has a title before it.
func compareNames(shown, ours string) agreement {
	head, tail, masked := strings.Cut(shown, "*")
	tail = tail[strings.LastIndex(tail, "*")+1:]
	switch {
	case ours == "" || head+tail == "":
		return silent
	case masked:
		return agreesIf(strings.HasPrefix(ours, head) && strings.HasSuffix(ours, tail))
	}
	// Two or three characters are a whole Chinese name: 王五 is not 王五一.
	const minCut = 4
	longEnough := func(name string) bool { return len([]rune(name)) >= minCut }
	return agreesIf(shown == ours || longEnough(shown) && strings.HasPrefix(ours, shown) || longEnough(ours) && strings.HasSuffix(shown, ours))
}

// sameScript reports whether two names are written so that they can be compared.
func sameScript(a, b string) bool {
	latin := func(name string) bool { return len(name) == len([]rune(name)) }
	return latin(a) == latin(b)
}

func agreesIf(same bool) agreement {
	if same {
		return agrees
	}
	return differs
}
