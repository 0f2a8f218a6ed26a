package web

import (
	"errors"

	"bursar/domain/batch"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/spending"
	"bursar/domain/table"
)

type batchReadCommand struct {
	File        string            `arg:"" help:"CSV or XLSX."`
	Kind        batch.Kind        `enum:"wages,allowances,charges,adjustments" default:"wages" help:"Only charges have categories, and only adjustments may be negative."`
	DecimalMark table.DecimalMark `enum:",point,comma" default:"" placeholder:"point|comma" help:"How to read an amount such as 1.200, where the file does not show it."`
}

type batchRowJSON struct {
	Number   string            `json:"number"`
	Name     string            `json:"name"`
	Amount   money.Amount      `json:"amount"`
	Category spending.Category `json:"category"`
	Memo     string            `json:"memo"`
}

func (c batchReadCommand) Run(a *app) error {
	data, err := readFile(c.File, batch.MaxBytes)
	if err != nil {
		return err
	}
	lines, err := batch.Read(data, batch.Terms{Kind: c.Kind}, table.Options{DecimalMark: c.DecimalMark})
	if err != nil {
		return unreadable(c.File, err)
	}
	sum := batch.Count(lines).File()
	result := struct {
		Count int            `json:"count"`
		Total money.Amount   `json:"total"`
		Rows  []batchRowJSON `json:"rows"`
	}{Count: sum.Count, Total: sum.Total}
	var problems []error
	for _, line := range lines {
		if line.Unreadable {
			problems = append(problems, fault.Invalid("bad_rows", "{0}: {1}", c.File, line.Problem))
		}
		result.Rows = append(result.Rows, batchRowJSON{line.Number, line.Name, line.Amount, line.Category, line.Memo})
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	return a.report(result, sum.Say().String())
}
