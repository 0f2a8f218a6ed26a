// Package charset turns the bytes of a text file into clean UTF-8.
package charset

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	htmlcharset "golang.org/x/net/html/charset"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Encoding is the name that the WHATWG gives to a way of storing text. The zero
// value leaves it to be detected.
type Encoding string

// The encodings that a page offers.
const (
	UTF8    Encoding = "utf-8"
	GB18030 Encoding = "gb18030"
	Big5    Encoding = "big5"
	UTF16LE Encoding = "utf-16le"
	UTF16BE Encoding = "utf-16be"
	Thai    Encoding = "windows-874"
	Western Encoding = "windows-1252"
)

// Encodings lists them in the order of a page. Parse knows more.
var Encodings = []Encoding{UTF8, GB18030, Big5, UTF16LE, UTF16BE, Thai, Western}

// Label names the encoding for people.
func (e Encoding) Label() phrase.Text {
	switch e {
	case "":
		return "As detected"
	case UTF8:
		return "Unicode (UTF-8)"
	case GB18030:
		return "Simplified Chinese (GB18030, GBK)"
	case Big5:
		return "Traditional Chinese (Big5)"
	case UTF16LE:
		return "Unicode (UTF-16 LE)"
	case UTF16BE:
		return "Unicode (UTF-16 BE)"
	case Thai:
		return "Thai (TIS-620)"
	case Western:
		return "Western (Windows-1252)"
	}
	return "Another encoding"
}

// Parse reads any usual name of an encoding, such as "GBK". No name is the zero Encoding.
func Parse(name string) (Encoding, error) {
	switch strings.ToLower(name) {
	case "":
		return "", nil
	case "utf-8-sig", "us-ascii": // chardet's names for UTF-8 with a mark, and with plain letters only
		return UTF8, nil
	}
	switch _, known := htmlcharset.Lookup(name); known {
	case "", "replacement":
		return "", fault.Invalid("invalid_encoding", "“{0}” is not an encoding that Bursar knows. Try UTF-8 or GB18030.", Excerpt(name)).On("encoding")
	case "gbk": // and GB2312: both lack the rare characters of names
		return GB18030, nil
	default:
		return Encoding(known), nil
	}
}

var errUnknownEncoding = fault.Invalid("unknown_encoding", "Bursar cannot tell how the text of this file is encoded. State its encoding.").On("encoding")

// Decode returns data as UTF-8 without a byte-order mark, and the encoding in
// which it was read. A damaged character becomes U+FFFD, since banks cut memos
// by the byte.
func Decode(data []byte, stated Encoding) ([]byte, Encoding, error) {
	if len(data) == 0 {
		return data, cmp.Or(stated, UTF8), nil
	}
	used, err := Parse(string(stated))
	if err != nil {
		return nil, "", err
	}
	if used == "" {
		if used, err = Parse(chardet.Detect(data).Charset); err != nil || used == "" {
			return nil, "", errUnknownEncoding
		}
	}
	if used == UTF8 && utf8.Valid(data) { // a large file is not copied
		return bytes.TrimLeft(data, "\ufeff"), used, nil
	}
	from, _ := htmlcharset.Lookup(string(used))
	text, err := from.NewDecoder().Bytes(data)
	if err != nil {
		return nil, "", errUnknownEncoding
	}
	return bytes.TrimLeft(text, "\ufeff"), used, nil
}
