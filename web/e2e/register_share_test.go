package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestTwoHeirsArePaidAndShownOnTheStatement(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	account := "/accounts/" + webtest.Zhang
	browser := site.Browser(access.Clerk).Go(account+"/settle/death").Fill("Document number", "示例死字第1号").Fill("Payee’s name", "张母").
		Click("One more payee").Expect("Name of payee 2").Press("张子").Click("One more payee").Expect("Name of payee 3").
		Click("One payee fewer").Accessible().Screenshot("settlement-heirs")
	assert.NotRegexp(t, "payee 3|There is a problem", browser.Text())
	browser.Fill("Payee’s bank", "KTB").Fill("Payee’s account", "6200000000000009").Fill("Bank of payee 2", "KTB").
		Fill("Account of payee 2", "6200000000000008").Fill("Amount for payee 2", "100").Press("\r").
		Expect("Check before you confirm", "示例死字第1号", "张母", "900.00", "张子")

	clerk := site.SignIn(access.Clerk)
	typed := webtest.Fields{
		"to_name": "张母", "to_bank": "KTB", "to_account": "6200000000000009",
		"to_name_2": "张子", "to_bank_2": "KTB", "to_account_2": "6200000000000008", "amount_2": "1000",
	}
	form := clerk.Get(account+"/settle/death").Submit("One more payee", webtest.Fields{"reference": "示例死字第1号"})
	form.Submit("Continue", typed).Expect("Enter a share below 1,000.00")
	typed["amount_2"] = "333.33"
	asked := form.Submit("Continue", typed).Expect("666.67").Submit("Send for review", nil)
	site.SignIn(access.Supervisor).Get(asked.URL.Path).Expect("张母", "666.67", "张子", "333.33").Submit("Approve", nil)
	site.Await("both payments", func() bool { return len(site.Farm.Payments()) == 2 })
	paper := clerk.Get(account+"/settlement").Expect("Day of death", "张母", "666.67", "陆佰陆拾陆元陆角柒分", "张子", "333.33")
	assert.Equal(t, 2, strings.Count(paper.Body, "This payee’s signature"), "each heir signs for a share")
	assert.NotContains(t, paper.Body, "Prisoner or recipient")
	browser.Go(account + "/settlement").PDF("settlement-heirs")
	site.MustRun("verify")
}
