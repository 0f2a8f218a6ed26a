package ui_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/views/ui"
)

func render(t *testing.T, role access.Role, component templ.Component) string {
	t.Helper()
	var html strings.Builder
	ctx := ui.WithShell(t.Context(), ui.Shell{Actor: access.Staff(1, "someone", role), Path: "/accounts/1"})
	require.NoError(t, component.Render(ctx, &html))
	return html.String()
}

func TestMenuAndButtonsFollowPermissions(t *testing.T) {
	t.Parallel()
	page := ui.Page(ui.Heading{Title: "Title", Actions: []ui.Action{{Label: "Pay", Href: "/pay", Needs: access.PayOut}}})
	assert.Contains(t, render(t, access.Clerk, page), `href="/accounts" aria-current`)
	assert.Contains(t, render(t, access.Clerk, page), `"/pay"`)
	assert.NotContains(t, render(t, access.Auditor, page), `"/pay"`)
	assert.NotContains(t, render(t, access.Admin, page), `"/accounts"`)
}

func TestDayIsReadYearFirstOrRefused(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"2026-03-01": "2026-03-01", "2026/3/1": "2026-03-01", "２０２６年３月１日": "2026-03-01", "20260301": "2026-03-01",
		"01/03/2026": "", "26-03-01": "", "2026-02-30": "", "2026-03": "",
	} {
		var day calendar.Day
		ok := ui.Fields{ui.DayField("day", "Day", &day)}.Read(url.Values{"day": {typed}})
		assert.Equal(t, want != "", ok, typed)
		assert.Equal(t, want, day.String(), typed)
	}
}

func TestOnlyOfferedChoicesAreRead(t *testing.T) {
	t.Parallel()
	var (
		role  access.Role
		roles []access.Role
	)
	offered := ui.Options(access.Clerk, access.Auditor)
	fields := func() ui.Fields {
		return ui.Fields{ui.SelectField("one", "One", &role, offered), ui.ChecksField("many", "Many", &roles, offered)}
	}
	assert.False(t, fields().Read(url.Values{"one": {"admin"}, "many": {"clerk"}}))
	assert.False(t, fields().Read(url.Values{"one": {"clerk"}, "many": {"clerk", "admin"}}))
	read := fields()
	require.True(t, read.Read(url.Values{"one": {"auditor"}, "many": {"auditor", "clerk"}}))
	assert.Equal(t, access.Auditor, role)
	assert.Equal(t, []access.Role{access.Clerk, access.Auditor}, roles)
	assert.Contains(t, render(t, access.Clerk, ui.Facts(read.Facts()...)), "Clerk, Auditor")
}

func TestFilterKeepsItsDefaultUntilNamed(t *testing.T) {
	t.Parallel()
	open := true
	fields := ui.Fields{ui.CheckField("open", "Open", &open)}
	require.True(t, fields.Filter(url.Values{}))
	assert.True(t, open)
	require.True(t, fields.Filter(url.Values{"open": {"false"}}))
	assert.False(t, open)
}

func TestChartsScaleAroundZero(t *testing.T) {
	t.Parallel()
	bars := render(t, access.Clerk, ui.BarChart("Difference", ui.Money("Up", money.Max), ui.Money("Down", -money.Max)))
	assert.Contains(t, bars, `y="10" width="40" height="59"`)
	assert.Contains(t, bars, `y="69" width="40" height="59"`)
	assert.Contains(t, render(t, access.Clerk, ui.LineChart("Flat", ui.Count("Only", 0))), `points="245,128"`)
	assert.Contains(t, render(t, access.Clerk, ui.LineChart("None")), "nothing to draw")
}

func TestMenuMarksTheLinkThatAPageIsFiledUnder(t *testing.T) {
	t.Parallel()
	for path, link := range map[string]string{"/bill-holidays/new": "/bills", "/receipts": "/reconciliation", "/openings/dedicated": "/openings/new"} {
		var html strings.Builder
		ctx := ui.WithShell(t.Context(), ui.Shell{Actor: access.Staff(1, "someone", access.Supervisor), Path: path})
		require.NoError(t, ui.Page(ui.Heading{Title: "Title"}).Render(ctx, &html))
		assert.Contains(t, html.String(), `href="`+link+`" aria-current`, path)
	}
}
