package match_test

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/match"
)

const payerHeadings = "编号,姓名,汇款人,银行卡号,关系,身份证号,子账户\n"

func TestNoWholeIdentityNumberSurvivesReadingWhereverItStands(t *testing.T) {
	t.Parallel()
	const identity = "110101190001010014" // of someone born in 1900
	rows, report, err := match.ReadPayers([]byte("名单 "+identity+"\n"+payerHeadings+
		"1,,甲,620000000000000001,母亲,"+identity+",\n"+
		"1,,甲,,,１１０１０１ 19000101 001x,\n"+
		"1,,甲,,,E12345678,\n"+
		identity+",,甲,,,,\n"+
		"1,"+identity+",甲,,,,\n"+
		"1,,甲 110101 19000101 0014,,,,\n"+
		"1,,甲,"+identity+",,,\n"+
		"1,,甲,,"+identity+",,\n"+
		"1,,甲,,,,"+identity+"\n"+
		"1,,甲,身份证"+identity+",,,\n"+
		"1,,甲,6200 0001/"+identity+",,,\n"+
		"1,,甲,6200000000000001 "+identity+",,,\n"+
		"1,,甲,,,,ID"+identity+"\n"+
		"1,,甲,110101190001010015,,,\n"+
		"1,,甲,110101190001010000,,,\n"+
		"1,,甲,E12345678,,E12345678,\n"+
		"1,,甲,,,1.10101E+17,\n"), table.Options{})
	require.NoError(t, err)
	require.Len(t, rows, 17)
	for i, masked := range []string{"****0014", "****001X", "****5678"} {
		assert.Equal(t, masked, rows[i].Identity)
		assert.Zero(t, rows[i].Unreadable)
	}
	for _, row := range rows[3:] {
		assert.NotZero(t, row.Unreadable, row.No)
	}
	kept, err := json.Marshal(match.PayerList{Rows: rows, Reading: report})
	require.NoError(t, err)
	assert.NotRegexp(t, `19000101|110101|E1234`, string(kept))
}

func TestAnAccountThatMayBeAnOldIdentityNumberIsKeptOnlyOnAPersonsWord(t *testing.T) {
	t.Parallel()
	for cell, kept := range map[string]string{
		"110101000101001": "", "110101 000101 001": "", "１１０１０１０００１０１００１": "", "身份证110101000101001": "", "6200 0001/110101000101001": "",
		"账号 6200 0001/110101000101001": "", "账号110101190001010014": "",
		"账号110101000101001": "110101000101001", "Account: 110101 000101 001": "110101000101001",
		"110101001301001": "110101001301001", "990101000101001": "990101000101001", "1101010001010012": "1101010001010012",
	} {
		rows, _, err := match.ReadPayers([]byte(payerHeadings+"1,,甲,"+cell+",,,\n"), table.Options{})
		require.NoError(t, err)
		assert.Equal(t, kept, rows[0].Number, cell)
		assert.Equal(t, kept != "", rows[0].Unreadable.IsZero(), cell)
		assert.NotContains(t, rows[0].Unreadable.String(), "000101", cell)
	}
}

func TestAListOfPayersIsHeldAgainstTheRegisterAndItself(t *testing.T) {
	t.Parallel()
	register := match.Register{
		Prisoners: []ledger.Account{
			{ID: 1, Number: "1", Name: "张三"}, {ID: 2, Number: "2"}, {ID: 3, Number: "3", Status: ledger.Blocked},
			{ID: 4, Number: "4", Status: ledger.Closed}, {ID: 5, Number: "5"},
		},
		Payers:      []match.Payer{{Account: 1, Name: "甲", Relation: "母亲"}, {Account: 1, Name: "乙", Relation: "父亲"}},
		SubAccounts: []match.SubAccountOwner{{SubAccountKey: match.SubAccountKey{Number: "81"}, Account: 1}},
	}
	for i := range match.MaxPayers - 1 {
		register.Payers = append(register.Payers, match.Payer{Account: 5, Name: strconv.Itoa(i)})
	}
	cases := [][2]string{
		{"1,张三,甲,,,,81", "known"}, {"1,,乙,,,E12345678,", "new"}, {"2,,丙,,,,82", "new"}, {"2,,丁,,,,82", "new"},
		{"1,李四,戊,,,,", "not to 李四"}, {"9,,甲,,,,", "no account 9"}, {"3,,甲,,,,", "blocked"}, {"4,,甲,,,,", "closed"},
		{"2,,己,61,,,", "listed again"}, {"2,,己,61,兄,,", "listed again"}, {"1,,,,,,83", "also gives"}, {"2,,,,,,83", "also gives"},
		{"5,,庚,,,,", "new"}, {"5,,辛,,,,", "at most 20"}, {"2,,,62,,,", "name is missing"},
	}
	file := payerHeadings
	for _, c := range cases {
		file += c[0] + "\n"
	}
	rows, _, err := match.ReadPayers([]byte(file+"2,,,,,,\n"), table.Options{})
	require.NoError(t, err)
	require.Len(t, rows, len(cases))
	changes := rows.Plan(register)
	for i, c := range cases {
		assert.Contains(t, string(rows[i].Effect)+rows[i].Problem.String(), c[1], c[0])
	}
	assert.Equal(t, []match.Payer{
		{Account: 1, Name: "乙", Relation: "父亲", Identity: "****5678"}, {Account: 2, Name: "丙"}, {Account: 2, Name: "丁"}, {Account: 5, Name: "庚"},
	}, changes.Payers)
	assert.Len(t, changes.SubAccounts, 1)

	taken := match.PayerRows{{Prisoner: "2", SubAccount: "81"}}
	assert.Empty(t, taken.Plan(register))
	assert.Contains(t, taken[0].Problem.String(), "belongs to another prisoner")
}

func TestATypedPayerHasNoWholeIdentityNumber(t *testing.T) {
	t.Parallel()
	for _, identity := range []string{"110101190001010014", "110101 19000101 001x", "１１０１０１０００１０１００１"} {
		for _, payer := range []match.Payer{{Name: "甲" + identity}, {Name: "甲", Number: identity}, {Name: "甲", Relation: identity}} {
			_, err := payer.Typed()
			assert.ErrorContains(t, err, "identity number", payer)
		}
	}
	for typed, stored := range map[string]string{"": "", "6200 0000 0000 0000 01": "620000000000000001", "账号 110101000101001": "110101000101001"} {
		payer, err := match.Payer{Name: "甲", Number: typed}.Typed()
		require.NoError(t, err)
		assert.Equal(t, stored, payer.Number)
	}
}
