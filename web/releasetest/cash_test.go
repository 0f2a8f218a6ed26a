package releasetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/web/webtest"
)

func TestSignedDaysKeepTheirHeadsAndCashInADrawerGetsItsOwn(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		t.Helper()
		ctx, site := t.Context(), f.restore(t)
		require.NoError(t, site.DB.Read(ctx, access.Operator(firstInstitution), func(tx *db.Tx) error {
			sheets, err := daydb.Sheets(ctx, tx, tx.Day, day.MaxPaperDays)
			require.NoError(t, err)
			require.NotEmpty(t, sheets)
			for _, sheet := range sheets {
				trial, err := daydb.TrialBalance(ctx, tx, day.Period{From: sheet.Day, To: sheet.Day})
				require.NoError(t, err)
				assert.Equal(t, sheet.Trial(), trial, sheet.Day)
			}

			unbanked, err := prisonerdb.CashSheets(ctx, tx, prisonerdb.CashSheetFilter{Unbanked: true}, db.Page{Limit: 100})
			require.NoError(t, err)
			var inDrawers money.Amount
			for _, sheet := range unbanked {
				inDrawers += sheet.InTransit
			}
			trial, err := daydb.TrialBalance(ctx, tx, day.Period{From: sheets[0].Day, To: tx.Day})
			require.NoError(t, err)
			assert.Empty(t, trial.Faults())
			require.Equal(t, ledger.CashHead, trial[0].Head)
			inBox := webtest.Value[money.Amount](site, `select coalesce(-sum(book), 0)::bigint from accounts where kind = 'cash'`)
			assert.Equal(t, inDrawers+inBox, trial[0].Closing)
			return nil
		}))
	})
}
