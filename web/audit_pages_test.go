package web_test

import (
	"path"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestTheAuditTrailSaysWhatWasPostedAndReconciled(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	buy(t, site, 1250)
	site.MustRun("reconcile")
	auditor := site.SignIn(access.Auditor)
	auditor.Get("/audit?action=reconciliation").Expect("Reconciled: books", "Bank account: "+webtest.BankAccount)
	auditor.Get("/audit").Expect("Purchase of 12.50 (" + webtest.Zhang + " 张三): Succeeded").In("zh").Expect("消费 12.50（" + webtest.Zhang + " 张三）：成功")
}

func TestTheAuditTrailOfAnAccountHasItsTransactions(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	id := path.Base(buy(t, site, 1250)[0])
	const bought = "Purchase of 12.50"
	auditor := site.SignIn(access.Auditor)
	auditor.Get("/audit?record="+webtest.Zhang).Expect(bought, "Account opened for 张三")
	auditor.Get("/audit?action=accounts").Follow("Account: " + webtest.Zhang).Expect(bought)
	assert.NotContains(t, auditor.Get("/audit?record="+webtest.Li).Text(), bought)
	assert.NotContains(t, auditor.Get("/audit?record="+id[:12]).Expect(bought).Text(), "Account opened", "the id as the list shows it")
	auditor.Get("/audit?record=" + webtest.BankAccount).Expect("Bank account " + webtest.BankAccount + " added")
}
