package settings_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/settings"
)

var siteCategories = settings.Categories{
	{Code: "haircut", Name: "理发", Spellings: []string{"Barber", "香烟"}, House: settings.ToServices},
	{Code: settings.Postage, Name: "邮寄", House: settings.ToCanteen},
}

func TestASitesCategoriesAddToTheStandardOnesAndOverruleThem(t *testing.T) {
	require.NoError(t, siteCategories.Check())
	assert.Equal(t, []settings.Category{"food", "daily", "books", "postage", "phone", "medical", "haircut"}, siteCategories.Named())
	for text, want := range map[string]string{
		"": " canteen", "barber": "haircut services", "香烟": "haircut services", "邮费": "postage canteen", "Phone calls": "phone phone", "药品": "medical medical",
	} {
		code, err := siteCategories.Parse(text)
		require.NoError(t, err, text)
		house, err := siteCategories.House(code)
		require.NoError(t, err, text)
		assert.Equal(t, want, string(code)+" "+string(house), text)
	}
}

func TestARemovedCategoryKeepsItsCodeAndTakesNoMoney(t *testing.T) {
	assert.Equal(t, "toys", siteCategories.Name("toys").String())
	_, err := siteCategories.House("toys")
	assert.Equal(t, "invalid_category", fault.Code(err))
	_, err = siteCategories.Parse("toys")
	assert.ErrorContains(t, err, "medical, haircut")
}

func TestCategoriesThatAListCouldNotTellApartAreRefused(t *testing.T) {
	for _, c := range []struct {
		added settings.CategoryDefinition
		want  string
	}{
		{settings.CategoryDefinition{Code: "Toys", Name: "玩具", House: settings.ToCanteen}, "cannot be a category’s code"},
		{settings.CategoryDefinition{Code: "toys", Name: "玩具", House: "suspense"}, "must be canteen"},
		{settings.CategoryDefinition{Code: "toys", House: settings.ToCanteen}, "needs a name"},
		{settings.CategoryDefinition{Code: "toys", Name: "棋、牌", House: settings.ToCanteen}, "no comma"},
		{settings.CategoryDefinition{Code: "toys", Name: "BARBER", House: settings.ToCanteen}, "names two"},
		{settings.CategoryDefinition{Code: "toys", Name: "Food", House: settings.ToCanteen}, "names two"},
		{settings.CategoryDefinition{Code: "haircut", Name: "剪发", House: settings.ToCanteen}, "names two"},
	} {
		assert.ErrorContains(t, append(slices.Clone(siteCategories), c.added).Check(), c.want, c.added)
	}
}
