package payout

import (
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/table"
)

// RowStatus is what a row of a result file says of its payment.
type RowStatus int

// The statuses.
const (
	RowUnclear RowStatus = iota
	RowPaid
	RowFailed
)

// Only a whole cell counts: 提交成功 (submitted successfully) is no payment, and 不成功
// contains 成功. A return (退汇) is left out, since its money did leave.
var (
	paidWords = []string{
		"成功", "交易成功", "支付成功", "付款成功", "转账成功", "汇款成功", "代发成功", "代付成功", "入账成功", "已支付", "已付款",
		"轉帳成功", "success", "successful", "succeeded", "paid", "สำเร็จ",
	}
	failedWords = []string{
		"失败", "交易失败", "支付失败", "付款失败", "转账失败", "汇款失败", "代发失败", "代付失败", "处理失败", "不成功", "银行拒绝",
		"失敗", "交易失敗", "轉帳失敗", "failed", "failure", "rejected", "unsuccessful", "ไม่สำเร็จ",
	}
)

// CheckStatuses refuses a layout by which one word would mean both paid and failed.
func CheckStatuses(layout Layout) error {
	for _, word := range slices.Concat(layout.PaidStatuses, layout.FailedStatuses) {
		if isAmong(word, paidWords, layout.PaidStatuses) == isAmong(word, failedWords, layout.FailedStatuses) {
			return fault.Invalid("invalid_layout", "The status “{0}” must mean either paid or failed.", word).On("paid_statuses")
		}
	}
	return nil
}

// statusOf reads a row's status cells, the main one first. Paid needs every cell to
// say so. Failed allows others to give the reason, since a reviewer reads them.
func statusOf(cells []string, layout Layout) RowStatus {
	paid := func(cell string) bool { return isAmong(cell, paidWords, layout.PaidStatuses) }
	switch {
	case len(cells) == 0 || cells[0] == "":
		return RowUnclear
	case !slices.ContainsFunc(cells, func(cell string) bool { return !paid(cell) }):
		return RowPaid
	case isAmong(cells[0], failedWords, layout.FailedStatuses) && !slices.ContainsFunc(cells, paid):
		return RowFailed
	}
	return RowUnclear
}

func isAmong(cell string, usual, own []string) bool {
	folded := foldStatus(cell)
	return folded != "" && slices.ContainsFunc(slices.Concat(usual, own), func(word string) bool { return foldStatus(word) == folded })
}

// foldStatus keeps the marks that change a meaning: -1 is not 1, and “paid?” is not paid.
func foldStatus(cell string) string {
	folded := table.Fold(cell)
	if strings.ContainsAny(cell, "?？") {
		return folded + "?"
	}
	if strings.IndexAny(strings.TrimSpace(cell), "-−－") == 0 {
		return "-" + folded
	}
	return folded
}
