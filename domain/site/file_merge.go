package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Merge returns a link's current settings with the values that differ between two site files, so that
// a load undoes nothing that staff have changed. Before and after are each file's settings, as JSON.
func Merge[S any](current S, before, after []byte) (merged S, _ error) {
	inForce, err := json.Marshal(current)
	if err != nil {
		return merged, err
	}
	var old, next, values map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(before, &old), json.Unmarshal(after, &next), json.Unmarshal(inForce, &values)); err != nil {
		return merged, fmt.Errorf("read the settings of a link: %w", err)
	}
	for name, value := range next {
		if !bytes.Equal(value, old[name]) {
			values[name] = value
		}
	}
	for name := range old {
		if _, kept := next[name]; !kept {
			delete(values, name)
		}
	}
	both, err := json.Marshal(values)
	if err != nil {
		return merged, err
	}
	err = json.Unmarshal(both, &merged)
	return merged, err
}
