package sheettest

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
)

// ZIP packs files, each given as its name and then its content.
func ZIP(namesAndContents ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for member := range slices.Chunk(namesAndContents, 2) {
		content, err := archive.Create(member[0])
		must(err)
		_, err = io.WriteString(content, member[1])
		must(err)
	}
	must(archive.Close())
	return file.Bytes()
}
