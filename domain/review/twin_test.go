package review_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

func TestWhichRequestsAreTwins(t *testing.T) {
	found := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	type entry = *review.Entry
	for name, c := range map[string]struct {
		change func(old, anew entry)
		want   bool
	}{
		"one subject":        {func(_, _ entry) {}, true},
		"another subject":    {func(_, n entry) { n.Subject = "b" }, false},
		"one title":          {func(o, n entry) { n.Subject, n.Title = "b", o.Title }, true},
		"one party":          {func(o, n entry) { n.Subject, n.Party, o.Party = "b", "p", "p" }, true},
		"one line":           {func(o, n entry) { o.Lines, n.Lines = []int64{1, 2}, []int64{2} }, true},
		"another line":       {func(o, n entry) { o.Lines, n.Lines = []int64{1}, []int64{2} }, false},
		"another kind":       {func(_, n entry) { n.Kind = "b" }, false},
		"another amount":     {func(_, n entry) { n.Amount++ }, false},
		"both made before":   {func(o, n entry) { n.MadeAt = o.MadeAt }, false},
		"both made since":    {func(o, n entry) { o.MadeAt = n.MadeAt }, false},
		"approved before":    {func(o, _ entry) { o.State, o.DecidedAt = review.Approved, o.MadeAt }, false},
		"approved since":     {func(o, _ entry) { o.State, o.DecidedAt = review.Approved, found }, true},
		"open for a year":    {func(_, n entry) { n.MadeAt = found.AddDate(1, 0, 0) }, true},
		"approved long ago":  {func(o, n entry) { o.State, o.DecidedAt, n.MadeAt = review.Approved, found, found.AddDate(0, 0, 32) }, false},
		"the same change":    {func(o, n entry) { o.Amount, n.Amount = 0, 0 }, true},
		"a different change": {func(o, n entry) { o.Amount, n.Amount, n.Facts = 0, 0, []phrase.Fact{phrase.Is("Memo", "x")} }, false},
	} {
		old := review.Entry{Review: review.Review{Kind: "a", Subject: "a", Amount: 100, State: review.Pending, MadeAt: found.Add(-time.Hour)}}
		anew := old
		anew.Title, anew.MadeAt = phrase.Literal("anew"), found.Add(time.Hour)
		c.change(&old, &anew)
		require.Equal(t, c.want, old.IsTwin(anew, []time.Time{found}), name)
		require.Equal(t, c.want, anew.IsTwin(old, []time.Time{found}), name)
		require.False(t, old.IsTwin(anew, nil), name)
	}
}

func TestEveryTwinMustBeAnsweredFor(t *testing.T) {
	two := make([]review.Twin, 2)
	require.NoError(t, review.CheckTwins(nil, 0, ""))
	require.Equal(t, "possible_duplicate", fault.Code(review.CheckTwins(two, 1, "why")))
	require.Equal(t, "required", fault.Code(review.CheckTwins(two, 2, "")))
	require.NoError(t, review.CheckTwins(two, 2, "why"))
}
