package site

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"bursar/domain/fault"
	"bursar/domain/money"
)

const (
	maxProblems  = 20
	maxFields    = 64
	maxValueSize = 200
	maxDuration  = 30 * 24 * time.Hour
)

// A record reads one YAML mapping. It takes each value as the text that was typed and never lets YAML guess a
// type, so 0012 stays 0012 and 0.10 never meets a float.
type record struct {
	Entry
	problems *Problems
	nodes    map[string]*yaml.Node
	asked    []string
}

func newRecord(node *yaml.Node, section string, problems *Problems) *record {
	r := &record{problems: problems, nodes: map[string]*yaml.Node{}}
	r.Entry = Entry{Section: section, Values: map[string]string{}, lines: map[string]int{}}
	if node == nil {
		return r
	}
	r.Line, node = node.Line, resolve(node)
	if node.Kind != yaml.MappingNode || len(node.Content) > 2*maxFields {
		r.refuse("", "expected fields here, each on its own line as “name: value”.")
		r.problems = new(Problems) // that its fields are missing would be no news
		return r
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		first, twice := r.lines[name]
		r.lines[name] = pair[0].Line
		if twice {
			r.refuse(name, "this is already given on line %d.", first)
		}
		if value := resolve(pair[1]); value.ShortTag() != "!!null" {
			r.nodes[name] = value
		}
	}
	return r
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *record) refuse(field, format string, args ...any) {
	r.problems.add(r.Problem(field, format, args...))
}

// refuseFault passes on a rule's refusal, if there is one, at the field that it names.
func (r *record) refuseFault(err error) {
	if refusal, ok := fault.As(err); ok {
		r.refuse(refusal.Field, "%s", refusal)
	}
}

// add keeps one problem for each field, and only the first few of a file.
func (p *Problems) add(problem Problem) {
	samePlace := func(other Problem) bool { return other.Line == problem.Line && other.Field == problem.Field }
	if len(*p) < maxProblems && !slices.ContainsFunc(*p, samePlace) {
		*p = append(*p, problem)
	}
}

func (r *record) node(field string) *yaml.Node {
	r.asked = append(r.asked, field)
	return r.nodes[field]
}

// finish refuses the fields that nothing asked for.
func (r *record) finish() {
	for field := range r.lines {
		if !slices.Contains(r.asked, field) {
			r.refuse(field, "there is no such field. The fields here are %s.", strings.Join(r.asked, ", "))
		}
	}
}

func (r *record) given(field string) bool {
	node := r.nodes[field]
	return node != nil && (node.Kind != yaml.ScalarNode || strings.TrimSpace(node.Value) != "")
}

func (r *record) require(fields ...string) {
	for _, field := range fields {
		if !r.given(field) {
			r.refuse(field, "this is required.")
		}
	}
}

// read parses a field, or gives fallback if the file leaves it out.
func read[T any](r *record, field string, fallback T, parse func(string) (T, error)) T {
	value := fallback
	if text := r.scalar(field, r.node(field)); text != "" {
		parsed, err := parse(text)
		if err != nil {
			r.refuse(field, "%s", err)
			return fallback
		}
		value = parsed
	}
	r.Values[field] = fmt.Sprint(value)
	return value
}

func (r *record) scalar(field string, node *yaml.Node) string {
	if node == nil {
		return ""
	}
	text := strings.TrimSpace(node.Value)
	switch {
	case node.Kind != yaml.ScalarNode:
		r.refuse(field, "expected one value here, not a list or more fields.")
	case len(text) > utf8.UTFMax*maxValueSize || utf8.RuneCountInString(text) > maxValueSize:
		r.refuse(field, "this may be at most %d characters long.", maxValueSize)
	case strings.ContainsFunc(text, unicode.IsControl):
		r.refuse(field, "this must be one line of text.")
	default:
		return text
	}
	return ""
}

func (r *record) list(field string) []*yaml.Node {
	node := r.node(field)
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		r.refuse(field, "expected a list here: begin each item with “- ”, or put them all in [ ].")
		return nil
	}
	return node.Content
}

func (r *record) text(field string) string {
	return read(r, field, "", asTyped)
}

func (r *record) code(field string) string { return read(r, field, "", ParseCode) }

// key reads the field that names the entry.
func (r *record) key(field string) string {
	r.require(field)
	r.Key = r.code(field)
	return r.Key
}

// choice reads one of the words. The first is the default.
func (r *record) choice(field string, words ...string) string {
	return read(r, field, words[0], func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("“%s” must be %s.", text, strings.Join(words, " or "))
	})
}

func (r *record) amount(field string) money.Amount {
	return read(r, field, 0, func(text string) (money.Amount, error) {
		amount, err := money.Parse(text)
		if err == nil && amount < 0 {
			err = fmt.Errorf("%s may not be negative.", amount)
		}
		return amount, err
	})
}

func (r *record) count(field string, fallback, least, most int) int {
	return read(r, field, fallback, func(text string) (int, error) {
		count, err := strconv.Atoi(text)
		if err != nil || count < least || count > most {
			return 0, fmt.Errorf("“%s” must be a whole number from %d to %d.", text, least, most)
		}
		return count, nil
	})
}

func (r *record) duration(field string, fallback, least time.Duration) time.Duration {
	return read(r, field, fallback, func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(text)
		if err != nil || duration < least || duration > maxDuration {
			return 0, fmt.Errorf("“%s” must be a time from %s to 720h, with its unit: 250ms, 1.5s, 10m, 2h.", text, least)
		}
		return duration, nil
	})
}
