package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// MaxFileBytes is the size of the largest file: room for about 250,000 accounts.
const MaxFileBytes = 32 << 20

// Parse reads and checks a site file. Its error is always Problems.
func Parse(file []byte) (*Site, error) {
	root, err := decode(file)
	if err != nil {
		return nil, err
	}
	var problems Problems
	top := newRecord(root, "", &problems)
	top.Line = 0 // a missing section is on no line
	site := readSite(top)
	top.finish()
	if len(problems) == 0 { // a misread field would make the totals and references look wrong too
		site.check(&problems)
	}
	if len(problems) > 0 {
		slices.SortFunc(problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Field, b.Field)) })
		return nil, problems
	}
	return site, nil
}

func decode(file []byte) (*yaml.Node, error) {
	if len(file) > MaxFileBytes {
		return nil, Problems{{Message: fmt.Sprintf("the file is larger than the limit of %d MiB.", MaxFileBytes>>20)}}
	}
	if line := firstLineNotUnicode(file); line > 0 {
		return nil, Problems{{Line: line, Message: "this is not UTF-8 text. Save the file as UTF-8."}}
	}
	if utf8.Valid(file) { // text pasted from a web page has no-break spaces, which YAML takes for letters
		file = bytes.ReplaceAll(file, []byte("\u00A0"), []byte(" "))
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(file)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, Problems{{Message: "the file is empty. It needs institutions, bank_accounts and accounts."}}
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, Problems{syntaxProblem(err)}
		case document.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, Problems{{Line: document.Line, Message: "a second document starts here. Remove the “---”."}}
		default:
			root = document.Content[0]
		}
	}
}

func syntaxProblem(err error) Problem {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	problem := Problem{Message: cause + ". This is not valid YAML: indent with spaces, not tabs, and put a space after each colon."}
	if strings.HasPrefix(cause, "found ") { // the scanner names every line but the first
		problem.Line = 1
	}
	return problem
}

// firstLineNotUnicode is 0 for UTF-8, and for UTF-16 with its mark, which the YAML reader decodes.
func firstLineNotUnicode(file []byte) int {
	if bytes.HasPrefix(file, []byte{0xFF, 0xFE}) || bytes.HasPrefix(file, []byte{0xFE, 0xFF}) {
		return 0
	}
	number := 0
	for line := range bytes.Lines(file) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

// readList reads a section's entries, and refuses two with one key.
func readList[T any](top *record, section string, read func(*record) T) []T {
	var entries []T
	firstLines := map[string]int{}
	for _, node := range top.list(section) {
		if len(*top.problems) >= maxProblems {
			break
		}
		r := newRecord(node, section, top.problems)
		entries = append(entries, read(r))
		r.finish()
		if first, twice := firstLines[strings.ToUpper(r.Key)]; twice && r.Key != "" {
			r.refuse("", "%s is already listed on line %d.", r.Key, first)
		}
		firstLines[strings.ToUpper(r.Key)] = r.Line
	}
	return entries
}
