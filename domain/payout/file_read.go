package payout

import (
	"fmt"
	"regexp"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// Limits of a result file.
const (
	MaxResultBytes = 5 << 20
	maxResultRows  = 5 * MaxFileLines
	maxWordLetters = 200
)

// ResultRow is one row of a result file.
type ResultRow struct {
	Number int // in the file
	// References are those of ours that any of its cells carries.
	References []string
	Account    string // may be masked, or empty
	Amount     money.Amount
	Day        calendar.Day // zero unless the file plainly gives one
	Status     RowStatus
	// Words are the bank's status and reason.
	Words string
}

const (
	accountColumn table.Key = "account"
	amountColumn  table.Key = "amount"
	statusColumn  table.Key = "status"
	reasonColumn  table.Key = "reason"
	dayColumn     table.Key = "day"
)

// ResultSchema is the columns of a result file.
func ResultSchema(layout Layout) table.Schema {
	names := func(own []string, usual ...string) []string {
		return slices.DeleteFunc(append(own, usual...), func(name string) bool { return name == "" })
	}
	return table.Schema{
		{Key: statusColumn, Label: "Outcome", Required: true, Names: names([]string{layout.StatusHeading},
			"交易状态", "处理结果", "Status", "处理状态", "交易结果", "支付状态", "付款状态", "状态", "结果", "Result", "Payment status", "สถานะ")},
		{Key: amountColumn, Label: "Amount", Sum: true, Required: true, Names: names(layout.Headings(FieldAmount),
			"金额", "Amount", "交易金额", "付款金额", "转账金额", "支付金额", "代发金额", "จำนวนเงิน")},
		{Key: accountColumn, Label: "Payee’s account", Names: names(layout.Headings(FieldToAccount),
			"收款账号", "收款人账号", "收款方账号", "收款账户", "对方账号", "账号", "卡号",
			"Payee account", "Beneficiary account", "To account", "Account number", "Account", "เลขที่บัญชี")},
		{Key: reasonColumn, Label: "Reason", Names: []string{"失败原因", "错误信息", "返回信息", "结果说明", "原因", "Reason", "Failure reason", "Error", "Message"}},
		{Key: dayColumn, Label: "Day", Names: []string{"交易日期", "交易时间", "处理日期", "处理时间", "付款日期", "日期", "Date", "Payment date"}},
	}
}

var referencePattern = regexp.MustCompile(referencePrefix + `[0-9A-F]{12}`)

// ReadResult reads the file that a bank's portal gives back. It is refused whole if
// an amount or an account number cannot be read.
func ReadResult(data []byte, layout Layout, options table.Options) ([]ResultRow, error) {
	if len(data) > MaxResultBytes {
		return nil, fault.TooLarge("too_large", "A result file may be at most {0} MB.", MaxResultBytes>>20)
	}
	list, err := table.Read(data, ResultSchema(layout), options)
	if err != nil {
		return nil, err
	}
	// A note under the table names no payment.
	list.Keep(func(row table.Row) bool {
		return !row.Blank(amountColumn) || !row.Blank(statusColumn) || len(referencesIn(row)) > 0
	})
	if len(list.Rows) == 0 || len(list.Rows) > maxResultRows {
		return nil, fault.Invalid("invalid_result", "A result file must have from 1 to {0} rows under its headings.", maxResultRows)
	}
	rows := make([]ResultRow, len(list.Rows))
	for i, source := range list.Rows {
		if rows[i], err = readResultRow(source, layout); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func readResultRow(source table.Row, layout Layout) (ResultRow, error) {
	amount, err := source.Amount(amountColumn)
	if err != nil {
		return ResultRow{}, err
	}
	account, err := source.ID(accountColumn)
	if err != nil {
		return ResultRow{}, err
	}
	row := ResultRow{Number: source.Number, References: referencesIn(source), Amount: amount, Account: PlainNumber(account)}
	if day, err := source.Day(dayColumn); err == nil { // it only serves to catch an old file
		row.Day = day
	}
	row.Status = statusOf(append([]string{source.Text(statusColumn)}, source.Every(statusColumn)...), layout)
	row.Words = fmt.Sprintf("%.*s", maxWordLetters, statement.JoinMemo(source.Joined(statusColumn), source.Joined(reasonColumn)))
	return row, nil
}

// referencesIn looks in every cell, since portals echo our columns under their own headings.
func referencesIn(row table.Row) (references []string) {
	for _, text := range row.Texts() {
		references = append(references, referencePattern.FindAllString(statement.Normalise(text), -1)...)
	}
	slices.Sort(references)
	return slices.Compact(references)
}
