package xmlscan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/xmlscan"
)

func tree(text string) (root *xmlscan.Node, err error) {
	s := xmlscan.New(strings.NewReader(text))
	for element := range s.Children() {
		root = s.Tree(element)
	}
	return root, s.Err()
}

func TestTree(t *testing.T) {
	root, err := tree(`<?xml version="1.0" encoding="GBK"?><n:a><b/><b><c k="v"> A & B&amp;<![CDATA[<C>]]><!-- x -->&#x5F20; </c><c>2</c></b></n:a>`)
	require.NoError(t, err)
	assert.Equal(t, "A & B&<C>张", root.Text("x/y", "b/c"))
	assert.Equal(t, "v", root.Find("b/c").Attr("k"))
	assert.Equal(t, []string{"A & B&<C>张", "2"}, root.Texts("b/c"))
}

func TestChildrenSkipsWhatIsNotRead(t *testing.T) {
	s := xmlscan.New(strings.NewReader(`<a><b><x><y/></x></b><c>1<i>2</i>3</c></a>`))
	var seen []string
	for range s.Children() {
		for child := range s.Children() {
			if seen = append(seen, child.Name); child.Name == "c" {
				seen = append(seen, s.Text())
			}
		}
	}
	require.NoError(t, s.Err())
	assert.Equal(t, []string{"b", "c", "123"}, seen)
}

func TestRefusals(t *testing.T) {
	for text, code := range map[string]string{
		"<a><b></a>": "damaged_file",
		"<a><b>1":    "damaged_file",
		`<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>`:                    "damaged_file",
		strings.Repeat("<a>", xmlscan.MaxDepth+1):                     "xml_too_deep",
		"<a>" + strings.Repeat("x", xmlscan.MaxTokenBytes+1) + "</a>": "xml_too_long",
	} {
		_, err := tree(text)
		assert.Equal(t, code, fault.Code(err), text[:min(len(text), 40)])
	}
}
