package ui

import (
	"cmp"
	"context"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/views/i18n"
)

// Who is whoever did something, from the access.Actor's Ref that was stored.
func Who(label phrase.Text, ref string) Fact {
	fact := Message(label, access.Who(ref)).Unbroken()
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
	return cmp.Or(names[ref], i18n.Say(ctx, access.Who(ref)))
}
