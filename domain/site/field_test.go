package site_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/settings"
	"bursar/domain/site"
)

func TestEverySettingHasAField(t *testing.T) {
	special := map[string]string{"cut_off": "16:30", "festival_months": "2027-02", "exempt_categories": "tv", "categories": "tv = services = 电视，有线电视"}
	var typed []string
	for _, f := range site.InstitutionFields {
		text := "7"
		if own, ok := special[f.Name]; ok {
			text = own
		} else if f.Choices != nil {
			text = f.Choices[1].Value
		}
		typed = append(typed, text)
	}
	changes, err := site.InstitutionFields.Read(settings.Settings{}, typed)
	require.NoError(t, err)
	require.Len(t, changes, len(site.InstitutionFields))
	next, err := site.InstitutionFields.Apply(settings.Settings{}, changes)
	require.NoError(t, err)
	require.NoError(t, next.Check())

	var unset []string
	for described, value := range reflect.ValueOf(next).Fields() {
		if value.IsZero() {
			unset = append(unset, described.Name)
		}
	}
	assert.Equal(t, "Pauses Rules", strings.Join(unset, " "), "only these have pages of their own")
	_, err = site.InstitutionFields.Apply(next, changes)
	assert.ErrorIs(t, err, site.ErrFieldChanged)
}
