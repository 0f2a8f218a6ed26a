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
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func editGroup(group site.FieldGroup) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
		heading := ui.Heading{Name: phrase.Say("Change the settings: {0}", group.Title), Back: backToSettings}
		return form(tx, heading, group.Fields, tx.Settings, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
			return admindb.RequestSettings(ctx, tx, key, group, changes, reason)
		}), nil
	}
}

type settingsRequest func(key string, changes []site.FieldChange, reason string) (review.Review, error)

func form[S any](tx *db.Tx, heading ui.Heading, fields site.Fields[S], current S, send settingsRequest) page.Form {
	var (
		inputs ui.Fields
		typed  []func() string
		reason string
	)
	for _, f := range fields {
		in, read := input(f.Name, f.Label, f.FieldKind, f.Text(current))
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
		Fields:  append(inputs, ui.TextField("reason", "Reason", &reason).MaxLength(review.MaxReasonLength)),
		Confirm: true, Rehearse: true, Submit: "Send for review",
		Summary: func(summary *ui.Summary) error {
			asked, err := changes()
			summary.Facts = append(ui.Stated(fields.Describe(asked)), ui.Text("Reason", reason))
			return err
		},
		Run: func(key string) (page.Done, error) {
			asked, err := changes()
			if err != nil {
				return page.Done{}, err
			}
			sent, err := send(key, asked, reason)
			return page.Success(reviewview.Path(sent), "Sent for review: {0}", sent.Title), err
		},
	}.From(tx, db.Map(fields, func(f site.Field[S]) string { return f.Text(current) })...)
}

// input returns a field's input, and a function that gives what was entered there.
func input(name string, label phrase.Text, kind site.FieldKind, text string) (*ui.Field, func() string) {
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
