// Package charset turns the bytes of a text file into clean UTF-8.
package charset

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// sampleBytes is how much of a file is searched for signs of UTF-16 or a declaration.
const sampleBytes = 1024

var (
	utf8Mark    = []byte("\ufeff")
	declaration = regexp.MustCompile(`(?i)<(?:\?xml|meta)[^>]*(?:encoding|charset)\s*=\s*["']?([\w-]+)`)
)

// Decode returns data as UTF-8 without a byte-order mark. It knows UTF-8, UTF-16,
// GB18030 (with GBK), TIS-620, Windows-1252, and what XML or HTML declares.
// A damaged character becomes U+FFFD, since banks cut memos by the byte.
func Decode(data []byte) []byte {
	if from := detect(data); from != nil {
		if decoded, err := from.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	for bytes.HasPrefix(data, utf8Mark) {
		data = data[len(utf8Mark):]
	}
	if !utf8.Valid(data) {
		return bytes.ToValidUTF8(data, []byte("\ufffd"))
	}
	return data
}

// detect returns nil for UTF-8.
func detect(data []byte) encoding.Encoding {
	sample := data[:min(len(data), sampleBytes)]
	if wide := detectUTF16(sample); wide != nil {
		return wide
	}
	// A file saved again keeps its old declaration, so the bytes come first.
	if mostlyUTF8(data) {
		return nil
	}
	if found := declaration.FindSubmatch(sample); found != nil && !bytes.HasPrefix(bytes.ToLower(found[1]), []byte("utf")) {
		if declared, err := htmlindex.Get(string(found[1])); err == nil {
			if declared == simplifiedchinese.GBK {
				return simplifiedchinese.GB18030
			}
			return declared
		}
	}
	return detectLegacy(data)
}

func detectUTF16(sample []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	often := max(2, len(sample)/16)
	switch {
	case bytes.HasPrefix(sample, []byte{0xFF, 0xFE}), zeros[1] >= often && zeros[1] > 4*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(sample, []byte{0xFE, 0xFF}), zeros[0] >= often && zeros[0] > 4*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

func mostlyUTF8(data []byte) bool {
	if bytes.HasPrefix(data, utf8Mark) || utf8.Valid(data) {
		return true
	}
	sound, damaged := 0, 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			sound++
		} else if r == utf8.RuneError {
			damaged++
		}
		data = data[size:]
	}
	return sound >= 4*damaged
}

// detectLegacy tells apart three encodings that use the same bytes. Western
// text has its high bytes one at a time, Chinese in pairs, and Thai in an order
// that its spelling allows.
func detectLegacy(data []byte) encoding.Encoding {
	var high, runs, lone, odd, misspelt int
	for at := 0; at < len(data); at++ {
		start := at
		for at < len(data) && data[at] >= utf8.RuneSelf {
			at++
		}
		run := data[start:at]
		if len(run) == 0 {
			continue
		}
		runs++
		high += len(run)
		odd += len(run) % 2
		misspelt += thaiMistakes(run)
		if len(run) == 1 {
			lone++
		}
	}
	switch {
	case 2*lone > runs:
		return charmap.Windows1252
	case 25*misspelt < high && (odd > 0 || high >= 16):
		return charmap.Windows874
	}
	return simplifiedchinese.GB18030
}

// thaiMistakes counts the bytes of a word that Thai would not have there.
func thaiMistakes(word []byte) (count int) {
	consonant := func(at int) bool { return at >= 0 && at < len(word) && word[at] >= 0xA1 && word[at] <= 0xCE }
	vowelMark := func(at int) bool { return at >= 0 && (word[at] == 0xD1 || word[at] >= 0xD4 && word[at] <= 0xD9) }
	toneMark := func(at int) bool { return at >= 0 && word[at] >= 0xE7 && word[at] <= 0xED }
	for at, b := range word {
		var fits bool
		switch {
		case consonant(at):
			fits = b != 0xA3 && b != 0xA5 && b != 0xC6 // these three are obsolete
		case vowelMark(at):
			fits = consonant(at - 1)
		case toneMark(at):
			fits = consonant(at-1) || vowelMark(at-1)
		case b >= 0xD0 && b <= 0xD3: // vowels that follow
			fits = consonant(at-1) || toneMark(at-1) || at > 0 && word[at-1] == 0xD2
		case b >= 0xE0 && b <= 0xE4: // vowels that lead
			fits = consonant(at + 1)
		case b >= 0xF0 && b <= 0xF9: // digits
			fits = at == 0 || word[at-1] >= 0xF0
		default: // no-break space, the marks of abbreviation and repetition, the baht
			fits = b == 0xA0 || b == 0xCF || b == 0xE6 || b == 0xDF && len(word) == 1
		}
		if !fits {
			count++
		}
	}
	return count
}
