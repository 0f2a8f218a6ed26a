package web_test

import (
	"testing"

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
