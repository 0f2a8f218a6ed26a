package xmlscan

import (
	"strings"

	"bursar/domain/format/charset"
)

// Node is a small element held whole. Its methods accept a nil Node, so that a
// path through optional elements needs no checks.
type Node struct {
	Element
	Children []*Node
	text     string
}

// Tree reads the rest of the element that was yielded last.
func (s *Scanner) Tree(element Element) *Node {
	return s.tree(element, s.decoder.InputOffset()+MaxTokenBytes)
}

func (s *Scanner) tree(element Element, limit int64) *Node {
	node := &Node{Element: element}
	for child := range s.Children() {
		if s.decoder.InputOffset() > limit {
			s.Fail(errTooLong)
		}
		node.Children = append(node.Children, s.tree(child, limit))
	}
	if len(node.Children) == 0 {
		node.text = string(s.text)
	}
	return node
}

// Find returns the first element at a path such as "Acct/Id/IBAN", or nil. The
// path "" is the node itself.
func (n *Node) Find(path string) *Node {
	if n == nil || path == "" {
		return n
	}
	name, rest, _ := strings.Cut(path, "/")
	for _, child := range n.Children {
		if child.Name == name {
			if found := child.Find(rest); found != nil {
				return found
			}
		}
	}
	return nil
}

// Text returns the clean text at the first of the paths that has any.
func (n *Node) Text(paths ...string) string {
	for _, path := range paths {
		if found := n.Find(path); found != nil {
			if text := charset.Clean(found.text); text != "" {
				return text
			}
		}
	}
	return ""
}

// Texts returns the clean text of every element at the path.
func (n *Node) Texts(path string) (texts []string) {
	if n == nil {
		return nil
	}
	if path == "" {
		return []string{charset.Clean(n.text)}
	}
	name, rest, _ := strings.Cut(path, "/")
	for _, child := range n.Children {
		if child.Name == name {
			texts = append(texts, child.Texts(rest)...)
		}
	}
	return texts
}
