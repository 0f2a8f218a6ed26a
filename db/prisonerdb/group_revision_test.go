package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

// twoRevisions returns a transfer as it was first sent, and as it was paid again without prisoner 1.
func twoRevisions(s *groupSite) (first, second prisoner.GroupRecord) {
	first = s.send(threeRows)
	s.cancel(first.ID)
	readmit(s.tb, s.Books, "1")
	s.approved(s.payAgain(first.ID))
	return first, s.group(first.ID)
}

func TestAnEarlierRevisionIsLoadedOnceItsMoneyHasCome(t *testing.T) {
	here, there := sendingSite(t), otherInstallation(t)
	first, second := twoRevisions(here)
	later := there.receive(second.List, "")
	_, _, err := there.load(first.List, "")
	require.Equal(t, "handover_outdated", fault.Code(err), "a file that merely comes late admits nobody")

	there.bankShows(first.List.Total, first.List.From, here.Transaction(first.Payout).Memo)
	id := there.receive(first.List, "1 71")
	there.matchLast(match.Request{Records: []string{match.RecordKey(match.KindReceipt, id)}})
	assert.Equal(t, prisoner.GroupGivenUp, there.group(later).State)
	_, _, err = there.load(second.List, "")
	assert.Equal(t, "handover_received", fault.Code(err))
	there.bankShows(second.List.Total, second.List.From, here.Transaction(second.Payout).Memo)
	assert.Equal(t, asTheyWere, there.buckets("71", "2", "3"), "the second payment credits nobody")
	assert.Equal(t, 300*money.Yuan, there.Account("3").Owed)
}

func TestRevisionsReplaceEachOtherUntilOneIsCredited(t *testing.T) {
	here, there := sendingSite(t), otherInstallation(t)
	first, second := twoRevisions(here)
	there.receive(first.List, "1 71")
	later := there.receive(second.List, "")
	there.Do(there.Clerk, func(tx *db.Tx) error {
		return statementdb.CancelReceipt(t.Context(), tx, later, phrase.Literal("示例"))
	})
	there.receive(first.List, "")
	there.receive(second.List, "")
	for _, g := range []prisoner.GroupRecord{second, first} {
		there.bankShows(g.List.Total, g.List.From, here.Transaction(g.Payout).Memo)
	}
	_, _, err := there.load(first.List, "")
	assert.Equal(t, "handover_received", fault.Code(err))
	assert.Equal(t, "0.00 0.00 0.00, 0.00 30.00 60.00", there.buckets("71", "2"))
}

func TestARevisionsNumberIsNeverUsedForAnotherList(t *testing.T) {
	s := sendingSite(t)
	g := s.pay(threeRows)
	s.bankReturns(g, g.List.Total)
	readmit(t, s.Books, "1")
	s.approved(s.payAgain(g.ID))
	s.cancel(g.ID)
	s.undoLast()
	s.rebookReturn(g)
	s.Do(s.Clerk, func(tx *db.Tx) error {
		next, err := prisonerdb.StillToPay(t.Context(), tx, s.group(g.ID))
		assert.Equal(t, 3, next.List.Revision)
		return err
	})
}
