package site

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
)

func TestStaffChooseNeitherTheSecretNorWhereItGoes(t *testing.T) {
	list, err := ParseAllowList(LinkAllowVariable, "https://farm.example")
	require.NoError(t, err)
	for _, variable := range []string{"FARM_API_KEY", "FARM_KEY", "EXCHANGE_API_KEY", "FARM_EAST_2_KEY"} {
		assert.NoError(t, list.CheckLink("https://farm.example/v1", variable), variable)
	}
	for _, variable := range []string{"", "DATABASE_URL", "BURSAR_TLS_KEY", "FARM_KEY_OLD", "FARMKEY"} {
		assert.Equal(t, "invalid_variable", fault.Code(list.CheckLink("https://farm.example", variable)), variable)
	}
	assert.ErrorContains(t, list.CheckLink("https://other.example", "FARM_API_KEY"), LinkAllowVariable)
}
