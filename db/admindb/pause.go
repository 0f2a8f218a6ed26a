package admindb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings"
)

// AboutPauses is the subject of the timeline of an institution's pauses.
func AboutPauses(tx *db.Tx) db.Subject { return db.About("pauses", tx.Institution()) }

// SetPause starts or ends a pause. It holds the open day alone, so once it commits no
// write is still running under the old state.
func SetPause(ctx context.Context, tx *db.Tx, scope settings.Scope, on bool, reason string) error {
	if err := fault.RequireText("reason", reason, review.MaxReasonLength); err != nil {
		return err
	}
	if err := tx.TakeDay(); err != nil {
		return err
	}
	next := tx.Settings
	if _, paused := next.Pauses.Find(scope); paused == on {
		return fault.Conflict("already_switched", "Someone has just done this. Nothing was changed.")
	}
	next.Pauses = slices.DeleteFunc(slices.Clone(next.Pauses), func(p settings.Pause) bool { return p.Scope == scope })
	if on {
		next.Pauses = append(next.Pauses, settings.Pause{Scope: scope, Reason: reason, By: tx.Actor.Ref, Since: tx.Now})
		tx.Audit(AboutPauses(tx), "pause.started", phrase.Say("{0} switched on: {1}", scope.Name(), reason))
	} else {
		tx.Audit(AboutPauses(tx), "pause.ended", phrase.Say("{0} switched off: {1}", scope.Name(), reason))
	}
	return SaveSettings(ctx, tx, next)
}
