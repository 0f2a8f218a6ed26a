package bankfile_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/format/bankfile"
	"bursar/domain/money"
)

// Public sample files are kept beside the repository, not in it.
const (
	publicSamples = "../../../../shared/statements"
	publicSources = "WoLpH/mt940, deb-sig/double-entry-generator, genkgo/camt, viafintech/camt_parser and sebastienrousseau/bankstatementparser"
)

func TestPublicSamplesGiveTheirTotals(t *testing.T) {
	listing, err := os.Open(filepath.Join(publicSamples, "expected.tsv"))
	if os.IsNotExist(err) {
		t.Skipf("needs public statement files and their totals, which are kept outside the repository: %v. The files come from %s on GitHub",
			err, publicSources)
	}
	require.NoError(t, err)
	defer listing.Close()
	reader := csv.NewReader(listing)
	reader.Comma, reader.LazyQuotes = '\t', true
	records, err := reader.ReadAll()
	require.NoError(t, err)

	for _, record := range records[1:] {
		want := map[string]string{}
		for at, name := range records[0] {
			want[name] = record[at]
		}
		t.Run(want["file"], func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(publicSamples, want["file"]))
			require.NoError(t, err)
			file, err := bankfile.Statements(data, bankfile.Options{})
			require.NoError(t, err)

			var in, out money.Amount
			var days []calendar.Day
			var currencies []string
			unbalanced := false
			for _, s := range file.Statements {
				sumIn, sumOut := s.Totals()
				in, out, currencies = in+sumIn, out+sumOut, append(currencies, s.Currency)
				unbalanced = unbalanced || s.CheckBalanced() != nil
				for _, line := range s.Lines {
					days = append(days, line.BookedOn)
				}
			}
			if count := strconv.Itoa(len(days)); !strings.Contains(want["note"], count+" lines if batches are split") {
				assert.Equal(t, want["lines"], count)
			}
			assert.Equal(t, want["money_in"], in.String())
			assert.Equal(t, want["money_out"], out.String())
			assert.Equal(t, want["first_date"], slices.Min(days).String())
			assert.Equal(t, want["last_date"], slices.Max(days).String())
			assert.Equal(t, strings.Contains(want["note"], "NOT ADD UP"), unbalanced)
			if !strings.Contains(want["note"], "currency not stated") {
				assert.Equal(t, want["currency"], strings.Join(slices.Compact(currencies), "+"))
			}
			if want["opening"] != "" {
				assert.Equal(t, want["opening"], file.Statements[0].Opening.String())
			}
			if want["closing"] != "" {
				assert.Equal(t, want["closing"], file.Statements[len(file.Statements)-1].Closing.String())
			}
		})
	}
}
