package statement

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Normalise returns the form in which names and memos are compared: NFKC, with
// no spaces or invisible characters, in upper case.
func Normalise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !isHan(r) && (r < ' ' || r >= 'a') }) {
		return strings.ReplaceAll(text, " ", "") // as most of a statement is
	}
	bare := strings.Map(func(r rune) rune {
		if isHan(r) {
			return r
		}
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) {
			return -1
		}
		return unicode.ToUpper(r)
	}, NFKC(text))
	// Dropping a character can put a combining mark next to a new base.
	return NFKC(bare)
}

// NFKC is norm.NFKC with a short cut for ASCII and common Chinese, which it never
// changes and of which statements mostly consist.
func NFKC(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && !isHan(r) }) {
		return norm.NFKC.String(text)
	}
	return text
}

func isHan(r rune) bool { return 0x4E00 <= r && r <= 0x9FFF }

// IsFiller reports whether a serial or a reference stands for "none": it is
// empty, all zeros or punctuation, or one of the words that banks use for that.
func IsFiller(serial string) bool {
	serial = strings.TrimSpace(serial)
	if strings.Trim(serial, "0-_*/. —") == "" {
		return true
	}
	for _, word := range [...]string{"NONREF", "NOTPROVIDED", "NOT PROVIDED", "N/A", "NULL", "NONE", "无"} {
		if strings.EqualFold(serial, word) {
			return true
		}
	}
	return false
}

// UnlessFiller returns a serial or a reference, or "" for a filler.
func UnlessFiller(text string) string {
	if IsFiller(text) {
		return ""
	}
	return text
}

// JoinMemo joins the free texts of a line, less those that are empty or repeat
// the one before.
func JoinMemo(parts ...string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(parts, func(part string) bool { return part == "" })), " ")
}
