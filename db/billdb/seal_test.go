package billdb_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/jobs/exchangesim"
)

func TestOnlyTheReviewedBillsAndInterestAreSent(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	picked, other := r.hold(1000*money.Yuan), r.hold(1000*money.Yuan)
	discount := application(bill.Discount, acceptor, picked, 1000*money.Yuan, "")
	discount.Terms = bill.Terms{Rate: 36_000, DiscountOn: today, BankInterest: 910}
	id := r.apply(discount)

	moveLock := func(to bill.Piece) {
		r.exec(fmt.Sprintf(`with moved as (update bill_locks set piece_id = %[1]d)
			update bill_pieces set available = case id when %[1]d then 0 else amount end`, to.ID))
	}
	moveLock(other)
	assert.Equal(t, "broken_seal", fault.Code(r.tryApprove(id)))
	moveLock(picked)

	assert.Equal(t, "9.10", r.trades(r.approve(id))[0].Interest.Grouped())
}

func TestAMessageChangedInTheOutboxIsNotSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	id := r.approve(r.apply(application(bill.Endorse, supplier, r.hold(1000), 300, "")))
	redirect := func(from, to string) {
		r.exec(fmt.Sprintf(`update bill_messages set body = convert_to(replace(convert_from(body, 'utf8'), '%s', '%s'), 'utf8')`, from, to))
	}
	redirect(supplier.Account, "8800009999")
	r.call()
	require.Len(t, r.parked(), 1)
	assert.Contains(t, r.parked()[0].Reason.String(), "changed outside Bursar")
	assert.Equal(t, bill.Sent, r.trades(id)[0].State)

	redirect("8800009999", supplier.Account)
	no := r.parked()[0].No
	require.NoError(t, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		return billdb.RetryMessage(ctx, tx, no)
	}))
	r.call()
	assert.Equal(t, bill.Done, r.state(id))
}

func TestOnlyTheReviewedPayeeAndAmountArePaid(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	r.openChannel()
	r.fund(1000)
	r.hear(request(bill.Present, r.stock(bill.Payable, r.face(), 1000).Face, 1, 1000))
	id, err := r.tryAnswer(r.waiting()[0], true)
	require.NoError(t, err)
	r.exec(`update bill_requests set interest = 1`)
	assert.Equal(t, "broken_seal", fault.Code(r.tryApprove(id)))
	r.exec(`update bill_requests set interest = 0`)
	r.approve(id)

	r.exec(`update bill_businesses set counterparty = jsonb_set(counterparty, '{account}', '"8800009999"')`)
	r.call()
	assert.True(t, r.trades(id)[0].Owing)
	assert.Equal(t, "business_changed", fault.Code(r.payOwing(id)))
	assert.Equal(t, money.Amount(1000), r.House(ledger.BillProceeds).Available())

	r.exec(`update bill_businesses set counterparty = jsonb_set(counterparty, '{account}', '"8800000001"')`)
	require.NoError(t, r.payOwing(id))
	assert.Zero(t, r.House(ledger.BillProceeds).Available())
}
