package fault

import (
	"strings"
	"unicode/utf8"
)

// CheckText refuses a field's text if it is longer than limit characters, or is
// something that the database cannot hold as text.
func CheckText(field, text string, limit int) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Invalid("invalid_text", "This holds characters that are not text.").On(field)
	}
	if utf8.RuneCountInString(text) > limit {
		return Invalid("too_long", "This may be at most {0} characters long.", limit).On(field)
	}
	return nil
}

// RequireText is CheckText for a field that may not be blank.
func RequireText(field, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return Invalid("required", "This must be filled in.").On(field)
	}
	return CheckText(field, text, limit)
}
