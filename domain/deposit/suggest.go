package deposit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Suggestion is a prisoner whom a credit in suspense may be for. It moves no money.
type Suggestion struct {
	Account ledger.Account
	Score   int
	Reasons []phrase.Message
}

// MaxSuggestions is how many are offered for one credit.
const MaxSuggestions = 3

// What each clue adds to a score. A name and a mistyped number together outweigh
// either a registered payer or one seen before.
const (
	namedScore      = 100
	registeredScore = 60
	paidBeforeScore = 50
	nameScore       = 40
	nearNumberScore = 25
)

// Clues are what is known of payers.
type Clues struct {
	Registered []Payer
	// Earlier are the payers of deposits that reached a prisoner.
	Earlier []Payer
}

var numberLike = regexp.MustCompile(`[0-9A-Z-]{4,}`)

// Suggest ranks, for each credit, the open accounts of its bank account.
func (d *Directory) Suggest(credits []Credit, clues Clues) [][]Suggestion {
	names := make([]string, len(d.accounts))
	for i := range d.accounts {
		names[i] = statement.Normalise(d.accounts[i].Name)
	}
	ranked := make([][]Suggestion, len(credits))
	for at, credit := range credits {
		r := ranking{bank: credit.Line.BankAccount}
		for _, account := range d.Named(credit.Line) {
			r.add(account, namedScore, phrase.Say("The line carries this account’s number."))
		}
		r.addPayers(d, credit.Line, clues.Registered, registeredScore, "{0} is a registered payer.")
		r.addPayers(d, credit.Line, clues.Earlier, paidBeforeScore, "{0} has paid in for this account before.")
		memo := statement.Normalise(credit.Line.Memo + "|" + credit.Line.Reference)
		numbers := numberLike.FindAllString(memo, -1)
		for i := range d.accounts {
			account := &d.accounts[i]
			if utf8.RuneCountInString(names[i]) > 1 && strings.Contains(memo, names[i]) {
				r.add(account, nameScore, phrase.Say("The memo has the name {0}.", account.Name))
			}
			if near := slices.IndexFunc(numbers, func(typed string) bool { return oneSlip(typed, account.Number) }); near >= 0 {
				r.add(account, nearNumberScore, phrase.Say("{0} in the memo is one typing error from this number.", numbers[near]))
			}
		}
		ranked[at] = r.best()
	}
	return ranked
}

type ranking struct {
	bank  ledger.BankAccountID
	found []Suggestion
}

func (r *ranking) add(account *ledger.Account, score int, reason phrase.Message) {
	if account == nil || account.BankAccount != r.bank || account.Status == ledger.Closed {
		return
	}
	at := slices.IndexFunc(r.found, func(s Suggestion) bool { return s.Account.ID == account.ID })
	if at < 0 {
		at, r.found = len(r.found), append(r.found, Suggestion{Account: *account})
	}
	r.found[at].Score, r.found[at].Reasons = r.found[at].Score+score, append(r.found[at].Reasons, reason)
}

func (r *ranking) addPayers(d *Directory, line statement.Stored, payers []Payer, score int, reason phrase.Text) {
	counted := map[ledger.AccountID]bool{}
	for _, payer := range payers {
		if !counted[payer.Account] && payer.Paid(line.Line) {
			counted[payer.Account] = true
			r.add(d.byID[payer.Account], score, phrase.Say(reason, cmp.Or(payer.Name, payer.Number)))
		}
	}
}

// best drops those that tie with one that there is no room for. Prisoners' numbers
// run in sequence, so a mistyped one is often one slip from ten.
func (r *ranking) best() []Suggestion {
	slices.SortStableFunc(r.found, func(a, b Suggestion) int { return b.Score - a.Score })
	if len(r.found) <= MaxSuggestions {
		return r.found
	}
	cutOff := r.found[MaxSuggestions].Score
	return slices.DeleteFunc(r.found, func(s Suggestion) bool { return s.Score <= cutOff })
}

// Favourite returns the number of the suggestion that is ahead of all others, or "".
func Favourite(suggestions []Suggestion) string {
	if len(suggestions) == 0 || len(suggestions) > 1 && suggestions[1].Score == suggestions[0].Score {
		return ""
	}
	return suggestions[0].Account.Number
}

// oneSlip reports whether one character is wrong, missing or extra, or two are swapped.
func oneSlip(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a)-len(b) > 1 || a == b {
		return false
	}
	for b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) > len(b) {
		return a[1:] == b
	}
	return a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
