// Package static embeds the style sheets, scripts and icons. Nothing comes from a CDN.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"sync"
)

// Prefix is the path under which Serve answers.
const Prefix = "/static/"

//go:embed files
var files embed.FS

// versions holds a digest of each file, by name.
var versions = sync.OnceValue(func() map[string]string {
	digests := map[string]string{}
	names, _ := fs.Glob(files, "files/*") // the pattern is valid
	for _, name := range names {
		content, _ := files.ReadFile(name) // an embedded file can be read
		digest := sha256.Sum256(content)
		digests[path.Base(name)] = hex.EncodeToString(digest[:6])
	}
	return digests
})

// URL returns the address of a file. It changes when the file does.
func URL(name string) string { return Prefix + name + "?v=" + versions()[name] }

// Serve answers a request for a file. Browsers may keep the current version for good.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.URL.Path)
	version, ok := versions()[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.URL.Query().Get("v") == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "files/"+name)
}

// StyleSheets returns the names of the style sheets, which every page loads.
func StyleSheets() []string {
	names, _ := fs.Glob(files, "files/*.css") // the pattern is valid
	for i, name := range names {
		names[i] = path.Base(name)
	}
	return names
}
