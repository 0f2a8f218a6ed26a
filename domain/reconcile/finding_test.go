package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func TestPaidPayoutIsMissingOnceTheBankShouldHaveShownIt(t *testing.T) {
	t.Parallel()
	paid := sent(ledger.Success)
	for name, c := range map[string]struct {
		payout   payout.Payout
		through  calendar.Day // of gapless statements
		figure   calendar.Day
		open     []discrepancy.Discrepancy
		findings int
	}{
		"statements end on its day":  {paid, day, day + 2, nil, 0},
		"they have the next day":     {paid, day + 1, day + 1, nil, 1},
		"the balance is 3 days on":   {paid, 0, day + 3, nil, 1},
		"it is still in transit":     {sent(ledger.Timeout), day + 9, day + 9, nil, 0},
		"a waiting debit may be its": {paid, day + 9, day + 9, open(discrepancy.Finding{Candidates: []string{paid.ID.String()}}), 0},
		"a held line may be its":     {paid, day + 9, day + 9, open(reconcile.PossibleDuplicate(stored(1, statement.Held, -500))), 0},
		"it was missing already":     {paid, 0, day, open(discrepancy.Finding{Key: match.MissingKey(paid.Transaction), Transaction: paid.ID}), 1},
	} {
		findings := reconcile.Missing([]payout.Payout{c.payout}, c.open, covering(day-5, c.through), stated(0, c.figure), time.UTC)
		require.Len(t, findings, c.findings, name)
		for _, finding := range findings {
			assert.True(t, reconcile.IsMissing(finding), name)
			assert.Zero(t, finding.Unbooked, "%s: it is in transit, and no part of the difference", name)
		}
	}
}

func TestGapsOfOneDayAreToldApartAndExplainTheirSums(t *testing.T) {
	t.Parallel()
	findings := reconcile.Gaps(bank.ID, []statement.Gap{{Before: day, Missing: 200}, {Before: day, Missing: -50}})
	assert.Equal(t, []string{"chain:2026-03-02:1", "chain:2026-03-02:2"}, []string{findings[0].Cause, findings[1].Cause})
	assert.True(t, reconcile.IsGap(findings[0]))
	_, left := reconcile.Books{GeneralLedger: 1000, Figure: stated(1150, day)}.Against(open(findings...))
	assert.Zero(t, left)
}

func TestEachFaultOfTheBooksIsADiscrepancyOfItsOwn(t *testing.T) {
	t.Parallel()
	of := func(text phrase.Text) discrepancy.Finding {
		return reconcile.Fault(bank.ID, 1, "4401000011", phrase.Message{Text: text})
	}
	assert.Equal(t, discrepancy.BrokenSeal, of("The seal is broken.").Kind)
	assert.Equal(t, discrepancy.BooksInconsistent, of("It is 1 short.").Kind)
	assert.NotEqual(t, of("It is 1 short.").Key, of("It is 2 short.").Key)
	assert.True(t, reconcile.IsFault(of("It is 1 short.")))
}

func TestUnconfirmedLinesMakeOneFinding(t *testing.T) {
	t.Parallel()
	assert.Empty(t, reconcile.Unconfirmed{}.Findings(bank.ID, stated(0, day)))
	findings := reconcile.Unconfirmed{Lines: 3, Credits: 700, Debits: 200}.Findings(bank.ID, stated(0, day))
	require.Len(t, findings, 1)
	assert.True(t, reconcile.IsUnconfirmed(findings[0]))
	assert.EqualValues(t, 500, findings[0].Amount)
}

func TestPayoutIsProvedUnpaidOnlyByGaplessStatementsWithNoDebitForIt(t *testing.T) {
	t.Parallel()
	prove := func(coverage statement.Coverage, unexplained ...statement.Stored) error {
		return reconcile.ProveUnpaid(sent(ledger.Timeout), bank, coverage, unexplained, time.UTC)
	}
	require.NoError(t, prove(covering(day, day), stored(1, statement.Unexplained, -499)))
	assert.Equal(t, "statement_needed", fault.Code(prove(covering(day-5, day-1))))
	assert.Equal(t, "debit_seen", fault.Code(prove(covering(day, day), stored(1, statement.Unexplained, -500))))
}
