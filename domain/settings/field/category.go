package field

import (
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/spending"
)

var categories = lines("The usual ones only", formatCategory, parseCategory)

func formatCategory(d spending.Definition) string {
	return string(d.Code) + " = " + string(d.House) + " = " + strings.Join(append([]string{d.Name}, d.Spellings...), Separator)
}

func parseCategory(line string) (spending.Definition, error) {
	parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(spending.Separators, r) })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) < 3 {
		return spending.Definition{}, fault.Invalid("invalid_setting", "Write “{0}” as code = account = name, other spellings.", line)
	}
	return spending.Definition{Code: spending.Category(parts[0]), House: spending.House(parts[1]), Name: parts[2], Spellings: parts[3:]}, nil
}

// categoryCodes is typed and not ticked, since the codes differ from site to site. Settings.Check knows them.
var categoryCodes = list(func(code spending.Category) string { return string(code) },
	func(text string) (spending.Category, error) { return spending.Category(text), nil })
