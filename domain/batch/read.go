package batch

import (
	"cmp"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/spending"
	"bursar/domain/table"
)

// Limits on a batch's file.
const (
	MaxLines = 50_000
	MaxBytes = 32 << 20
)

const (
	number   table.Key = "number"
	name     table.Key = "name"
	amount   table.Key = "amount"
	category table.Key = "category"
	memo     table.Key = "memo"
)

var schema = table.Schema{
	{Key: number, Required: true, Names: []string{
		"Prisoner number", "人员编号", "罪犯编号", "编号", "服刑人员编号", "囚号", "犯号", "Prisoner no", "Prisoner ID", "Account", "Account number", "账号", "Number",
	}},
	{Key: name, Names: []string{"Name", "姓名", "罪犯姓名", "服刑人员姓名", "Prisoner name", "名称"}},
	{Key: amount, Required: true, Names: []string{
		"Amount", "金额", "实发金额", "发放金额", "消费金额", "扣款金额", "调整金额", "劳动报酬", "零花钱", "Wage", "Wages", "Allowance", "Charge", "Adjustment",
	}},
	{Key: category, Names: []string{"Category", "类别", "消费类别"}},
	{Key: memo, Names: []string{"Memo", "摘要", "备注", "附言", "说明", "事由", "Note", "Notes", "Remark", "Remarks", "Reason"}},
}

// Schema is the columns of a kind of batch.
func Schema(Kind) table.Schema { return schema }

// Read returns every row of a file. A row that cannot be read comes back with its
// problem, so that all of them can be shown at once. Only a file that holds no such
// list, or can be read in two ways, is refused.
func Read(data []byte, terms Terms, options table.Options) ([]Line, error) {
	if len(data) > MaxBytes {
		return nil, fault.TooLarge("file_too_large", "A batch’s file may be at most {0} MB.", MaxBytes>>20)
	}
	list, err := table.Read(data, schema, options)
	switch {
	case err != nil:
		return nil, err
	case len(list.Rows) == 0:
		return nil, fault.Invalid("empty_batch", "The file has no rows under its header.")
	case len(list.Rows) > MaxLines:
		return nil, fault.TooLarge("too_many_rows", "A batch may have at most {0} rows, and this file has {1}.", MaxLines, len(list.Rows))
	}
	lines := make([]Line, len(list.Rows))
	for i, row := range list.Rows {
		if lines[i], err = readLine(row, terms); err == nil {
			continue
		}
		refusal, refused := fault.As(err)
		if !refused || refusal.Code == "ambiguous_amount" {
			return nil, err
		}
		lines[i].Unreadable, lines[i].Problem = true, refusal.Message
	}
	return lines, nil
}

func readLine(row table.Row, terms Terms) (Line, error) {
	var errs []error
	// Text that cannot be stored is dropped, and the row is refused for it.
	text := func(key table.Key, value string, limit int) string {
		if err := fault.CheckText("", value, limit); err != nil {
			errs = append(errs, row.At(key, err))
			return ""
		}
		return value
	}
	line := Line{
		Row: row.Number, Category: terms.Category, Number: text(number, row.Text(number), ledger.MaxNameLength),
		Name: text(name, row.Text(name), ledger.MaxNameLength), Memo: text(memo, row.Text(memo), ledger.MaxTextLength),
	}
	id, err := row.ID(number)
	if err == nil && id == "" {
		err = row.At(number, fault.Invalid("blank_cell", "The cell is empty."))
	} else if err == nil {
		line.Number = text(number, id, ledger.MaxNameLength)
	}
	errs = append(errs, err)

	if line.Amount, err = row.Amount(amount); fault.Code(err) == "ambiguous_amount" {
		return line, err
	} else if err != nil {
		line.Amount, line.Typed = 0, text(amount, row.Text(amount), ledger.MaxNameLength)
	} else if terms.Kind == Adjustments {
		err = row.At(amount, line.Amount.Abs().CheckPositive())
	} else {
		err = row.At(amount, line.Amount.CheckPositive())
	}
	errs = append(errs, err)

	if terms.Kind == Charges && !row.Blank(category) {
		if line.Category, err = spending.ParseCategory(row.Text(category)); err != nil {
			line.TypedCategory = text(category, row.Text(category), ledger.MaxNameLength)
			errs = append(errs, row.At(category, err))
		}
	}
	return line, cmp.Or(errs...)
}
