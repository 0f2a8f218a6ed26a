package payout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"bursar/domain/calendar"
	"bursar/domain/format/export"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	. "bursar/domain/payout"
	"bursar/domain/ref"
)

// sample has the references PO010000000000 and so on. Its last two payouts are alike.
func sample() File {
	file := File{Layout: DefaultLayout(), FileSummary: FileSummary{
		ID: ref.ID{0xab}, Day: calendar.Of(time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), time.UTC), Count: 3, Total: 2020_50,
	}}
	for i, amount := range []money.Amount{1020_50, 500_00, 500_00} {
		file.Lines = append(file.Lines, FileLine{Position: i + 1, Payout: Payout{
			Transaction: ledger.Transaction{ID: ref.ID{byte(i + 1)}, Amount: amount, State: ledger.BankSubmitted},
			Payee:       Payee{Bank: "示例银行", Name: "张三", Account: []string{"0620000000000001111", "62002222", "62002222"}[i]},
		}})
	}
	return file
}

func effects(t *testing.T, file File, result string) (got []ResultEffect) {
	t.Helper()
	rows, err := ReadResult([]byte(result), file.Layout, table.Options{})
	require.NoError(t, err)
	for _, finding := range file.Judge(rows).Findings {
		got = append(got, finding.Effect)
	}
	return got
}

func TestOnlyAPlainStatusSettles(t *testing.T) {
	t.Parallel()
	file := sample()
	file.Layout.PaidStatuses, file.Layout.FailedStatuses = []string{"1"}, []string{"-1"}
	for status, want := range map[string]ResultEffect{
		"交易成功,": ResultSettles, " SUCCESS ,": ResultSettles, "成功,成功": ResultSettles, "1,": ResultSettles, "-1,": ResultReleases, "不成功,": ResultReleases, "失败,账号不存在": ResultReleases,
		",": ResultChangesNothing, "提交成功,": ResultChangesNothing, "部分成功,": ResultChangesNothing, "处理中,": ResultChangesNothing, "成功？,": ResultChangesNothing, "退汇,": ResultChangesNothing, "not paid,": ResultChangesNothing,
		"成功,处理中": ResultChangesNothing, "失败,成功": ResultChangesNothing,
	} {
		require.Equal(t, []ResultEffect{want}, effects(t, file, "用途,金额,交易状态,处理结果\nPO010000000000,1020.50,"+status+"\n"), status)
	}
	require.NoError(t, CheckStatuses(file.Layout))
	require.Error(t, CheckStatuses(Layout{PaidStatuses: []string{"失败"}}))
}

func TestARowMustFitOnePayout(t *testing.T) {
	t.Parallel()
	for rows, want := range map[string][]ResultEffect{
		"po010000000000 家用,0620000000000001111,1020.50,成功,":                {ResultSettles},
		",0620****1111,1020.50,成功,2026-03-10":                              {ResultSettles},
		",0620****1111,1020.50,成功,2026-02-10":                              {ResultChangesNothing},
		",****,1020.50,成功,":                                                {ResultChangesNothing},
		",,1020.50,成功,":                                                    {ResultChangesNothing},
		"POFF0000000000,0620000000000001111,1020.50,成功,":                   {ResultChangesNothing},
		"PO010000000000,0620000000000001111,1020.00,成功,":                   {ResultDoubts},
		"PO010000000000,62002222,1020.50,失败,":                              {ResultDoubts},
		"PO010000000000,,1020.50,失败,\nPO010000000000,,1020.50,成功,":         {ResultDoubts, ResultDoubts},
		",62002222,500.00,成功,":                                             {ResultChangesNothing},
		",62002222,500.00,成功,\n,62002222,500.00,失败,":                       {ResultChangesNothing, ResultChangesNothing},
		",62002222,500.00,成功,\n,62002222,500.00,成功,":                       {ResultSettles, ResultSettles},
		"PO020000000000,62002222,500,成功,\nPO030000000000,62002222,500,失败,": {ResultSettles, ResultReleases},
	} {
		require.Equal(t, want, effects(t, sample(), "附言,收款账号,金额,状态,日期\n"+rows+"\n"), rows)
	}
}

func TestAnUnreadableResultIsRefusedWithItsPlace(t *testing.T) {
	t.Parallel()
	for result, cause := range map[string]string{
		"收款账号,金额\n62002222,500.00\n":          "Outcome",
		"收款账号,金额,状态\n62002222,abc,成功\n":       "Row 2",
		"收款账号,金额,状态\n6.20002E+18,500.00,成功\n": "dropped its last digits",
		"收款账号,金额,状态\n":                        "must have from 1",
	} {
		_, err := ReadResult([]byte(result), DefaultLayout(), table.Options{})
		require.ErrorContains(t, err, cause)
	}
}

func TestTheFileFollowsItsLayout(t *testing.T) {
	t.Parallel()
	file := sample()
	next, err := file.Next()
	require.NoError(t, err)
	require.Equal(t, "P260310-AB0000_3_2020.50.xlsx", next.Name)
	list, err := table.Read(next.Data, table.Schema{{Key: "to", Names: []string{"收款账号"}}, {Key: "sum", Names: []string{"金额"}}}, table.Options{})
	require.NoError(t, err)
	require.Equal(t, "0620000000000001111", list.Rows[0].Text("to"))
	require.Equal(t, "1020.5", strings.TrimRight(list.Rows[0].Text("sum"), "0"))

	file.Layout = Layout{Format: export.CSV, GB18030: true, Columns: []Column{
		{Field: FieldToAccount}, {Field: FieldToName}, {Field: FieldAmount}, {Field: FieldText, Text: "人民币"}, {Field: FieldMemo},
	}}
	file.Lines = file.Lines[:1]
	file.Lines[0].Payee.Name, file.Lines[0].Memo = "=1+1", "家用,\r\n\"学费\""
	text := func() string {
		next, err = file.Next()
		require.NoError(t, err)
		decoded, err := simplifiedchinese.GB18030.NewDecoder().Bytes(next.Data)
		require.NoError(t, err)
		return string(decoded)
	}
	require.Equal(t, "0620000000000001111,'=1+1,1020.50,人民币,PO010000000000 家用 学费\r\n", text())

	file.Lines[0].State = ledger.Failed
	require.True(t, strings.HasPrefix(text(), "副本"), "a payout that was given back never leaves in an original")
}

func TestAnOriginalLeavesOutWhatHasEndedUnlessADownloadMayBeForgotten(t *testing.T) {
	line := func(state ledger.State, amount money.Amount) FileLine {
		return FileLine{Payout: Payout{Transaction: ledger.Transaction{State: state, Amount: amount}}}
	}
	file := File{
		Layout: Layout{Format: export.CSV, Columns: []Column{{Field: FieldLine}, {Field: FieldAmount}}},
		Lines:  []FileLine{line(ledger.Success, 100), line(ledger.Timeout, 200)},
	}
	next, err := file.Next()
	require.NoError(t, err)
	require.Equal(t, "1,2.00\r\n", string(next.Data))
	require.Contains(t, next.Name, "_1_2.00.csv")

	file.Restored = true
	require.True(t, file.NextIsCopy())
}

func TestAResultIsJudgedAgainstHowThePayoutStands(t *testing.T) {
	t.Parallel()
	inReview := FileLine{Payout: approved(ledger.BankSubmitted, working), Review: ref.ID{9}}
	for name, c := range map[string]struct {
		line             FileLine
		ifPaid, ifFailed ResultEffect
	}{
		"timed out":         {FileLine{Payout: approved(ledger.Timeout, unclear)}, ResultSettles, ResultReleases},
		"failure in review": {inReview, ResultSettles, ResultKnown},
		"succeeded":         {FileLine{Payout: approved(ledger.Success, paid)}, ResultKnown, ResultContradicts},
		"given back":        {FileLine{Payout: approved(ledger.Failed, void)}, ResultContradicts, ResultKnown},
		"paid and returned": {FileLine{Payout: approved(ledger.Failed, paid)}, ResultKnown, ResultKnown},
		"reversed":          {FileLine{Payout: approved(ledger.Reversed, paid)}, ResultKnown, ResultKnown},
	} {
		file := File{Layout: DefaultLayout(), Lines: []FileLine{c.line}}
		const row = "用途,金额,状态\nPO010000000000,50.17,"
		require.Equal(t, []ResultEffect{c.ifPaid}, effects(t, file, row+"成功\n"), name)
		require.Equal(t, []ResultEffect{c.ifFailed}, effects(t, file, row+"失败\n"), name)
	}
}

func TestAJudgementCountsWhatItLeavesOpen(t *testing.T) {
	t.Parallel()
	judged := sample().Judge([]ResultRow{
		{Account: "0620000000000001111", Amount: 1020_50, Status: RowPaid},
		{References: []string{"PO020000000000"}, Amount: 500_00, Status: RowFailed},
		{Account: "9999", Amount: 1_00, Status: RowPaid},
	})
	count, total := judged.Sum(ResultSettles, ResultReleases)
	require.Equal(t, 2, count)
	require.Equal(t, money.Amount(1520_50), total)
	require.Equal(t, 1, judged.ByAccount)
	require.Equal(t, 1, judged.Unmentioned)
}

func TestOnlyTheFirstDownloadOfAnIntactFileIsTheOriginal(t *testing.T) {
	t.Parallel()
	file := sample()
	file.Downloads = 1
	next, err := file.Next()
	require.NoError(t, err)
	require.True(t, next.Copy)
	require.Equal(t, "COPY_P260310-AB0000_3_2020.50.xlsx", next.Name)

	file.Broken = true
	_, err = file.Next()
	require.ErrorIs(t, err, ErrFileBroken)
}
