package siteview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/site"
	"bursar/views/ui"
)

// Settings is the page of an institution's settings, with their versions, oldest first.
func Settings(current settings.Settings, versions []site.SettingsVersion) templ.Component {
	var sections []SettingsSection
	for _, group := range site.FieldGroups {
		sections = append(sections, sectionOf(phrase.Say(group.Title), group.Fields, current, ui.Path("/settings", group.Name)))
	}
	var notices []ui.Notice
	if len(versions) > 0 && versions[len(versions)-1].Broken {
		notices = append(notices, ui.Say(ui.Bad, "The settings were changed outside Bursar, so the strictest are in force. End the pauses, then set each limit again."))
	}
	return SettingsPage(ui.Heading{Title: "Settings", Actions: []ui.Action{BackToSetup}}, notices, sections, settingsHistory(versions))
}

// ChannelSettings is the page of one channel's settings.
func ChannelSettings(channel payout.Channel, events []ui.Event) templ.Component {
	section := sectionOf(phrase.Say(channel.Kind.Label()), site.ChannelFields(channel.Kind), channel.Settings, ui.Path(ChannelsPath, channel.Code, "edit"))
	return SettingsPage(ui.Heading{Name: phrase.Say("Channel {0}", channel.Code), Back: BackToSetup}, nil, []SettingsSection{section}, events)
}

// ExchangeSettings is the page of the link to the bill exchange.
func ExchangeSettings(link bill.Link, events []ui.Event) templ.Component {
	section := sectionOf(phrase.Say("Details"), site.ExchangeFields, link, ExchangePath+"/edit")
	return SettingsPage(ui.Heading{Title: "Link to the bill exchange", Back: BackToSetup}, nil, []SettingsSection{section}, events)
}

func sectionOf[S any](title phrase.Message, fields site.Fields[S], current S, formPath string) SettingsSection {
	section := SettingsSection{Title: title, Action: ui.Action{Label: "Change these settings", Href: formPath, Needs: access.ManageSettings}}
	for _, f := range fields {
		section.Facts = append(section.Facts, ui.Message(f.Label, f.Show(f.Text(current))))
	}
	return section
}

func settingsHistory(versions []site.SettingsVersion) (events []ui.Event) {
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
		before = version.Settings
		if version.Broken || len(changes) > 0 {
			events = append(events, event)
		}
	}
	return events
}
