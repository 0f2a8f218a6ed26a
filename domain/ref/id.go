// Package ref has the identifier of records that must get the same name each
// time their request is repeated: transactions, holds and reviews.
package ref

import (
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"strings"

	"bursar/domain/fault"
)

// ID is 128 bits, written as 32 hex digits and stored as a uuid. The zero ID
// means none: it prints as "" and is stored as NULL.
type ID [16]byte

// Parse reads an ID, with or without a uuid's hyphens.
func Parse(text string) (ID, error) {
	var id ID
	raw, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(raw) != len(id) {
		return id, fault.NotFound("not_found", "There is no such record.")
	}
	return ID(raw), nil
}

// IsZero reports whether the ID names nothing.
func (id ID) IsZero() bool { return id == ID{} }

func (id ID) String() string {
	if id.IsZero() {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// Short returns the first twelve digits, which people read out and search by.
func (id ID) Short() string { return hex.EncodeToString(id[:6]) }

// MarshalText makes an ID a string in JSON.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (id *ID) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*id = ID{}
		return nil
	}
	*id, err = Parse(string(text))
	return err
}

// Value stores an ID in a uuid column.
func (id ID) Value() (driver.Value, error) {
	if id.IsZero() {
		return nil, nil
	}
	return id.String(), nil
}

// Scan reads a uuid column.
func (id *ID) Scan(source any) error {
	switch source := source.(type) {
	case nil:
		*id = ID{}
		return nil
	case string:
		return id.UnmarshalText([]byte(source))
	default:
		return fmt.Errorf("cannot read an id from %T", source)
	}
}
