package farm

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"bursar/domain/payout"
)

const maxFieldBytes = 500

// fields reads a JSON object one field at a time, so that a field of the wrong
// type does not hide the others: money_moved must be seen whatever is beside it.
// A missing or null field is its zero value. One of the wrong type is too, and
// sets garbled.
type fields struct {
	values  map[string]json.RawMessage
	garbled *bool
}

func (f fields) has(name string) bool {
	raw, ok := f.values[name]
	return ok && string(raw) != "null"
}

func read[T any](f fields, name string) T {
	var value, zero T
	if f.has(name) && json.Unmarshal(f.values[name], &value) != nil {
		*f.garbled = true
		return zero
	}
	return value
}

func (f fields) object(name string) fields {
	return fields{read[map[string]json.RawMessage](f, name), f.garbled}
}

func (f fields) objects(name string) []fields {
	var list []fields
	for _, values := range read[[]map[string]json.RawMessage](f, name) {
		list = append(list, fields{values, f.garbled})
	}
	return list
}

// optional is for fields that Farm does not document, whose type proves nothing.
func (f fields) optional() fields { return fields{f.values, new(bool)} }

func (f fields) yes(name string) bool { return read[bool](f, name) }

func (f fields) flag(name string) payout.Flag {
	switch value := read[*bool](f, name); {
	case value == nil:
		return payout.Unstated
	case *value:
		return payout.Yes
	default:
		return payout.No
	}
}

// text takes a number as its digits, so that an amount never passes through a float.
func (f fields) text(name string) string {
	if raw := f.values[name]; len(raw) > 0 && (raw[0] == '-' || raw[0] >= '0' && raw[0] <= '9') {
		return payout.Storable(string(raw), maxFieldBytes)
	}
	return payout.Storable(strings.TrimSpace(read[string](f, name)), maxFieldBytes)
}

func (f fields) texts(name string) []string {
	list := read[[]string](f, name)
	for i, text := range list {
		list[i] = payout.Storable(text, maxFieldBytes)
	}
	return list
}

// instant reads Unix seconds, and gives the zero time for a placeholder such as 0.
func (f fields) instant(name string) time.Time {
	const earliest, latest = 1_000_000_000, 10_000_000_000
	text := f.optional().text(name)
	seconds, err := decimal.NewFromString(text)
	if err != nil || strings.ContainsAny(text, "eE") ||
		seconds.LessThan(decimal.NewFromInt(earliest)) || seconds.GreaterThan(decimal.NewFromInt(latest)) {
		return time.Time{}
	}
	return time.UnixMicro(seconds.Shift(6).IntPart())
}
