package i18n

import (
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"bursar/domain/phrase"
)

func TestCataloguesMatchTheSource(t *testing.T) {
	t.Parallel()
	entries, err := readEntries(catalogues)
	require.NoError(t, err)
	if report := compare(phrasesInSource(t), entries); report != "" {
		// Printed, not logged, so that it can be pasted without its indentation.
		fmt.Println(report)
		t.Error("views/i18n/zh does not match the source; see the list above")
	}
}

// The words that docs/architecture.md puts others in place of.
var (
	otherEnglish = regexp.MustCompile(`\w'|(?i)\b(bank|Farm) link|\bmend|Send to review`)
	otherChinese = regexp.MustCompile(`Bursar([^-]|$)|结果未知|退回率|调整批次|补贴|补助|个人编号|资金池|摘要值|移除|直连|票据交易所|持票单位|API 客户端|接口程序`)
)

func TestEachThingHasOneWord(t *testing.T) {
	t.Parallel()
	entries, err := readEntries(catalogues)
	require.NoError(t, err)
	for _, e := range entries {
		assert.Empty(t, otherEnglish.FindString(string(e.english))+otherChinese.FindString(e.chinese), "%s: %q; see Words in docs/architecture.md", e.file, e.english)
	}
}

func TestCompareNamesEachFault(t *testing.T) {
	t.Parallel()
	report := compare(
		map[string][]phrase.Text{"bursar/a": {"Open", "Same", "{0|line|lines} of {1}"}, "bursar/b": {"New"}},
		[]entry{
			{"a.yaml", "Open", "打开"}, {"b.yaml", "Open", "未结"},
			{"a.yaml", "Same", "相同"}, {"b.yaml", "Same", "相同"},
			{"a.yaml", "{0|line|lines} of {1}", "{0} 行"},
			{"b.yaml", "Old", "旧"},
		})
	assert.Equal(t, `# a.yaml: placeholders differ: "{0|line|lines} of {1}"
# b.yaml: "Open" is "未结", but "打开" in a.yaml
# b.yaml: unused: "Old"
# missing from bursar/b
"New": ""`, report)
}

// phrasesInSource returns every constant of type phrase.Text outside tests, by package.
func phrasesInSource(t *testing.T) map[string][]phrase.Text {
	t.Helper()
	mode := packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: "../..", Context: t.Context()}, "./...")
	require.NoError(t, err)
	used := map[string][]phrase.Text{}
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors, pkg.PkgPath)
		for _, expression := range pkg.TypesInfo.Types {
			if expression.Value == nil || types.Unalias(expression.Type).String() != "bursar/domain/phrase.Text" {
				continue
			}
			if text := constant.StringVal(expression.Value); text != "" {
				used[pkg.PkgPath] = append(used[pkg.PkgPath], phrase.Text(text))
			}
		}
	}
	return used
}

// compare lists what is wrong with the entries, as YAML. It is empty if nothing is.
func compare(used map[string][]phrase.Text, entries []entry) string {
	inSource := map[phrase.Text]bool{}
	for _, texts := range used {
		for _, text := range texts {
			inSource[text] = true
		}
	}
	var lines []string
	known := map[phrase.Text]entry{}
	for _, e := range entries {
		first, repeated := known[e.english]
		switch {
		case !inSource[e.english]:
			lines = append(lines, fmt.Sprintf("# %s: unused: %q", e.file, e.english))
		case e.chinese == "":
			lines = append(lines, fmt.Sprintf("# %s: empty: %q", e.file, e.english))
		case !slices.Equal(placeholders(string(e.english)), placeholders(e.chinese)):
			lines = append(lines, fmt.Sprintf("# %s: placeholders differ: %q", e.file, e.english))
		case repeated && first.chinese != e.chinese:
			lines = append(lines, fmt.Sprintf("# %s: %q is %q, but %q in %s", e.file, e.english, e.chinese, first.chinese, first.file))
		}
		if !repeated {
			known[e.english] = e
		}
	}
	slices.Sort(lines)
	for _, path := range slices.Sorted(maps.Keys(used)) {
		var missing []string
		for _, text := range slices.Sorted(slices.Values(used[path])) {
			if _, ok := known[text]; !ok {
				missing = append(missing, fmt.Sprintf(`%q: ""`, text))
				known[text] = entry{}
			}
		}
		if missing != nil {
			lines = append(append(lines, "# missing from "+path), missing...)
		}
	}
	return strings.Join(lines, "\n")
}

var placeholderStart = regexp.MustCompile(`\{\d`)

func placeholders(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(placeholderStart.FindAllString(text, -1))))
}
