package sitedb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// A channel that several institutions use changes only once each has approved. The
// request goes from one to the next, so that one rejection ends it.

// passOn asks the next institution that uses the channel and has not agreed, and
// reports whether there was one.
func askNextInstitution(ctx context.Context, tx *db.Tx, approved review.Review, edit ChannelEdit) (bool, error) {
	others, err := payoutdb.OtherUsers(ctx, tx, edit.Channel)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(others, func(other *db.Tx) bool { return !slices.Contains(edit.Agreed, other.Institution()) })
	if at < 0 {
		return false, nil
	}
	name, err := db.Value[string](ctx, tx, `select name from institutions where id = $1`, tx.Institution())
	if err != nil {
		return false, err
	}
	next, content, subject := others[at], approved.Content, payoutdb.ChannelSubject(edit.Channel)
	next.Actor = access.System(next.Institution())
	edit.Agreed = append(edit.Agreed, tx.Institution())
	content.Facts = append(content.Facts, phrase.Is("Already approved by", phrase.Say("{0}: {1}", name, tx.Actor.Name())))
	tx.Audit(subject, "channel.passed_on", phrase.Say("The change awaits the approval of another institution that uses the channel."))
	_, err = reviewdb.Kind[ChannelEdit]{Name: channelReviewName}.Request(ctx, next, next.DerivedID("channel consent", approved.ID.String()), reviewdb.Proposal{Subject: subject, Content: content}, edit)
	if fault.Code(err) == reviewdb.CodeAlreadyInReview {
		err = fault.Conflict(reviewdb.CodeAlreadyInReview, "Another institution has a change of this channel awaiting review. That must be withdrawn or rejected first.")
	}
	return true, err
}

// tellRefusal lets those who had agreed know that nothing was changed.
func tellRefusal(ctx context.Context, tx *db.Tx, decided review.Review, edit ChannelEdit) error {
	others, err := payoutdb.OtherUsers(ctx, tx, edit.Channel)
	if err != nil {
		return err
	}
	for _, other := range others {
		if slices.Contains(edit.Agreed, other.Institution()) {
			other.Audit(payoutdb.ChannelSubject(edit.Channel), "channel.refused", phrase.Say("Another institution rejected the change: {0}", decided.Reason))
		}
	}
	return nil
}
