package e2e_test

import (
	"testing"

	"bursar/web/webtest"
)

func TestAnotherInstitutionsChannelIsNoStepDone(t *testing.T) {
	r := setupStart(t, `
institutions: [{ code: T01, name: 示例监狱 }, { code: T02, name: 示例第二监狱 }]
channels: [{ code: theirs, kind: file }]
bank_accounts: [{ number: "9000000001", institution: T02, bank: 示例银行, channel: theirs, opening_date: 2020-01-31, opening_balance: "0.00" }]
accounts: []
`)
	r.admin.Get("/").Expect("To do Add the channel")
	r.do("/setup/new-channel/file", webtest.Fields{"code": "ours"})
	r.admin.Get("/").Expect("Done Add the channel")
}
