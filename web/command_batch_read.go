package web

import (
	"errors"
	"fmt"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

type batchReadCommand struct {
	File string             `arg:"" help:"CSV or XLSX."`
	Kind prisoner.BatchKind `enum:"wages,allowances,charges,adjustments" default:"wages" help:"Only charges have categories, and only adjustments may be negative."`
	listFlags
}

type batchRowJSON struct {
	Number   string            `json:"number"`
	Name     string            `json:"name"`
	Amount   money.Amount      `json:"amount"`
	Category settings.Category `json:"category"`
	Memo     string            `json:"memo"`
	prisoner.RowPlace
	// Free and Reserve are given where a wage list states them.
	Free    *money.Amount         `json:"free,omitempty"`
	Reserve *money.Amount         `json:"reserve,omitempty"`
	Items   []prisoner.ChargeItem `json:"items,omitempty"`
}

func (c batchReadCommand) Run(a *app) error {
	data, err := readFile(c.File, prisoner.MaxBatchBytes)
	if err != nil {
		return err
	}
	options, err := c.listOptions(prisoner.BatchSchema(c.Kind))
	if err != nil {
		return err
	}
	list, err := prisoner.ReadBatch(data, prisoner.BatchTerms{Kind: c.Kind}, settings.Settings{}, options)
	if err != nil {
		return unreadableList(c.File, err)
	}
	sum, split := prisoner.TallyLines(list.Lines).File(), prisoner.Batch{}.Split(list.Lines, 0)
	result := struct {
		Count   int            `json:"count"`
		Total   money.Amount   `json:"total"`
		Reserve money.Amount   `json:"reserve,omitzero"`
		Passed  int            `json:"passed_over"`
		Rows    []batchRowJSON `json:"rows"`
		Reading listReading    `json:"reading"`
	}{Count: sum.Count, Total: sum.Total, Reserve: split.Reserved, Reading: describeReading(list.Reading)}
	var problems []error
	for _, line := range list.Lines {
		if line.Unreadable {
			problems = append(problems, fault.Invalid("bad_rows", "{0}: {1}", c.File, line.Problem))
		}
		row := batchRowJSON{Number: line.Number, Name: line.Name, Amount: line.Amount, Category: line.Category, Memo: line.Memo, RowPlace: line.RowPlace, Items: line.Items}
		if line.Stated {
			row.Free, row.Reserve = new(line.Amount-line.Reserve), new(line.Reserve)
		}
		result.Rows = append(result.Rows, row)
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	text := sum.Say().String()
	if split.Stated > 0 {
		text += fmt.Sprintf(": %s free and %s reserved", split.Free.Grouped(), split.Reserved.Grouped())
	}
	if split.Items > 0 {
		text += fmt.Sprintf(", added up from %d items", split.Items)
	}
	for _, passed := range list.Reading.Passed {
		result.Passed += passed.Count
	}
	return a.report(result, result.Reading.under(text))
}
