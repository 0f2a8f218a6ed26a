package charset

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// Clean returns text as one line that is fit to store and show: trimmed, with
// single spaces, composed accents and no control characters.
func Clean(text string) string {
	text = strings.TrimSpace(text)
	if isClean(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\u200b') {
			return -1
		}
		return r
	}, colourCode.ReplaceAllString(text, ""))
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

// isClean is a quick yes for the plain ASCII and Chinese that most cells hold.
func isClean(text string) bool {
	var last rune
	for _, r := range text {
		plain := r >= ' ' && r < utf8.RuneSelf-1 || r >= 0x4E00 && r <= 0x9FFF
		if !plain || r == ' ' && last == ' ' {
			return false
		}
		last = r
	}
	return true
}

// Fold returns a name or number without what typing varies: case, width and spaces.
// A bill's acceptor is stored in this form, so it cannot change.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), ""))
}

// Excerpt returns enough of a text from outside to quote in a message.
func Excerpt(text string) string {
	const longest = 64
	runes := []rune(Clean(text))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}
