package seal

import (
	"crypto/sha256"
	"encoding/binary"

	"bursar/domain/ref"
)

// Content is the canonical bytes of a record. Every field has a fixed width or
// a length, so two different records never encode alike.
//
// What a released Content covers is part of the stored format. To cover more,
// start a new purpose and keep checking the old one.
type Content []byte

// Of starts the content of one kind of record, such as "entry/1", so that the
// seal of one kind is no use on another.
func Of(purpose string) Content { return make(Content, 0, 256).Text(purpose) }

// Int adds a number.
func (c Content) Int(value int64) Content {
	return binary.BigEndian.AppendUint64(c, uint64(value))
}

// Bool adds a flag.
func (c Content) Bool(value bool) Content {
	if value {
		return append(c, 1)
	}
	return append(c, 0)
}

// Text adds a string.
func (c Content) Text(value string) Content { return append(c.Int(int64(len(value))), value...) }

// Bytes adds a byte string.
func (c Content) Bytes(value []byte) Content { return append(c.Int(int64(len(value))), value...) }

// ID adds an identifier.
func (c Content) ID(id ref.ID) Content { return append(c, id[:]...) }

// Hash returns the content's SHA-256, which anyone can compute.
func (c Content) Hash() []byte {
	sum := sha256.Sum256(c)
	return sum[:]
}
