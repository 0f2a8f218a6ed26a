// Package xmlscan walks an XML document of any length in constant memory, within
// limits. It ignores namespaces and expands no entity that a document defines.
package xmlscan

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"

	"bursar/domain/fault"
)

const (
	// MaxDepth is how deep elements may nest.
	MaxDepth = 64
	// MaxTokenBytes is the size of the longest tag, comment or text.
	MaxTokenBytes = 1 << 20
)

// Element is a start tag.
type Element struct {
	Name  string
	attrs []xml.Attr
}

// Attr returns the value of the attribute, or "".
func (e Element) Attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// Scanner reads UTF-8 from start to end. After a fault every loop ends, and Err
// tells why.
type Scanner struct {
	source  *meter
	decoder *xml.Decoder
	open    []string
	text    []byte
	err     error
}

// New returns a scanner that stands before the root element.
func New(utf8 io.Reader) *Scanner {
	source := &meter{Reader: bufio.NewReader(utf8)}
	decoder := xml.NewDecoder(source)
	decoder.Strict = false // banks leave a bare & in names
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return &Scanner{source: source, decoder: decoder}
}

// Err returns the first fault.
func (s *Scanner) Err() error { return s.err }

// Fail ends the scan with err, unless that is nil or it has failed already.
func (s *Scanner) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Line returns the line that has been reached.
func (s *Scanner) Line() int {
	line, _ := s.decoder.InputPos()
	return line
}

// Children yields each child of the element that was yielded last. What the
// loop's body leaves unread of a child is skipped.
func (s *Scanner) Children() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for depth := len(s.open); s.err == nil && len(s.open) >= depth; {
			element, more := s.next()
			if !more || element.Name != "" && len(s.open) == depth+1 && !yield(element) {
				return
			}
		}
	}
}

// Text reads the rest of the element that was yielded last, and returns all the
// text in it.
func (s *Scanner) Text() string {
	var text []byte
	for depth := len(s.open); s.err == nil && len(s.open) >= depth; {
		if _, more := s.next(); !more {
			break
		}
		if text = append(text, s.text...); len(text) > MaxTokenBytes {
			s.Fail(errTooLong)
		}
	}
	return string(text)
}

// next moves past the next tag, and returns it if it is a start tag. The text
// before the tag is left in s.text.
func (s *Scanner) next() (start Element, more bool) {
	s.text = s.text[:0]
	s.source.used = 0
	for s.err == nil {
		token, err := s.decoder.RawToken()
		if err != nil {
			s.stop(err)
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			if s.open = append(s.open, token.Name.Local); len(s.open) > MaxDepth {
				s.Fail(fault.TooLarge("xml_too_deep", "The XML nests more than {0} levels deep.", MaxDepth))
			}
			return Element{Name: token.Name.Local, attrs: token.Attr}, s.err == nil
		case xml.EndElement:
			if len(s.open) == 0 || s.open[len(s.open)-1] != token.Name.Local {
				s.Fail(s.damaged())
				break
			}
			s.open = s.open[:len(s.open)-1]
			return Element{}, true
		case xml.CharData:
			s.text = append(s.text, token...)
		case xml.Directive:
			if bytes.Contains(token, []byte("ENTITY")) {
				s.Fail(fault.Invalid("damaged_file", "The XML defines entities of its own, which Bursar does not read."))
			}
		}
	}
	return Element{}, false
}

func (s *Scanner) stop(err error) {
	switch {
	case errors.Is(err, errTooLong):
		s.Fail(err)
	case !errors.Is(err, io.EOF) || len(s.open) > 0:
		s.Fail(s.damaged())
	}
}

func (s *Scanner) damaged() error {
	return fault.Invalid("damaged_file", "The XML is damaged or cut short at line {0}. Export the file again.", s.Line())
}

var errTooLong = fault.TooLarge("xml_too_long", "One element of the XML is larger than {0} MB.", MaxTokenBytes>>20)

// meter stops the decoder from buffering an endless token.
type meter struct {
	*bufio.Reader
	used int
}

func (m *meter) ReadByte() (byte, error) {
	if m.used++; m.used > MaxTokenBytes {
		return 0, errTooLong
	}
	return m.Reader.ReadByte()
}
