package e2e_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
	codeBlock = regexp.MustCompile("(?s)```.*?```")
)

func TestEveryLinkLeadsSomewhereAndEveryPageIsListed(t *testing.T) {
	root := os.DirFS("../..")
	prose := func(name string) string {
		text, err := fs.ReadFile(root, name)
		assert.NoError(t, err)
		return codeBlock.ReplaceAllString(string(text), "")
	}
	pages := []string{"README.md", "CHANGELOG.md"}
	require.NoError(t, fs.WalkDir(root, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
			assert.Contains(t, prose("README.md"), "("+name+")")
		}
		return err
	}))
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(prose(page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			if strings.Contains(file, "://") {
				continue
			}
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(prose(target), -1) {
				anchors = append(anchors, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			if anchor != "" {
				assert.Contains(t, anchors, anchor, "%s links to %s", page, found[1])
			}
		}
	}
}
