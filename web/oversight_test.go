package web

import (
	"log/slog"
	"net/http"
	"slices"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"

	"bursar/db/dbtest"
	"bursar/domain/day"
	"bursar/handlers/page"
	"bursar/web/server"
)

func TestEveryWriteIsInTheTableOfActs(t *testing.T) {
	t.Parallel()
	var ways []string
	for _, route := range server.Pages(page.Config{DB: dbtest.NewBooks(t).DB, Log: slog.New(slog.DiscardHandler)}).Routes() {
		if !slices.Equal(route.Methods, []string{http.MethodGet}) {
			ways = append(ways, route.Path)
		}
	}
	for _, command := range kong.Must(&commandLine{}, kong.Vars{"version": ""}).Model.Leaves(false) {
		ways = append(ways, "bursar "+command.Path())
	}
	assert.Greater(t, len(ways), 100)
	assert.Empty(t, slices.DeleteFunc(ways, day.Covers), "say in domain/day/oversight_table.go how a second person sees these")

	for _, act := range day.Acts {
		if act.Oversight == day.Reviewed || act.Review != "" {
			assert.NotEmpty(t, server.Desk.Kind(act.Review).Label, "%v names the unknown review %q", act.Patterns, act.Review)
		}
	}
}
