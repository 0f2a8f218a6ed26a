package site_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/payout"
	"bursar/domain/site"
)

func TestColumnsAreReadAsTyped(t *testing.T) {
	fields, current := site.ChannelFields(payout.ByFile), payout.Settings{Layout: new(payout.DefaultLayout())}
	current.Timeout = payout.DefaultSettings(payout.ByFile).Timeout
	read := func(columns string) ([]site.FieldChange, error) {
		var typed []string
		for _, f := range fields {
			if typed = append(typed, f.Text(current)); f.Name == "columns" {
				typed[len(typed)-1] = columns
			}
		}
		return fields.Read(current, typed)
	}
	changes, err := read("金额（元）＝ Amount\r\n\r\n=to_account\r\n币种 = “人民币”\r\na=b = \"x = y\"")
	require.NoError(t, err)
	next, err := fields.Apply(current, changes)
	require.NoError(t, err)
	assert.Equal(t, []payout.Column{
		{Field: payout.FieldAmount, Heading: "金额（元）"}, {Field: payout.FieldToAccount},
		{Field: payout.FieldText, Heading: "币种", Text: "人民币"}, {Field: payout.FieldText, Heading: "a=b", Text: "x = y"},
	}, next.Layout.Columns)
	assert.Equal(t, payout.DefaultLayout(), *current.Layout, "the settings in force are left alone")

	for _, bad := range []string{"金额 = amuont", "amount", `币种 = "人民币`} {
		_, err := read(bad)
		assert.ErrorContains(t, err, bad)
	}
}
