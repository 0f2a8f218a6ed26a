package site

import (
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/settings"
)

var categoriesCodec = linesCodec("The usual ones only", formatCategory, parseCategory)

func formatCategory(d settings.CategoryDefinition) string {
	return string(d.Code) + " = " + string(d.House) + " = " + strings.Join(append([]string{d.Name}, d.Spellings...), ListSeparator)
}

func parseCategory(line string) (settings.CategoryDefinition, error) {
	parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(settings.SpellingSeparators, r) })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) < 3 {
		return settings.CategoryDefinition{}, fault.Invalid("invalid_setting", "Write “{0}” as code = account = name, other spellings.", line)
	}
	return settings.CategoryDefinition{Code: settings.Category(parts[0]), House: settings.House(parts[1]), Name: parts[2], Spellings: parts[3:]}, nil
}

// categoryCodes is typed and not ticked, since the codes differ from site to site. Settings.Check knows them.
var categoryCodes = setCodec(func(code settings.Category) string { return string(code) },
	func(text string) (settings.Category, error) { return settings.Category(text), nil })
