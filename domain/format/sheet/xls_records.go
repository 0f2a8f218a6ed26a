package sheet

import (
	"encoding/binary"
	"unicode/utf16"
)

// records reads a BIFF stream. A record may run on in Continue records. Reading
// past the end sets damaged and gives zeros.
type records struct {
	rest    []byte // the stream after the current record
	body    []byte // what is unread of the current record
	damaged bool
}

const recordHeaderBytes = 4

// next moves to the next record and returns its kind.
func (r *records) next() int {
	if len(r.rest) < recordHeaderBytes {
		r.damaged = true
		return recordEOF
	}
	kind, end := int(binary.LittleEndian.Uint16(r.rest)), recordHeaderBytes+int(binary.LittleEndian.Uint16(r.rest[2:]))
	if end > len(r.rest) {
		r.damaged = true
		return recordEOF
	}
	r.body, r.rest = r.rest[recordHeaderBytes:end], r.rest[end:]
	return kind
}

// more reports whether the record has more bytes, here or in a Continue record.
func (r *records) more() bool {
	for len(r.body) == 0 && !r.damaged && len(r.rest) >= recordHeaderBytes && binary.LittleEndian.Uint16(r.rest) == recordContinue {
		r.next()
	}
	return len(r.body) > 0
}

// bits reads a little-endian number of up to eight bytes.
func (r *records) bits(size int) (value uint64) {
	for at := range size {
		if !r.more() {
			r.damaged = true
			return 0
		}
		value |= uint64(r.body[0]) << (8 * at)
		r.body = r.body[1:]
	}
	return value
}

func (r *records) uint(size int) int { return int(r.bits(size) & (1<<31 - 1)) }

func (r *records) skip(size int) {
	for ; size > 0 && !r.damaged; size-- {
		r.bits(1)
	}
}

// text reads a string of so many UTF-16 units, from its flags on.
func (r *records) text(length int) string {
	const wide, phonetic, rich = 1, 4, 8
	flags, extra := r.uint(1), 0
	if flags&rich != 0 {
		extra += 4 * r.uint(2)
	}
	if flags&phonetic != 0 {
		extra += r.uint(4)
	}
	units := make([]uint16, 0, min(length, len(r.body)))
	for len(units) < length && !r.damaged {
		if len(r.body) == 0 { // each continuation says anew how wide its characters are
			flags = r.uint(1)
		}
		units = append(units, uint16(r.bits(1+flags&wide)))
	}
	r.skip(extra)
	return string(utf16.Decode(units))
}
