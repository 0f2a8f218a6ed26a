package table

import "bursar/domain/format/charset"

// Preview is a Report with some of the values that were read, by which a person sees a wrong column or encoding.
type Preview struct {
	Report
	Samples map[Key][]string `json:"samples,omitempty"`
}

const sampleRows = 3

// Inspect previews a file, whether or not Read takes it.
func Inspect(data []byte, schema Schema, options Options) Preview {
	t, err := Read(data, schema, options)
	if err != nil {
		return Preview{Report: Survey(data, schema, options)}
	}
	preview := Preview{Report: t.Report(), Samples: map[Key][]string{}}
	for _, row := range t.Rows[:min(sampleRows, len(t.Rows))] {
		for _, column := range schema {
			if !row.Blank(column.Key) {
				preview.Samples[column.Key] = append(preview.Samples[column.Key], charset.Excerpt(row.Text(column.Key)))
			}
		}
	}
	return preview
}
