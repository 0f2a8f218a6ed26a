package siteview

import (
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// PasswordHalf shows a maker or a reviewer their half of a first password.
func PasswordHalf(half string, first bool) ui.Notice {
	title := phrase.Say("The second half of the first password is {0}", half)
	if first {
		title = phrase.Say("The first half of the first password is {0}", half)
	}
	return ui.Notice{Tone: ui.Warn, Title: title,
		Detail: phrase.Say("Give it to the login’s owner and to nobody else. They type both halves, with no space, within three days.")}
}
