package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/web/server"
	"bursar/web/webtest"
)

func (m recoveryMachine) approveRequest(id ref.ID) {
	m.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(m.t.Context(), tx, id, "")
		return err
	})
}

func (m recoveryMachine) askToTransfer() (id ref.ID) {
	m.Write(access.Clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(m.t.Context(), tx, webtest.BankAccount)
		require.NoError(m.t, err)
		roster, err := prisoner.ReadGroup([]byte("编号,姓名\n"+webtest.Zhang+",张三\n"+webtest.Li+",李四\n"), table.Options{})
		require.NoError(m.t, err)
		asked, err := prisonerdb.RequestGroup(m.t.Context(), tx, dbtest.NewID().String(), prisonerdb.GroupRequest{
			GroupTerms: prisoner.GroupTerms{BankAccount: bank.ID, Day: tx.Day, Reference: "示例调字第1号"}, Roster: roster,
			Payee: payout.Payee{Bank: "KTB", Account: "9300000002", Name: "示例第二监狱"},
		})
		id = asked.ID
		return err
	})
	return id
}

func (m recoveryMachine) askToPayList() (id ref.ID) {
	m.Write(access.Clerk, func(tx *db.Tx) error {
		list, err := payoutdb.UploadList(m.t.Context(), tx, dbtest.NewID().String(), "示例", []byte("人员编号,姓名,金额,收款人户名,收款银行,收款账号\n"+
			webtest.Zhang+",张三,30,示例药房,KTB,"+payeeAccount+"\n"+webtest.Li+",李四,30,示例药房,KTB,"+payeeAccount+"\n"), table.Options{})
		require.NoError(m.t, err)
		asked, err := payoutdb.SubmitList(m.t.Context(), tx, dbtest.NewID().String(), list.ID, list.Rows.Version())
		id = asked.ID
		return err
	})
	return id
}

func TestAGroupOrAListThatWasPaidInTheLostTimeIsPaidOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ask            func(recoveryMachine) ref.ID
		revived        bool
		paid, debits   string
		settled, books string
	}{
		"a group awaits review again": {recoveryMachine.askToTransfer, true, "success", "1 debit", "success*", "0 0 700000"},
		"a group is sent again":       {recoveryMachine.askToTransfer, false, "success", "1 debit", "success*", "0 0 700000"},
		"a list awaits review again":  {recoveryMachine.askToPayList, true, "success success", "2 debits", "success* success*", "97000 197000 700000"},
		"a list is uploaded again":    {recoveryMachine.askToPayList, false, "success success", "2 debits", "success* success*", "97000 197000 700000"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := farmMachine(t)
			var asked ref.ID
			if c.revived {
				asked = c.ask(m)
			}
			load, lastNight := m.Dump(), m.copied()
			if !c.revived {
				asked = c.ask(m)
			}
			m.approveRequest(asked)
			stop := m.Serve()
			m.awaitStates(c.paid)
			stop()
			payments := m.Farm.Payments()

			o := lastNight.on(load()).staffed()
			o.sayLastReceipt(recoveryFields{"none": "true"})
			o.clerk.Get("/recovery").Submit("Fetch the lines from Farm", nil)
			o.await("Nothing explains " + c.debits)
			if !c.revived {
				asked = c.ask(o.recoveryMachine)
			}
			o.approveRequest(asked)
			o.awaitStates(c.settled)
			o.approve(o.ask(recoveryFields{}))
			o.await("No work is known to be missing")

			require.Equal(t, c.books, webtest.Value[string](o.Site, `select string_agg(book::text, ' ' order by number) from accounts where kind = 'prisoner'`))
			require.Zero(t, webtest.Value[int](o.Site, `select count(*) from discrepancies where closed_at is null`))
			require.Equal(t, payments, m.Farm.Payments())
			o.MustRun("verify")
		})
	}
}

func TestAGroupWhoseDebitWasEnteredAsSomeoneElsesIsStopped(t *testing.T) {
	t.Parallel()
	m := farmMachine(t)
	load, lastNight := m.Dump(), m.copied()
	m.approveRequest(m.askToTransfer())
	stop := m.Serve()
	m.awaitStates("success")
	stop()

	o := lastNight.on(load()).staffed()
	o.sayLastReceipt(recoveryFields{"none": "true"})
	o.clerk.Get("/recovery").Submit("Fetch the lines from Farm", nil)
	o.await("Nothing explains 1 debit")
	o.Write(access.Clerk, func(tx *db.Tx) error {
		payer, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Wang)
		require.NoError(t, err)
		_, _, err = payoutdb.Create(t.Context(), tx, payoutdb.Request{
			ID: dbtest.NewID(), Account: payer.ID, Amount: 3000 * money.Yuan, Payee: payout.Payee{Bank: "KTB", Account: "9300000002", Name: "示例第二监狱"},
		})
		return err
	})
	o.approveRequest(webtest.Value[ref.ID](o.Site, `select id from reviews where state = 'pending'`))
	o.awaitStates("success*")

	o.approveRequest(o.askToTransfer())
	o.clerk.Get("/payouts/stuck").Expect("was entered for a payment that the books had lost")
}

func TestTheTotalOfALostListSettlesItOnceItIsMarkedAsSent(t *testing.T) {
	t.Parallel()
	m := recoveryMachine{webtest.NewFrom(t, strings.Replace(fileSite, `{ number: "3301000003", name: 王五, bank_account: "9000000001", personal: "7000.00" }`,
		`{ number: "`+webtest.Zhang+`", name: 张三, bank_account: "9000000001", personal: "3000.00" }
  - { number: "`+webtest.Li+`", name: 李四, bank_account: "9000000001", personal: "4000.00" }`, 1)), t}
	o := m.copied().on(m.Dump()()).staffed()
	o.statement("60.00,,批量代发")
	o.await("Nothing explains 1 debit")
	o.approveRequest(o.askToPayList())
	require.ErrorIs(t, o.export(), db.ErrBehind)
	o.clerk.Get("/recovery/sent?"+webtest.Value[string](o.Site, `select string_agg('id=' || replace(id::text, '-', ''), '&') from payouts`)).
		Submit("The portal has these payouts", nil).Expect("Marked as sent: 2 payouts")
	o.awaitStates("success* success*")
}

func TestVouchersAfterALossSayWhichEarlierOnesTheyReplace(t *testing.T) {
	t.Parallel()
	const notice = "Take out of the general accounts"
	m := cashMachine(t)
	journal := func(m recoveryMachine, from, to string) string {
		return m.MustRun("journal", "--from", from, "--to", to, "--format", "csv", "--output", m.File("vouchers.csv", ""))
	}
	var today string
	m.Write(access.Clerk, func(tx *db.Tx) error { today = tx.Day.String(); return nil })
	require.NotContains(t, journal(m, today, today), notice)

	o := m.copied().on(m.Dump()()).staffed()
	o.await("What is missing")
	o.accept()
	require.Contains(t, journal(o.recoveryMachine, today, today), notice)
	require.NotContains(t, journal(o.recoveryMachine, "2020-02-01", "2020-02-29"), notice)
	o.clerk.Get("/papers/vouchers?from="+today+"&to="+today).Expect(notice).Follow("Confirm that old vouchers are taken out").
		Submit("Confirm that old vouchers are taken out", webtest.Fields{"from": "2020-02-01"}).Expect("can be exported again")
	require.NotContains(t, journal(o.recoveryMachine, today, today), notice)
}
