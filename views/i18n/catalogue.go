package i18n

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"go.yaml.in/yaml/v3"

	"bursar/domain/phrase"
)

//go:embed zh/*.yaml
var catalogues embed.FS

type entry struct {
	file    string
	english phrase.Text
	chinese string
}

var chinese = sync.OnceValue(func() map[phrase.Text]string {
	entries, err := readEntries(catalogues)
	if err != nil {
		panic(err) // the files are embedded, and a test reads them
	}
	translations := make(map[phrase.Text]string, len(entries))
	for _, e := range entries {
		translations[e.english] = e.chinese
	}
	return translations
})

func readEntries(files fs.FS) ([]entry, error) {
	names, err := fs.Glob(files, "zh/*.yaml")
	if err != nil {
		return nil, fmt.Errorf("list catalogues: %w", err)
	}
	var entries []entry
	for _, name := range names {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("read catalogue: %w", err)
		}
		var translations map[phrase.Text]string
		if err := yaml.Unmarshal(source, &translations); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for english, translation := range translations {
			entries = append(entries, entry{file: name, english: english, chinese: translation})
		}
	}
	return entries, nil
}
