package reviewdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

// shapers returns everyone but the actor who had a hand in a request: those whom
// the proposal names, the maker of an approval that led to it and, for a draft,
// whoever uploaded or worked on it. Turning a draft down is no work on it.
func shapers(ctx context.Context, tx *db.Tx, proposal Proposal, draft bool) (all []string, err error) {
	if draft {
		all, err = db.Values[string](ctx, tx, `
			select actor from audit_records
			where institution_id = $1 and subject = $2 and action not in ('review.approved', 'review.rejected', 'review.withdrawn')
			union select unnest(prepared_by) from list_uploads where institution_id = $1 and subject = $2 and subject <> ''`,
			tx.Institution(), proposal.Subject)
	}
	all = append(append(all, proposal.Shapers...), tx.Approval.Maker)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(ref string) bool { return ref == tx.Actor.Ref || !access.IsStaffRef(ref) }), err
}

// withWarned adds to a request's own warnings the others that its maker was shown.
func withWarned(tx *db.Tx, own []phrase.Message) []phrase.Message {
	all := slices.Clone(own)
	for _, warning := range tx.Warned {
		if !slices.ContainsFunc(all, func(known phrase.Message) bool { return known.String() == warning.String() }) {
			all = append(all, warning)
		}
	}
	return all
}
