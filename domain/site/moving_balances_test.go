package site_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

func readBalances(t *testing.T, file string) site.BalanceList {
	t.Helper()
	list, err := site.ReadBalances([]byte(file), table.Options{})
	require.NoError(t, err)
	return list
}

// buckets are in whole yuan.
func buckets(personal, labour, frozen money.Amount) ledger.Balances {
	return ledger.Balances{
		Personal: personal * money.Yuan, Labour: labour * money.Yuan, Frozen: frozen * money.Yuan, Book: (personal + labour + frozen) * money.Yuan,
	}
}

func said(messages []phrase.Message) string {
	var text strings.Builder
	for _, message := range messages {
		text.WriteString(message.String() + "\n")
	}
	return text.String()
}

func TestWhatAListLeavesOutIsWorkedOut(t *testing.T) {
	for file, want := range map[string]struct {
		ledger.Balances
		split bool
	}{
		"编号,余额\n001,100\n":                        {buckets(100, 0, 0), false},
		"编号,劳动报酬,冻结,余额\n001,30,5,100\n":           {buckets(65, 30, 5), false},
		"编号,个人款,劳动报酬\n001,70,30\n":                {buckets(70, 30, 0), false},
		"编号,个人款,劳动报酬,冻结\n001,,30,5\n":             {buckets(0, 30, 5), true},
		"编号,个人款,劳动报酬,冻结,余额\n001,65,30,5,100.00\n": {buckets(65, 30, 5), true},
	} {
		list := readBalances(t, file)
		assert.NoError(t, list.CheckComparable(), file)
		assert.Equal(t, want.Balances, list.Sum(), file)
		assert.Equal(t, want.split, list.Split, file)
	}
}

func TestABadRowIsMarkedAndTheOthersAreRead(t *testing.T) {
	for row, problem := range map[string]string{
		"001,李四,5,0,5":   "001 is listed twice (Row 2)",
		",李四,5,0,5":      "The cell is empty",
		"002,李四,abc,0,5": "abc",
		"002,李四,1,1,3":   "add up to 2.00, but the balance is 3.00",
		"002,李四,,,":      "The row has no balance",
		"002," + strings.Repeat("李", ledger.MaxNameLength+1) + ",5,0,5": "characters",
	} {
		list := readBalances(t, "编号,姓名,个人款,劳动报酬,余额\n001,张三,6,4,10\n"+row+"\n003,王五,0,0,0\n")
		require.Len(t, list.Rows, 3, row)
		require.Len(t, list.Bad(), 1, row)
		assert.Equal(t, 3, list.Bad()[0].No)
		assert.ErrorContains(t, list.CheckComparable(), problem)
	}
}

func TestAFileWithNoBalancesIsRefused(t *testing.T) {
	for _, file := range []string{"", "编号,姓名\n001,张三\n", "编号,姓名,劳动报酬\n001,张三,5\n", "编号,余额\n"} {
		_, err := site.ReadBalances([]byte(file), table.Options{})
		assert.NotEmpty(t, fault.Code(err), file)
	}
}
