package ui

import (
	"cmp"
	"context"
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/views/i18n"
)

// Who is whoever did something, from the access.Actor's Ref that was stored.
func Who(label phrase.Text, ref string) Fact {
	fact := Message(label, actorName(ref)).Unbroken()
	fact.who = ref
	return fact
}

type namesKey struct{}

// WithNames returns a context in which staff are shown by these real names, keyed by Ref.
func WithNames(ctx context.Context, names map[string]string) context.Context {
	return context.WithValue(ctx, namesKey{}, names)
}

func sayWho(ctx context.Context, ref string) string {
	names, _ := ctx.Value(namesKey{}).(map[string]string)
	return cmp.Or(names[ref], i18n.Say(ctx, actorName(ref)))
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
