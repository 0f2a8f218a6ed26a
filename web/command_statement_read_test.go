package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/web"
)

// readStatement runs the command with no database and no settings.
func readStatement(t *testing.T, content string, flags ...string) (status int, out, errs string) {
	path := filepath.Join(t.TempDir(), "statement.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	var stdout, stderr strings.Builder
	status = web.Run(t.Context(), append([]string{"statement", "read", path}, flags...),
		web.Console{Out: &stdout, Err: &stderr, Getenv: func(string) string { return "" }})
	return status, stdout.String(), stderr.String()
}

func TestStatementReadPrintsNullForWhatTheFileDoesNotSay(t *testing.T) {
	status, out, _ := readStatement(t, "账号：1000000001\n日期,收入,余额,对方户名\n2026-12-01,200,3200,王五", "--json")
	require.Zero(t, status)
	assert.JSONEq(t, `{"format": "CSV", "statements": [{"account": "1000000001", "currency": null, "encoding": "utf-8",
		"opening": "3000.00", "closing": "3200.00", "from": null, "to": null, "warnings": [],
		"lines": [{"booked_on": "2026-12-01", "time": null, "amount": "200.00", "balance": "3200.00", "serial": null, "name": "王五",
			"account": null, "sub_account": null, "memo": null, "reference": null, "reversal": false}]}]}`, out)
}

func TestStatementReadWarnsOfBalancesAndSucceeds(t *testing.T) {
	status, out, _ := readStatement(t, "日期,收入,余额\n2026-12-01,200,3200\n2026-12-02,1,3300")
	assert.Zero(t, status)
	assert.Contains(t, out, "Row 3 has a balance of 3,300.00, but the lines before it lead to 3,201.00.")
}

func TestStatementReadAsksForTheDateOrder(t *testing.T) {
	const file = "Date,Amount\n01/12/2026,-5"
	status, _, errs := readStatement(t, file)
	assert.Equal(t, 2, status)
	assert.Contains(t, errs, "Row 2, column “Date”")
	assert.Contains(t, errs, "--date-order")

	status, out, _ := readStatement(t, file, "--date-order", "dmy")
	assert.Zero(t, status)
	assert.Contains(t, out, "2026-12-01")
}
