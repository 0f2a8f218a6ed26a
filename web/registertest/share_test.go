package registertest_test

import (
	"testing"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestTwoHeirsArePaidAndShownOnTheStatement(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	account := "/accounts/" + webtest.Zhang
	site.Browser(access.Clerk).Go(account + "/settle/death").Click("One more payee").Expect("Payee 2").Accessible().Screenshot("settlement-heirs")

	clerk := site.SignIn(access.Clerk)
	typed := webtest.Fields{
		"reference": "示例死字第1号", "to_name": "张母", "to_bank": "KTB", "to_account": "6200000000000009",
		"to_name_2": "张子", "to_bank_2": "KTB", "to_account_2": "6200000000000008", "amount_2": "1000",
	}
	form := clerk.Get(account + "/settle/death").Follow("One more payee")
	form.Submit("Continue", typed).Expect("Enter a share below 1,000.00")
	typed["amount_2"] = "333.33"
	asked := form.Submit("Continue", typed).Expect("666.67").Submit("Send for review", nil)
	site.SignIn(access.Supervisor).Get(asked.URL.Path).Expect("张母", "666.67", "张子", "333.33").Submit("Approve", nil)
	site.Await("both payments", func() bool { return len(site.Farm.Payments()) == 2 })
	clerk.Get(account+"/settlement").Expect("张母", "666.67", "张子", "333.33")
	site.MustRun("verify")
}
