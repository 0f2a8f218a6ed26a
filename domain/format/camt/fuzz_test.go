package camt_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/camt"
	"bursar/domain/format/charset"
	"bursar/domain/money"
)

// The cases are in package bankfile, which also checks the balances.
func FuzzRead(f *testing.F) {
	fixture, err := os.ReadFile("../bankfile/testdata/statement.xml")
	require.NoError(f, err)
	f.Add(fixture)
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := charset.Decode(data, charset.UTF8)
		if err != nil {
			t.Fatal(err)
		}
		statements, err := camt.Read(text)
		require.Equal(t, err == nil, fault.Code(err) == "", err)
		for _, s := range statements {
			for _, line := range s.Lines {
				require.NotZero(t, line.BookedOn)
				require.LessOrEqual(t, line.Amount.Abs(), money.Max)
			}
		}
	})
}
