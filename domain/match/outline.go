package match

import (
	"math"
	"slices"
	"strings"

	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Outline is as much of a payout as shows whether a line of another amount could concern it.
type Outline struct {
	ID           ref.ID
	Amount       money.Amount
	PayeeAccount string
	// Names are its debit's serial, and its attempts' references and fingerprints.
	Names []string
}

// MayConcernAnyAmount reports whether the line could name, or be the return of, a payout of another amount.
func (l *Line) MayConcernAnyAmount() bool {
	return l.Amount > 0 && (l.MarkedReturn() || l.speaksOfReturn() || l.bare() && l.Account != "") ||
		slices.ContainsFunc(l.shortIDs(), func(id string) bool { return strings.ContainsAny(id, "ABCDEF") })
}

// Concerned picks the payouts that must be among the records besides those of the lines' own amounts: the
// ones that a line names and their equals, whose payee sent something back, or that the bank may have sent back less its charges.
func Concerned(lines []Line, outlines []Outline) (ids []ref.ID) {
	tokens, payers := map[string]bool{}, map[string]bool{}
	least, most := money.Amount(math.MaxInt64), money.Amount(0)
	for i := range lines {
		line := &lines[i]
		for _, token := range line.tokens() {
			tokens[token] = token != ""
		}
		if line.Amount < 0 || !line.MayConcernAnyAmount() {
			continue
		}
		if payers[line.party().account] = true; line.MarkedReturn() && line.showsParty() {
			least, most = min(least, line.Open), max(most, line.Open)
		}
	}
	named := map[money.Amount]bool{}
	for _, p := range outlines {
		if tokens[strings.ToUpper(p.ID.Short())] || slices.ContainsFunc(p.Names, func(name string) bool { return tokens[statement.Normalise(name)] }) {
			named[p.Amount] = true
		}
	}
	for _, p := range outlines {
		if named[p.Amount] || payers[newParty("", p.PayeeAccount).account] || least < p.Amount && p.Amount <= 2*most {
			ids = append(ids, p.ID)
		}
	}
	return ids
}
