package page_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/handlers/page"
	"bursar/views/ui"
)

// numberList lists the numbers from 1 to a filter's value.
func numberList(router *page.Router) {
	router.Get("/numbers", access.ReadBooks, func(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
		last := 3
		return page.List[int64]{
			Filters: ui.Fields{ui.NumberField("last", "Last", &last)},
			Table: ui.Table[int64]{Title: "Accounts", Empty: "No numbers.", Columns: func(n int64) []ui.Fact {
				return []ui.Fact{ui.Text("Memo", "=n"), ui.Money("Amount", money.Amount(n)*money.Yuan).Total(), ui.Count("Hidden", n).ExportOnly()}
			}},
			Fetch: func(after page.Cursor, limit int) ([]int64, error) {
				return db.Values[int64](ctx, tx, `select generate_series($1::bigint + 1, least($2, $1::bigint + $3))`, after.Int(), last, limit)
			},
			Cursor: page.IntCursor[int64],
		}.Show(ctx, tx, r)
	})
}

func TestListPagesKeepTheirFilters(t *testing.T) {
	s := setup(t, numberList)
	assert.Regexp(t, `>Total</th><td class="number">6.00`, s.get("/numbers").body)
	assert.Empty(t, s.get("/numbers?last=50").link("Next page"))

	first := s.get("/numbers?last=101")
	assert.Regexp(t, `Total of this page</th><td class="number">1,275.00`, first.body)
	assert.NotContains(t, first.body, "Hidden")
	third := s.get(s.get(first.link("Next page")).link("Next page"))
	assert.Contains(t, third.body, "1 row on this page")
	assert.Contains(t, third.body, "101.00")
	assert.Empty(t, third.link("Next page"))
	assert.Equal(t, first.link("Next page"), third.link("Previous page"))
	assert.Equal(t, "/numbers?last=101", third.link("First page"))

	assert.Equal(t, "/numbers", third.link("Clear filters"))
	assert.Empty(t, s.get("/numbers?after=1").link("Clear filters"))

	assert.Contains(t, s.get("/numbers?last=0").body, "No numbers.")
	assert.Contains(t, s.get("/numbers?last=x").body, "“x” is not a whole number.")
}

func TestExportHasEveryPageAndIsAudited(t *testing.T) {
	s := setup(t, numberList)
	file := s.get(s.get("/numbers?last=5001&after=50").link("CSV"))
	assert.True(t, strings.HasPrefix(file.body, "\uFEFFMemo,Amount,Hidden\r\n'=n,1.00,1\r\n"))
	assert.Equal(t, 5002, strings.Count(file.body, "\r\n"))
	assert.Regexp(t, `^attachment; filename="Accounts [\d-]+\.csv"`, file.header.Get("Content-Disposition"))
	assert.Equal(t, http.StatusRequestEntityTooLarge, s.get("/numbers?last=100001&export=xlsx").status)
	assert.Equal(t, 1, s.audited("export.downloaded"))
}
