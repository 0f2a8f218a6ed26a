package payoutview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/views/siteview"
	"bursar/views/ui"
)

// BackToPauses leads to the page of pauses.
var BackToPauses = ui.Action{Label: "Pauses", Href: "/pauses"}

// PauseBanner tells every page of a pause.
func PauseBanner(p settings.Pause) ui.Notice {
	return ui.Notice{Tone: ui.Warn, Title: p.Scope.Effect(), Detail: p.Why(), Link: BackToPauses}
}

// Pauses shows a switch for each scope.
func Pauses(scopes []settings.Scope, pauses settings.Pauses, history []ui.Event) templ.Component {
	sections := make([]siteview.SettingsSection, len(scopes))
	for i, scope := range scopes {
		sections[i] = pauseSwitch(scope, pauses)
	}
	heading := ui.Heading{Title: "Pauses", Lead: phrase.Say("Whatever is paused, Bursar goes on recording what the bank has already done.")}
	return siteview.SettingsPage(heading, nil, sections, history)
}

func pauseSwitch(scope settings.Scope, pauses settings.Pauses) siteview.SettingsSection {
	action := ui.Action{Label: "Switch on", Href: ui.Href("/pauses/on", "scope", string(scope)), Needs: access.OperateChannels}
	facts := []ui.Fact{ui.State("State", "Switched off", ui.Plain)}
	if pause, on := pauses.Find(scope); on {
		action.Label, action.Href = "Switch off", ui.Href("/pauses/off", "scope", string(scope))
		facts = []ui.Fact{ui.State("State", "Switched on", ui.Warn), ui.Message("Reason", pause.Why()), ui.Who("Switched by", pause.By), ui.Time("Time", pause.Since)}
	}
	return siteview.SettingsSection{Title: scope.Name(), Action: action, Facts: append(facts, ui.Message("While it is on", scope.Effect()))}
}
