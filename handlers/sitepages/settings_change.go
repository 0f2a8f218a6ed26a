package sitepages

import (
	"context"
	"strings"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/ui"
)

func editSettings(group site.FieldGroup) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
		heading := ui.Heading{Name: phrase.Say("Change the settings: {0}", group.Title), Back: backToSettings}
		return settingsForm(tx, heading, group.Fields, tx.Settings, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
			return admindb.RequestSettings(ctx, tx, key, group, changes, reason)
		}), nil
	}
}

type settingsRequest func(key string, changes []site.FieldChange, reason string) (review.Review, error)

func settingsForm[S any](tx *db.Tx, heading ui.Heading, fields site.Fields[S], current S, send settingsRequest) page.Form {
	var (
		inputs ui.Fields
		typed  []func() string
		reason string
	)
	for _, f := range fields {
		in, read := settingInput(f.Name, f.Label, f.FieldKind, f.Text(current))
		if f.Blank != "" {
			in.Optional()
		}
		inputs, typed = append(inputs, in.Hint(f.Hint)), append(typed, read)
	}
	changes := func() ([]site.FieldChange, error) {
		return fields.Read(current, db.Map(typed, func(read func() string) string { return read() }))
	}
	return page.Form{
		Heading: heading,
		Fields:  append(inputs, reasonField(&reason)),
		Confirm: true, Rehearse: true, Submit: "Send for review",
		Summary: func(summary *ui.Summary) error {
			asked, err := changes()
			if err != nil {
				return err
			}
			summary.Facts = append(ui.Stated(fields.Describe(asked)), ui.Text("Reason", reason))
			return nil
		},
		Run: func(key string) (page.Done, error) {
			asked, err := changes()
			if err != nil {
				return page.Done{}, err
			}
			return page.SentForReview(send(key, asked, reason))
		},
	}.From(tx, db.Map(fields, func(f site.Field[S]) string { return f.Text(current) })...)
}

// settingInput returns a field's input, and a function that gives what was entered there.
func settingInput(name string, label phrase.Text, kind site.FieldKind, text string) (*ui.Field, func() string) {
	options := ui.OptionsOf(kind.Choices, func(c site.Choice) (string, phrase.Message) { return c.Value, phrase.Say(c.Label) })
	switch {
	case kind.Many:
		chosen := strings.Split(text, site.ListSeparator)
		return ui.ChecksField(name, label, &chosen, options), func() string { return strings.Join(chosen, site.ListSeparator) }
	case len(options) > 0:
		return ui.RadioField(name, label, &text, options), func() string { return text }
	case kind.Lines:
		return ui.TextArea(name, label, &text), func() string { return text }
	default:
		return ui.TextField(name, label, &text).MaxLength(maxTyped), func() string { return text }
	}
}

// maxTyped has room for the longest list of months.
const maxTyped = 600
