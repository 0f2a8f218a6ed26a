package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/match"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

func TestOnlyThePayoutsThatALineCouldReturnAreWanted(t *testing.T) {
	toFather := match.Outline{ID: ids("father"), Amount: 900, PayeeAccount: father.Account}
	toMother := match.Outline{ID: ids("mother"), Amount: 150, PayeeAccount: mother.Account, Names: []string{"", "s2026001"}}
	for name, c := range map[string]struct {
		line statement.Line
		want []ref.ID
	}{
		"a deposit from a payee":      {statement.Line{Account: father.Account, Memo: "生活费"}, nil},
		"a stranger who says 退回":      {statement.Line{Account: "6200000000009999", Memo: "退回"}, nil},
		"a payee who says 退回":         {statement.Line{Account: "6200 0000 0000 1234", Memo: "退回"}, []ref.ID{toFather.ID}},
		"the serial of its debit":     {statement.Line{Account: "6200000000009999", Memo: "S2026001"}, []ref.ID{toMother.ID}},
		"our reference":               {statement.Line{Memo: "PO" + toFather.ID.Short()}, []ref.ID{toFather.ID}},
		"the bank's return, by name":  {statement.Line{Name: mother.Name, Memo: "退汇"}, []ref.ID{toMother.ID}},
		"the bank's return, by a sum": {statement.Line{Memo: "退汇"}, nil},
	} {
		c.line.Amount = 100
		lines := []match.Line{{Stored: &statement.Stored{Line: c.line}, Open: c.line.Amount}}
		assert.Equal(t, c.want, match.Concerned(lines, []match.Outline{toFather, toMother}), name)
	}

	pulled := statement.Stored{Line: statement.Line{Amount: 100, Account: father.Account}, Fingerprint: "f1"}
	assert.Equal(t, []ref.ID{toFather.ID}, match.Concerned([]match.Line{{Stored: &pulled, Open: 100}}, []match.Outline{toFather, toMother}))
}
