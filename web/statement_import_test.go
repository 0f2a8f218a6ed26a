package web_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func importStatement(site *webtest.Site, text string, flags ...string) webtest.Result {
	return site.Run(append([]string{"statement", "import", site.File("statement.csv", text), "--bank-account", webtest.BankAccount}, flags...)...)
}

func TestCommandRefusesAFileThatCannotBeRight(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	const unsigned = "交易日期,交易金额,摘要\n2025-12-01,200.00," + webtest.Zhang + "\n"
	ahead := "交易日期,收入金额\n" + time.Now().AddDate(0, 11, 0).Format(time.DateOnly) + ",70000.00\n"
	for file, cause := range map[string]string{unsigned: "--all-money-in", ahead: "in the future"} {
		result := importStatement(site, file)
		assert.Equal(t, 2, result.Status)
		assert.Contains(t, result.Err, cause)
	}
	assert.Zero(t, webtest.Value[int64](site, `select count(*) from statement_files`))
	require.Zero(t, importStatement(site, unsigned, "--all-money-in").Status)
	assert.Zero(t, importStatement(site, unsigned).Status, "the same file credits nothing")
	assert.NotContains(t, importStatement(site, "交易日期,交易金额,摘要\n2025-12-02,+50.00,"+webtest.Zhang+"\n").Err, "money in", "a plus is a sign")
	assert.EqualValues(t, 25000, depositsTo(site, webtest.Zhang))
}

func TestVerifyFindsStatementsThatWereChanged(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	require.Zero(t, importStatement(site, familyStatement).Status)
	site.MustRun("verify")
	_, err := site.DB.Pool.Exec(t.Context(), `
		update statement_lines set amount = amount + 1 where serial = 'A1';
		delete from statement_lines where serial = 'A4';
		update statement_files set content = content || 'x'`)
	require.NoError(t, err)

	result := site.Run("verify")
	assert.Equal(t, 1, result.Status)
	for _, fault := range []string{"line 1, booked on 2025-12-01, is broken", "line 4 has been removed", "statement.csv no longer has", "3 faults"} {
		assert.Contains(t, result.Out, fault)
	}
}

func TestOriginalIsDownloadedByteForByte(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	const original = "\ufeff交易日期,收入金额,摘要\r\n2025-12-01,1.00,<b>生活费</b>\r\n"
	require.Zero(t, importStatement(site, original).Status)
	download := site.SignIn(access.Auditor).Get("/statements/1").Follow("Download the original")
	assert.Equal(t, original, download.Body)
	assert.Regexp(t, `^attachment;.*statement\.csv`, download.Header.Get("Content-Disposition"))
	assert.Equal(t, "/login", site.Visitor().Get("/statements/1/original").URL.Path)
}
