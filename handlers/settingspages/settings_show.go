// Package settingspages shows an institution's settings and those of its links, and asks to change them.
package settingspages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/settingsdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/settings/field"
	"bursar/handlers/page"
	"bursar/views/settingsview"
	"bursar/views/setupview"
	"bursar/views/ui"
)

var back = ui.Action{Label: "Settings", Href: "/settings"}

// Register adds the routes.
func Register(router *page.Router) {
	router.Get("/settings", access.ReadSettings, show)
	for _, group := range field.Groups {
		router.Form(ui.Path("/settings", group.Name), access.ManageSettings, editGroup(group))
	}
	links{router.Links}.register(router)
}

func section[S any](title phrase.Message, fields field.Fields[S], current S, form string) settingsview.Section {
	return settingsview.Section{
		Title: title, Action: ui.Action{Label: "Change these settings", Href: form, Needs: access.ManageSettings},
		Facts: db.Map(fields, func(f field.Field[S]) ui.Fact { return ui.Message(f.Label, f.Show(f.Text(current))) }),
	}
}

func show(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	sections := db.Map(field.Groups, func(group field.Group) settingsview.Section {
		return section(phrase.Say(group.Title), group.Fields, tx.Settings, ui.Path("/settings", group.Name))
	})
	versions, err := settingsdb.Versions(ctx, tx)
	var notices []ui.Notice
	if len(versions) > 0 && versions[len(versions)-1].Broken {
		notices = append(notices, ui.Say(ui.Bad, "The settings were changed outside Bursar, so the strictest are in force. End the pauses, then set each limit again."))
	}
	return settingsview.Page(ui.Heading{Title: "Settings", Actions: []ui.Action{setupview.Back}}, notices, sections, history(versions)), err
}

func history(versions []settingsdb.Version) (events []ui.Event) {
	var before settings.Settings
	for _, version := range versions {
		changes := field.Institution.Describe(field.Institution.Compare(before, version.Settings))
		event := ui.Event{
			At: version.At, Who: version.By, Tone: ui.Info,
			What: phrase.Say("Settings changed to version {0}.", version.Number), Detail: ui.Facts(ui.Stated(changes)...),
		}
		if version.Broken {
			event.Tone, event.What = ui.Bad, phrase.Say("Version {0} of the settings was changed outside Bursar.", version.Number)
		}
		if before = version.Settings; version.Broken || len(changes) > 0 {
			events = append(events, event)
		}
	}
	return events
}
