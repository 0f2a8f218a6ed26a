// Package staffview is the pages of logins and roles.
package staffview

import (
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// Half shows a maker or a reviewer their half of a first password.
func Half(half string, first bool) ui.Notice {
	title := phrase.Say("The second half of the first password is {0}", half)
	if first {
		title = phrase.Say("The first half of the first password is {0}", half)
	}
	return ui.Notice{Tone: ui.Warn, Title: title,
		Detail: phrase.Say("Give it to the login’s owner and to nobody else. They type both halves, with no space, within three days.")}
}
