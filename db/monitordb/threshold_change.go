package monitordb

import (
	"context"
	"encoding/json"
	"maps"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/seal"
)

func thresholdsContent(tx *db.Tx, value string) seal.Content {
	return seal.Of("thresholds/1").Int(int64(tx.Institution())).Text(value)
}

// Thresholds returns the institution's. Ones whose seal is broken give way to the
// defaults, so that an edit of the database silences nothing.
func Thresholds(ctx context.Context, tx *db.Tx) (monitor.Thresholds, error) {
	chosen := monitor.Thresholds{}
	rows, err := db.All[struct {
		Value string
		Seal  []byte
	}](ctx, tx, `select value, seal from alert_thresholds where institution_id = $1`, tx.Institution())
	if err != nil {
		return nil, err
	}
	if len(rows) == 1 && tx.Keys.Check(thresholdsContent(tx, rows[0].Value), rows[0].Seal) {
		err = json.Unmarshal([]byte(rows[0].Value), &chosen)
	}
	return chosen, err
}

// thresholdReview is the second signature on a change of thresholds. Its payload is those that change.
var thresholdReview = reviewdb.Kind[monitor.Thresholds]{
	Name: "thresholds", Label: "Change of alert thresholds", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, changed monitor.Thresholds) error {
		next, err := Thresholds(ctx, tx)
		if err != nil {
			return err
		}
		for _, threshold := range monitor.AllThresholds {
			if value, given := changed[threshold.Name]; given {
				tx.Audit(db.Subject(decided.Subject), "thresholds.changed",
					phrase.Say("{0}: {1}", threshold.Label, phrase.Say("was {0}, becomes {1}", next.Of(threshold), value)))
			}
		}
		maps.Copy(next, changed)
		value, _ := json.Marshal(next) // only numbers
		_, err = tx.Exec(ctx, `
			insert into alert_thresholds values ($1, $2, $3)
			on conflict (institution_id) do update set value = excluded.value, seal = excluded.seal`,
			tx.Institution(), string(value), tx.Keys.Seal(thresholdsContent(tx, string(value))))
		return err
	},
}

// RequestThresholds sends to review those of the wanted thresholds that differ.
func RequestThresholds(ctx context.Context, tx *db.Tx, key string, wanted monitor.Thresholds) (review.Review, error) {
	current, err := Thresholds(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	changed, facts, err := current.Changes(wanted)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{Title: phrase.Say("Change of alert thresholds"), Link: "/alerts/thresholds", Facts: facts}
	return thresholdReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("thresholds", tx.Institution()), Content: content}, changed)
}
