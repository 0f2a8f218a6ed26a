package site

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Problem is one thing wrong with a file. Only commands read site files, so it is in English alone.
type Problem struct {
	Line    int    // 0 for the file as a whole
	Field   string // such as accounts.personal
	Message string
}

func (p Problem) Error() string {
	var parts []string
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", p.Line))
	}
	if p.Field != "" {
		parts = append(parts, p.Field)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// Problems refuses a file.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}

// Entry is where something stands in the file, and what the file says of it.
type Entry struct {
	Section string
	Key     string // its code, number or id
	Line    int
	// Values has every field in one spelling, defaults too, so that two files can be compared.
	Values map[string]string

	lines map[string]int
}

// Origin returns the entry of whatever embeds one.
func (e Entry) Origin() Entry { return e }

// Problem places a message at one of the entry's fields, or at the entry if field is empty.
func (e Entry) Problem(field, format string, args ...any) Problem {
	line, given := e.lines[field]
	if !given {
		line = e.Line
	}
	return Problem{Line: line, Field: strings.Trim(e.Section+"."+field, "."), Message: fmt.Sprintf(format, args...)}
}

// Changes refuses each field that differs from what was loaded before.
func (e Entry) Changes(loaded map[string]string) Problems {
	var problems Problems
	for _, field := range slices.Sorted(maps.Keys(e.Values)) {
		// A field that is missing from loaded is newer than the release that loaded it.
		if before, known := loaded[field]; known && before != e.Values[field] {
			problems = append(problems, e.Problem(field,
				"%s was loaded with %q, and this file says %q. A site file can add, but cannot change what is there.",
				e.Key, before, e.Values[field]))
		}
	}
	return problems
}
