package ui

import (
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
)

// Who is whoever did something, from the access.Actor's Ref that was stored.
func Who(label phrase.Text, ref string) Fact {
	return Message(label, actorName(ref)).Unbroken()
}

func actorName(ref string) phrase.Message {
	if client, ok := strings.CutPrefix(ref, "client:"); ok {
		return phrase.Say("API client {0}", client)
	}
	switch ref {
	case access.System(0).Ref:
		return phrase.Say("Bursar itself")
	case access.Operator(0).Ref:
		return phrase.Say("Server operator")
	default:
		return phrase.Literal(access.Actor{Ref: ref}.Name())
	}
}
