package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/web/webtest"
)

// awaiting is what a home page lists under "Awaiting you".
func awaiting(reader *webtest.Client) string {
	_, rest, _ := strings.Cut(reader.Get("/").Text(), "Awaiting you ")
	rest, _, _ = strings.Cut(rest, " Running late")
	return rest
}

func TestOwnRequestsAwaitOthers(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.AddUser("second-supervisor", access.Supervisor)
	maker, checker := site.SignIn(access.Supervisor), site.SignInAs("second-supervisor", webtest.Password)
	askToReverse(maker, buy(t, site, 500)[0])

	assert.NotContains(t, awaiting(maker), "review")
	maker.Get("/").Expect("Awaiting others 1 Your requests, still with a reviewer 5.00").In("zh").Expect("待他人处理")
	assert.Contains(t, awaiting(checker), "1 To review: ")
	assert.NotContains(t, checker.Get("/").Text(), "Awaiting others")
}
