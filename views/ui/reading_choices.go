package ui

import (
	"cmp"
	"maps"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/format/table"
	"bursar/domain/phrase"
)

// ReadingChoices are the inputs with which a clerk has a list read another way.
type ReadingChoices struct {
	preview        table.Preview
	before, chosen table.Options
	headings       []string // one for each of the preview's columns
	columns, rest  Fields
	question       string // its code
}

// OfferReading starts every input at how the file is read now, but leaves a column of unclear meaning for the clerk to choose.
func OfferReading(preview table.Preview, options table.Options, question *fault.Error) *ReadingChoices {
	c := &ReadingChoices{preview: preview, before: options, chosen: options, headings: make([]string, len(preview.Columns))}
	if question != nil {
		c.question = question.Code
	}
	offered := []Option[string]{{Value: table.NoColumn, Label: phrase.Say("No column")}}
	for _, heading := range preview.Headings {
		if heading != "" {
			offered = append(offered, Option[string]{Value: heading, Label: phrase.Literal(heading)})
		}
	}
	for at, column := range preview.Columns {
		c.headings[at] = shown(column)
		if c.question == table.Unclear(column.Key) {
			c.headings[at] = ""
			open := append([]Option[string]{{Label: phrase.Say("Choose…")}}, offered...)
			c.columns = append(c.columns, SelectField("column_"+string(column.Key), column.Label, &c.headings[at], open).Optional())
			continue
		}
		field := SelectField("column_"+string(column.Key), column.Label, &c.headings[at], offered)
		if column.Required && column.Heading == "" {
			field.Hint("Choose the column that holds this.")
		}
		c.columns = append(c.columns, field)
	}
	c.rest = Fields{
		SelectField("hidden", "Hidden rows", &c.chosen.Hidden, Options("", table.Include, table.LeaveOut)).Optional(),
		EncodingField(&c.chosen), DecimalMarkField(&c.chosen), DateOrderField(&c.chosen),
	}
	c.rest = append(c.rest, SelectField("figures", "Amounts shown without their fen", &c.chosen.Figures, Options("", table.AsShown, table.AsStored)).Optional())
	if len(preview.Choosable) > 1 {
		var sheets []Option[string]
		for _, name := range preview.Choosable {
			sheets = append(sheets, Option[string]{Value: name, Label: phrase.Literal(name)})
		}
		c.rest = append(c.rest, ChecksField("sheets", "Read only these sheets", &c.chosen.Sheets, sheets).Optional())
	}
	return c
}

func shown(column table.Taken) string { return cmp.Or(column.Heading, table.NoColumn) }

// EncodingField asks how the bytes of a text file stand for its characters.
func EncodingField(options *table.Options) *Field {
	offered := append([]Option[charset.Encoding]{{Label: phrase.Say("As the file shows")}}, Options(charset.Encodings...)...)
	return SelectField("encoding", "Text encoding", &options.Encoding, offered).Optional().Hint("Needed only if names or headings look garbled.")
}

// Fields returns every input.
func (c *ReadingChoices) Fields() Fields { return slices.Concat(c.columns, c.rest) }

// Options returns what was chosen. A column that was left as it stood stays open, so that each sheet may
// head it in its own way, unless it was asked which column is meant: then leaving it is the answer.
func (c *ReadingChoices) Options() table.Options {
	options := c.chosen
	options.Columns = map[table.Key]string{}
	if options.Encoding != c.before.Encoding {
		return options // the headings on offer were those of the other encoding
	}
	maps.Copy(options.Columns, c.before.Columns)
	for at, column := range c.preview.Columns {
		switch heading := c.headings[at]; {
		case heading == "":
		case heading != shown(column), heading == column.Heading && c.question == table.Unclear(column.Key):
			options.Columns[column.Key] = heading
		case column.Heading == "":
		case slices.Contains(c.headings[:at], heading) || slices.Contains(c.headings[at+1:], heading):
			delete(options.Columns, column.Key) // its heading is now chosen for something else
		case c.question == "ambiguous_column":
			options.Columns[column.Key] = heading
		}
	}
	return options
}
