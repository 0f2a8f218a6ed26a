package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/day"
)

func TestEveryWriteIsInTheTableOfActs(t *testing.T) {
	t.Parallel()
	for _, route := range routes {
		assert.True(t, route.method == http.MethodGet || day.Covers(route.path), "add %s to domain/day/oversight_table.go", route.path)
	}
}
