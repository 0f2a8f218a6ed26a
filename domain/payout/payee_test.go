package payout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/payout"
)

func field(err error) string {
	if refusal, ok := fault.As(err); ok {
		return refusal.Field
	}
	return ""
}

func TestParsePayee(t *testing.T) {
	payee, err := payout.ParsePayee(" ktb ", "６２００ 0000-0001", " 王五 ")
	require.NoError(t, err)
	assert.Equal(t, payout.Payee{Bank: "KTB", Account: "620000000001", Name: "王五"}, payee)
	for _, c := range [][4]string{
		{"", "62000001", "王五", "to_bank"},
		{"KTB", "6.2E+15", "王五", "to_account"},
		{"KTB", "NONE", "王五", "to_account"},
		{"KTB", "62000001", "王\u202e五", "to_name"},
		{"KTB", "62000001", "王\n五", "to_name"},
	} {
		_, err := payout.ParsePayee(c[0], c[1], c[2])
		assert.Equal(t, c[3], field(err), c)
	}
}

func TestASavedNameWithAnotherNumberIsDoubted(t *testing.T) {
	saved := []payout.SavedPayee{{Payee: payout.Payee{Name: "王五", Account: "6201"}}, {Payee: payout.Payee{Name: "王五", Account: "6202"}}}
	assert.Len(t, payout.Payee{Name: "王五", Account: "6203"}.Doubts(saved), 1)
	assert.Empty(t, payout.Payee{Name: "王五", Account: "6202"}.Doubts(saved))
	assert.Empty(t, payout.Payee{Name: "张三", Account: "6203"}.Doubts(saved))
}
