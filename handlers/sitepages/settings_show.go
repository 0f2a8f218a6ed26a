package sitepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

var backToSettings = ui.Action{Label: "Settings", Href: "/settings"}

func registerSettings(router *page.Router) {
	router.Get("/settings", access.ReadSettings, showSettings)
	for _, group := range site.FieldGroups {
		router.Form(ui.Path("/settings", group.Name), access.ManageSettings, editGroup(group))
	}
	links{router.Links}.register(router)
}

func section[S any](title phrase.Message, fields site.Fields[S], current S, form string) siteview.SettingsSection {
	return siteview.SettingsSection{
		Title: title, Action: ui.Action{Label: "Change these settings", Href: form, Needs: access.ManageSettings},
		Facts: db.Map(fields, func(f site.Field[S]) ui.Fact { return ui.Message(f.Label, f.Show(f.Text(current))) }),
	}
}

func showSettings(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	sections := db.Map(site.FieldGroups, func(group site.FieldGroup) siteview.SettingsSection {
		return section(phrase.Say(group.Title), group.Fields, tx.Settings, ui.Path("/settings", group.Name))
	})
	versions, err := admindb.SettingsVersions(ctx, tx)
	var notices []ui.Notice
	if len(versions) > 0 && versions[len(versions)-1].Broken {
		notices = append(notices, ui.Say(ui.Bad, "The settings were changed outside Bursar, so the strictest are in force. End the pauses, then set each limit again."))
	}
	return siteview.SettingsPage(ui.Heading{Title: "Settings", Actions: []ui.Action{siteview.BackToSetup}}, notices, sections, history(versions)), err
}

func history(versions []admindb.SettingsVersion) (events []ui.Event) {
	var before settings.Settings
	for _, version := range versions {
		changes := site.InstitutionFields.Describe(site.InstitutionFields.Compare(before, version.Settings))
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
