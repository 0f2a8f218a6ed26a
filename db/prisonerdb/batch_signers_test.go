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
	o := batchSetup(t)
	b := o.upload(prisoner.BatchTerms{Kind: prisoner.Charges}, "1,,10,电话\n", 1, "11")
	o.Do(o.Supervisor, func(tx *db.Tx) error {
		return prisonerdb.CorrectControl(t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, prisoner.LineSum{Count: 1, Total: amount("10")}, "示例")
	})
	asked, err := o.submit(o.get(b.ID))
	assert.Equal(t, "own_request", fault.Code(o.approve(asked, err)))

	other := access.Staff(o.Clerk.Institution, "other", access.Supervisor)
	o.Do(other, func(tx *db.Tx) error {
		_, err := batchDesk.Approve(t.Context(), tx, asked.ID, "")
		return err
	})
	o.work(b.ID)
	posted := dbtest.Get(o.Books, func(tx *db.Tx) ([]ledger.Transaction, error) {
		return ledgerdb.TransactionsWhere(t.Context(), tx, `t.batch_id = $2`, b.ID)
	})
	require.Len(t, posted, 1)
	assert.Equal(t, []string{o.Clerk.Ref, other.Ref}, []string{posted[0].Maker, posted[0].Approver})
	assert.Empty(t, o.Faults())
}
