package prisoner_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/prisoner"
)

func TestAQueryFindsNumbersNamesAndPinyin(t *testing.T) {
	for name, queries := range map[string]struct{ finds, misses []string }{
		"张三":      {[]string{"", "张", "三", "zs", "ZS", "ｚｓ", "zhs", "zhangs", "zhang san", "0012"}, []string{"s", "sz", "zsx", "zhangsann", "李", "13"}},
		"曾示例":     {[]string{"zsl", "zeng", "csl"}, []string{"xsl"}},
		"单示例":     {[]string{"ssl", "shanshi", "dsl"}, nil},
		"解示例":     {[]string{"xsl", "jsl"}, nil},
		"仇示例":     {[]string{"qsl", "csl"}, nil},
		"尉迟示例":    {[]string{"ycsl", "yuchi"}, nil},
		"吕四":      {[]string{"ls", "lvsi", "lusi", "lüsi"}, nil},
		"王五":      {[]string{"ww"}, []string{"yw"}},
		"示例·示例":   {[]string{"slsl"}, nil},
		"Sam Ple": {[]string{"sample", "m p"}, []string{"sp"}},
	} {
		for _, typed := range queries.finds {
			require.True(t, prisoner.ParseNameQuery(typed).Matches("A0012", name), "%s by %q", name, typed)
		}
		for _, typed := range queries.misses {
			require.False(t, prisoner.ParseNameQuery(typed).Matches("A0012", name), "%s by %q", name, typed)
		}
	}
}
