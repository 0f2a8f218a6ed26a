package web_test

import (
	"crypto/rand"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestACheckIsTriedReviewedAppliedAndRemoved(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk, admin, supervisor := site.SignIn(access.Clerk), site.SignIn(access.Admin), site.SignIn(access.Supervisor)
	buy := func(amount string) *webtest.Page {
		return clerk.Post("/purchases/new", url.Values{"account": {webtest.Zhang}, "amount": {amount}, "_step": {"confirm"}, "_key": {rand.Text()}})
	}
	buy("80")
	buy("20")

	fields := webtest.Fields{"name": "单笔上限", "businesses": "purchase", "condition": "amount <= 50.00", "message": "单笔不得超过 50 元"}
	form := admin.Get("/rules").Follow("Add a check").Submit("Continue", fields).Expect("Write 500.00 as 500 * yuan")
	form.Submit("Continue", webtest.Fields{"condition": "amount <= 50 * yuan"}).
		Expect("Of 2 recent cases, it would refuse 1", "Purchase of 80.00").Submit("Send for review", nil)
	buy("60")
	book := func() int {
		return webtest.Value[int](site, `select book from accounts where number = $1`, webtest.Zhang)
	}
	require.Equal(t, 84000, book(), "it does not apply before review")

	supervisor.Get("/reviews").Follow("Apply the check “单笔上限”").Submit("Approve", nil)
	buy("60").Expect("单笔不得超过 50 元")
	buy("50")
	require.Equal(t, 79000, book())

	admin.Get("/rules").Follow("Remove the check").Submit("Send for review", nil)
	supervisor.Get("/reviews").Follow("Remove the check “单笔上限”").Submit("Approve", nil)
	buy("60")
	require.Equal(t, 73000, book())
}
