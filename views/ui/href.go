package ui

import (
	"fmt"
	"net/url"
)

// Path joins a base and escaped segments: Path("/accounts", number, "freeze").
func Path(base string, segments ...any) string {
	for _, segment := range segments {
		base += "/" + url.PathEscape(fmt.Sprint(segment))
	}
	return base
}

// Href adds a query to a path, from names and values in turn. It leaves out empty values.
func Href(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Add(pairs[i], pairs[i+1])
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}
