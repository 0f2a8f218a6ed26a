package e2e_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/web/webtest"
)

func TestImportIsWholeAndSafeToRepeat(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	run := func(text, holder string) webtest.Result {
		return site.Run("bills", "import", site.File("bills.csv", text), "--holder", holder, "--json")
	}
	counts := func() (report struct {
		Rows, New, Known int
		Amount           string
	},
	) {
		require.NoError(t, json.Unmarshal([]byte(run(portalExport, "H01").Out), &report))
		return report
	}
	assert.Equal(t, "{Rows:3 New:3 Known:0 Amount:1380.00}", fmt.Sprintf("%+v", counts()))
	assert.Equal(t, "{Rows:3 New:0 Known:3 Amount:0.00}", fmt.Sprintf("%+v", counts()))

	fresh := header + billRow(number(4), "1-100", "1.00", 30)
	for says, result := range map[string]webtest.Result{
		"Row 3: The range 100100–100199 overlaps 101–100100": run(fresh+billRow(large, "100100-100199", "1.00", 90), "H01"),
		"is worth 1.00, but the amount is 2.00":              run(fresh+billRow(number(5), "1-100", "2.00", 90), "H01"),
		"no holder with the code “H09”":                      run(fresh, "H09"),
		"No column of the file":                              run("a,b\n1,2\n", "H01"),
	} {
		assert.Equal(t, 2, result.Status, says)
		assert.Contains(t, result.Err, says)
	}
	assert.Equal(t, 3, webtest.Value[int](site, `select count(*) from bills`))

	mistyped := number(6)[:29] + string('0'+(number(6)[29]-'0'+1)%10)
	assert.Contains(t, run(header+billRow(mistyped, "1-100", "1.00", 30), "H01").Out, "The check digit of bill "+mistyped)
	site.MustRun("verify")

	_, err := site.DB.Pool.Exec(t.Context(), `update bill_pieces set available = available - 1 where range_start = 101`)
	require.NoError(t, err)
	damaged := site.Run("verify", "--json")
	assert.Equal(t, 1, damaged.Status)
	assert.Contains(t, damaged.Out, "999.99 available and 0.00 locked do not make 1,000.00")
}

func TestTheSampleExportIsImported(t *testing.T) {
	t.Parallel()
	file := webtest.Shared(t, "examples/bills.csv")
	assert.Contains(t, webtest.New(t).MustRun("bills", "import", file, "--holder", "H01"), "3 new, worth 581,000.00")
}

func TestALaterSiteFileLinksAndMovesTheExchange(t *testing.T) {
	t.Parallel()
	const plain = "institutions: [{code: T01, name: 示例监狱}]\nbank_accounts: []\naccounts: []\n"
	site := webtest.NewFrom(t, plain)
	var first, second struct{ URL string }
	site.Background(&first, "simulate", "exchange", "--listen", "127.0.0.1:0")
	site.Background(&second, "simulate", "exchange", "--listen", "127.0.0.1:0")
	site.Serve()
	for _, url := range []string{first.URL, second.URL} {
		site.MustRun("init", site.File("site.yaml", plain+"exchanges: [{member: T01, poll_every: 50ms, base_url: '"+url+"'}]\n"))
		site.Await("a poll", func() bool {
			return webtest.Value[bool](site, `select base_url = $1 and polled_at is not null and failure = '' from bill_exchanges`, url)
		})
	}
}
