package table_test

import (
	"fmt"

	"bursar/domain/format/table"
)

func ExampleRead() {
	schema := table.Schema{
		{Key: "number", Names: []string{"编号", "Number"}, Required: true},
		{Key: "wage", Names: []string{"金额", "Amount"}, Required: true},
	}
	file := "十二月劳动报酬\n\n金额（元）;编号\n1.020,50;4401000001\nabc;4401000002\n合计;\n"

	list, err := table.Read([]byte(file), schema, table.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, row := range list.Rows {
		wage, err := row.Amount("wage")
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(row.Text("number"), wage)
	}
	// Output:
	// 4401000001 1020.50
	// Row 5, column “金额（元）”: “abc” is not an amount. Write it like 1,020.50.
}
