package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const brokenSeal = "broken_seal"

func (r payoutRig) edit(sql string, id ref.ID) {
	r.t.Helper()
	edited, err := r.DB.Pool.Exec(r.t.Context(), sql, id)
	require.NoError(r.t, err)
	require.NotZero(r.t, edited.RowsAffected(), sql)
}

func TestAPayoutChangedInTheDatabaseIsNotSent(t *testing.T) {
	r := payoutLoad(t, strings.Replace(payoutSiteFile(), `"5000.00"`, `"700.00"`, 1))
	redirected, unreviewed := r.payFrom(webtest.Wang, amount+1), r.payFrom(webtest.Zhang, amount+1)
	require.NoError(t, r.approve(access.Supervisor, r.reviewOf(redirected)))
	r.edit(`update payouts set to_account = '9999999999' where id = $1`, redirected)
	r.edit(`update payouts set approved = true where id = $1`, unreviewed)
	found := r.Run("verify")
	assert.Equal(t, 1, found.Status)
	assert.Contains(t, found.Out, webtest.Wang+": The seal on payout "+redirected.String())
	assert.Contains(t, found.Out, webtest.Zhang+": The seal on payout "+unreviewed.String())

	r.Farm.SetLocked(device, true)
	r.Serve()
	raised := r.payFrom(webtest.Li, amount)
	r.Await("the pause", r.paused)
	r.edit(`update farm_tasks set request = jsonb_set(request, '{amount}', '"7000.00"') where payout_id = $1`, raised)
	r.Farm.SetLocked(device, false)

	for _, id := range []ref.ID{redirected, unreviewed, raised} {
		assert.True(t, r.settle(id).Dead())
		assert.Equal(t, []string{brokenSeal}, r.doubts(id))
		require.NoError(t, r.cancel(id))
	}
	assert.Empty(t, r.Farm.Payments())
	assert.Contains(t, r.MustRun("verify"), "Notice: The seal on payout "+redirected.String())
	r.await(r.payFrom(webtest.Li, amount), ledger.Success)
}

func TestAnEditCannotMakeASentPayoutLookUnsent(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile("backoff: 10ms", "max_compensations: 2"))
	stop := r.Serve()
	edits := map[ref.ID]string{}
	for at, sql := range []string{
		`update payout_attempts set standing = 'open', open_sends = 0 where payout_id = $1`,
		`update payout_attempts set standing = 'void' where payout_id = $1`,
		`update payout_attempts set number = 7 where payout_id = $1`,
		`update payout_attempts set sent_at = sent_at + interval '9 days' where payout_id = $1`,
		`with gone as (delete from payout_attempts where payout_id = $1) update payouts set attempts = 0 where id = $1`,
	} {
		r.Farm.Script(farmsim.UnknownPaid)
		edits[r.settle(r.payFrom(webtest.Wang, money.Yuan+money.Amount(at))).ID] = sql
	}
	stop()
	r.MustRun("verify")
	for id, sql := range edits {
		r.edit(sql, id)
	}
	found := r.Run("verify")
	require.NoError(t, evidencedb.Sweep(t.Context(), r.DB, evidencedb.FolderIn(r.Env["BURSAR_DATA"], r.DB.Keys), evidencedb.SliceRows, func() bool { return true }))
	for id, sql := range edits {
		assert.Contains(t, found.Out, "payout "+id.String()+" is broken", sql)
		assert.Contains(t, r.doubts(id), brokenSeal, sql)
		assert.Equal(t, brokenSeal, fault.Code(r.cancel(id)), sql)
		assert.Equal(t, brokenSeal, fault.Code(r.get(id).CheckRuling()), sql)
		r.Write(access.Clerk, func(tx *db.Tx) error {
			return payoutdb.SettleByLine(t.Context(), tx, id, phrase.Literal("on the statement"))
		})
		assert.True(t, r.get(id).Tampered, "a later write must not seal the edit: %s", sql)
	}
}

func TestAnotherTasksFailureIsNoProof(t *testing.T) {
	r := payoutStart(t, "backoff: 10ms", "max_compensations: 2")
	r.Farm.Script(farmsim.ReviewMismatch)
	r.settle(r.payFrom(webtest.Wang, amount))
	id := r.settle(r.pay(farmsim.UnknownPaid)).ID
	r.edit(`update farm_tasks set task_id = (select task_id from farm_tasks order by id limit 1) where payout_id = $1`, id)
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.AskFarmAgain(t.Context(), tx, id) })

	assert.Len(t, r.settle(id).Attempts, 1)
	assert.Contains(t, r.doubts(id), brokenSeal)
	assert.Len(t, r.Farm.Payments(), 2)
	r.requireMoney(ledger.Timeout)
}

func TestVerifyNamesAPayoutWhoseRecordIsGone(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	id := r.pay()
	r.payFrom(webtest.Li, amount)
	r.edit(`delete from payouts where id = $1`, id)
	assert.Regexp(t, "(?s)The record of payout "+id.String()+" is gone.*: 1 fault", r.Run("verify").Out)
}
