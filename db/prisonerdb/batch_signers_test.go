package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
)

func TestWhoeverEditedABatchDoesNotApproveIt(t *testing.T) {
	r := newBatchRig(t)
	b := r.upload(prisoner.BatchTerms{Kind: prisoner.Charges}, "1,,10,电话\n", 1, "11")
	r.Do(r.Supervisor, func(tx *db.Tx) error {
		return prisonerdb.CorrectControl(t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, prisoner.LineSum{Count: 1, Total: amount("10")}, "示例")
	})
	asked, err := r.submit(r.get(b.ID))
	assert.Equal(t, "own_request", fault.Code(r.approve(asked, err)))

	other := access.Staff(r.Clerk.Institution, "other", access.Supervisor)
	r.Do(other, func(tx *db.Tx) error {
		_, err := batchDesk.Approve(t.Context(), tx, asked.ID, "")
		return err
	})
	r.work(b.ID)
	posted := dbtest.Get(r.Books, func(tx *db.Tx) ([]ledger.Transaction, error) {
		return ledgerdb.TransactionsWhere(t.Context(), tx, `t.batch_id = $2`, b.ID)
	})
	require.Len(t, posted, 1)
	assert.Equal(t, []string{r.Clerk.Ref, other.Ref}, []string{posted[0].Maker, posted[0].Approver})
	assert.Empty(t, r.Faults())
}
