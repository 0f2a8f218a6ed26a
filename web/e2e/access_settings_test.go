package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/settings"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func changeSettings(admin *webtest.Client, path string, typed webtest.Fields) *webtest.Page {
	typed["reason"] = "as agreed"
	return admin.Get(path).Submit("Continue", typed).Submit("Send for review", nil)
}

func TestSettingsAreCheckedReviewedAndKept(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	admin.Get("/settings/payouts").Submit("Continue", webtest.Fields{"hold_days": "9999", "reason": "x"}).Expect("from 0 to 3650")
	admin.Get("/settings/payouts").Submit("Continue", webtest.Fields{"reason": "x"}).Expect("Change at least one")

	stale := admin.Get("/settings/payouts")
	asked := changeSettings(admin, "/settings/payouts", webtest.Fields{"review_over": "5000"}).Expect("was 0.00, becomes 5,000.00")
	other := changeSettings(admin, "/settings/spending", webtest.Fields{"monthly_limit": "0", "festival_months": "2027-9，2027-02"})
	site.Write(access.Admin, func(tx *db.Tx) error { assert.Zero(t, tx.Settings.ReviewOver); return nil })
	approve(supervisor, asked).Expect("Approved")
	approve(supervisor, other).Expect("Approved")
	admin.Get("/settings").Expect("was 0.00, becomes 5,000.00", "was No limit, becomes 0.00", "2027-02, 2027-09")
	stale.Submit("Continue", webtest.Fields{"hold_days": "30", "reason": "x"}).Expect("changed meanwhile")

	overtaken := changeSettings(admin, "/settings/payouts", webtest.Fields{"review_over": "9000"})
	site.Write(access.Admin, func(tx *db.Tx) error {
		return admindb.SaveSettings(t.Context(), tx, settings.Settings{ReviewOver: money.Yuan})
	})
	approve(supervisor, overtaken).Expect("changed meanwhile")

	site.MustRun("verify")
	execSQL(t, site, `alter table settings disable trigger append_only; update settings set value = '{"review_over":"9.00"}' where version = 3; delete from settings where version = 1`)
	verified := site.Run("verify")
	assert.Equal(t, 1, verified.Status)
	assert.Contains(t, verified.Out, "Version 3 of the settings was changed")
	assert.Contains(t, verified.Out, "removed outside Bursar: 1")
	admin.Get("/settings").Expect("the strictest are in force")
}

func TestAChannelsClocksAreReviewed(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	const form = "/setup/channels/farm/edit"
	admin.Get(form).Submit("Continue", webtest.Fields{"backoff": "5", "reason": "x"}).Expect("with its unit")
	approve(supervisor, changeSettings(admin, form, webtest.Fields{"timeout": "90m", "max_attempts": "5"})).Follow("See the record").Expect("was 10 minutes, becomes 90 minutes")
	site.Write(access.Admin, func(tx *db.Tx) error {
		channel, err := payoutdb.Channel(t.Context(), tx, "farm")
		assert.Equal(t, 90*time.Minute, channel.Timeout)
		assert.Equal(t, 5, channel.MaxAttempts)
		return err
	})
}

func TestTheCutOffNeverMovesTheDayBack(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	var midnight time.Time
	var admin access.Actor
	site.Write(access.Admin, func(tx *db.Tx) error { midnight, admin = (tx.Day + 1).Start(tx.Zone), tx.Actor; return nil })
	cutOff := func(at time.Duration, hour int) error {
		return site.DB.At(midnight.Add(at)).Write(t.Context(), admin, func(tx *db.Tx) error {
			return admindb.SaveSettings(t.Context(), tx, settings.Settings{CutOffMinute: hour * 60})
		})
	}
	require.NoError(t, cutOff(17*time.Hour, 16))
	assert.Equal(t, "day_would_go_back", fault.Code(cutOff(17*time.Hour, 18)))
	assert.Equal(t, "day_would_go_back", fault.Code(cutOff(17*time.Hour, 0)))
	assert.NoError(t, cutOff(25*time.Hour, 18))
}

func switchPause(operator *webtest.Client, way, scope string) {
	operator.Get("/pauses/"+way+"?scope="+scope).Submit("Switch "+way, webtest.Fields{"reason": "bank maintenance"}).Expect("switched " + way + ": bank maintenance")
}

func enterPayout(clerk *webtest.Client) *webtest.Page {
	return clerk.Get("/payouts/new?account="+webtest.Wang).
		Submit("Continue", webtest.Fields{"amount": "10", "to_name": "示例家属", "to_bank": "KBANK", "to_account": "1234567890"})
}

func TestAPauseHoldsPayoutsUntilItEnds(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"channel:farm", "payouts"} {
		site := webtest.NewFrom(t, webtest.SiteFile+"settings: { review_over: \"100.00\" }\n")
		site.Serve()
		supervisor, clerk := site.SignIn(access.Supervisor), site.SignIn(access.Clerk)
		switchPause(supervisor, "on", scope)
		enterPayout(clerk).Submit("Enter the payout", nil).Expect("bank maintenance")
		site.Await("the task to be put off", func() bool {
			return webtest.Value[bool](site, `select exists (select from farm_tasks where payout_id is not null and due_at > created_at + interval '500 ms')`)
		})
		assert.Empty(t, site.Farm.Payments())
		switchPause(supervisor, "off", scope)
		site.Await("the payment", func() bool { return len(site.Farm.Payments()) == 1 })
	}
}

func TestReadOnlyRefusesNewWorkButBooksWhatTheBankDid(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	clerk := site.SignIn(access.Clerk)
	summary := enterPayout(clerk)
	switchPause(admin, "on", "read-only")

	assert.Equal(t, http.StatusServiceUnavailable, summary.Submit("Enter the payout", nil).Expect("Nothing was changed").Status)
	site.SignIn(access.Auditor).Get("/accounts").Expect("Bursar is read-only", "bank maintenance", "张三")
	site.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.NewTill(site.DB).Do(t.Context(), tx.Actor, prisonerdb.Purchase{})
		assert.Equal(t, "read_only", fault.Code(err))
		return nil
	})
	_, err := site.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: 70 * money.Yuan, Memo: webtest.Zhang + " 张三"})
	require.NoError(t, err)
	site.Write(access.Clerk, func(tx *db.Tx) error {
		return payoutdb.RequestPull(t.Context(), tx, webtest.Value[ledger.BankAccountID](site, `select id from bank_accounts`))
	})
	site.Await("the deposit", func() bool {
		return webtest.Value[bool](site, `select exists (select from transactions where amount = 7000)`)
	})

	switchPause(supervisor, "off", "read-only")
	summary.Submit("Enter the payout", nil)
	assert.Equal(t, 1, webtest.Value[int](site, `select count(*) from payouts`))
	site.MustRun("verify")
}
